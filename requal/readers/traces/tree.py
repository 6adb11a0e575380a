"""The spans of one trace as a tree, and which of them hold its question, answer, documents and tool calls."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from requal.readers.traces.envelopes import context_in, documents_of, plain_text, prompt_of, reply_of
from requal.readers.traces.spans import Span, kind_of, opened
from requal.readers.transcripts import Message, normalise, question_and_answer

_SPEAKING = ("llm", "step")


class Exchange(NamedTuple):
    """What a labeller or a judge is shown of a trace or span, and the spans that it was taken from."""

    question: str | None
    answer: str | None
    context: str | None = None
    transcript: list[Message] | None = None
    model: str | None = None
    asking: Span | None = None
    answering: Span | None = None


class SpanTree:
    def __init__(self, spans: Iterable[Span]) -> None:
        self.by_id = _merged(spans)
        self.spans = sorted(self.by_id.values(), key=lambda span: span.start or 0)
        self.kinds = {span.id: kind_of(span.type) for span in self.spans}
        self.roots: list[Span] = []
        self._children: defaultdict[str | None, list[Span]] = defaultdict(list)
        for span in self.spans:
            has_parent = span.parent in self.by_id and span.parent != span.id
            (self._children[span.parent] if has_parent else self.roots).append(span)
        self._prompts: dict[str, list[Message]] = {}
        self._replies: dict[str, list[Message]] = {}
        self._questions: dict[str, str | None] = {}
        self._answers: dict[str, str | None] = {}

    def exchange(self, tops: Sequence[Span]) -> Exchange:
        """Of these spans and all below them."""
        steps = self._walk(tops, _SPEAKING)
        calls = [span for span in steps if self.kinds[span.id] == "llm"]
        leading = self._leading_to(calls) if calls else {span.id for span in steps if self.kinds[span.id] == "step"}
        # A root speaks for its trace. Below a silent one, a step that calls no model is only housekeeping.
        asking = next((span for span in steps if span.id in leading and self._question(span)), None)
        answering = self._last_word(tops, leading)
        question, answer = asking and self._question(asking), answering and self.answer(answering)
        call = next((span for span in reversed(calls) if self.gives(span, answer)), calls[-1] if calls else None)
        context = self._context(tops, asking, answering)
        tools = [span for span in steps if self.kinds[span.id] == "tool"]
        transcript = self._transcript(asking, answering, call, tools, has_context=bool(context))
        model = (call and call.model) or next((span.model for span in steps if span.model and span.id in leading), None)
        return Exchange(question, answer, context, transcript, model, asking, answering)

    def exchange_of(self, span: Span) -> Exchange:
        """Of one span. A model's call takes the documents that were retrieved before it as its context."""
        kind = self.kinds[span.id]
        if kind not in _SPEAKING:
            result = _joined(documents_of(span.output)) if kind == "retriever" else plain_text(span.output)
            return Exchange(plain_text(span.input), result, asking=span, answering=span)
        return self.exchange([span])

    def answer(self, span: Span) -> str | None:
        if span.id not in self._answers:
            self._answers[span.id] = question_and_answer(self._reply(span))[1]
        return self._answers[span.id]

    def calls_a_model(self) -> bool:
        """Other than to evaluate or to guard."""
        return any(self.kinds[span.id] == "llm" for span in self._walk(self.roots, _SPEAKING))

    def gives(self, span: Span, answer: str | None) -> bool:
        """Whether the answer is this span's output, or was taken from it."""
        if not answer or self.kinds[span.id] not in _SPEAKING:
            return False
        own = self.answer(span) or ""
        return own == answer or (self.kinds[span.id] == "llm" and answer in own and own.startswith(("{", "```")))

    def _prompt(self, span: Span) -> list[Message]:
        if span.id not in self._prompts:
            self._prompts[span.id] = prompt_of(span.input)
        return self._prompts[span.id]

    def _reply(self, span: Span) -> list[Message]:
        if span.id not in self._replies:
            self._replies[span.id] = reply_of(span.output, by_model=self.kinds[span.id] == "llm")
        return self._replies[span.id]

    def _question(self, span: Span) -> str | None:
        if span.id not in self._questions:
            self._questions[span.id] = question_and_answer(self._prompt(span))[0]
        return self._questions[span.id]

    def _walk(self, tops: Sequence[Span], enter: Collection[str]) -> list[Span]:
        """Parents before children, and siblings by time. `enter` has the kinds of span to look inside."""
        waiting, seen = list(reversed(tops)), {}
        while waiting:
            span = waiting.pop()
            if span.id not in seen:
                seen[span.id] = span
                if span.id in self._children and self.kinds[span.id] in enter:
                    waiting += reversed(self._children[span.id])
        return list(seen.values())

    def _leading_to(self, calls: Iterable[Span]) -> set[str]:
        """These spans and all above them."""
        ids: set[str] = set()
        for call in calls:
            span: Span | None = call
            while span and span.id not in ids:
                ids.add(span.id)
                span = self.by_id.get(span.parent or "")
        return ids

    def _last_word(self, spans: Sequence[Span], leading: set[str]) -> Span | None:
        """The outermost span that has an output, among the last to start. After a failure there is no answer."""
        for _ in self.spans:
            last = next((span for span in reversed(spans) if span.id in leading), None)
            if last is None or self._reply(last) or last.error:
                return last
            spans = self._children.get(last.id, ())
        return None

    def _context(self, tops: Sequence[Span], asking: Span | None, answering: Span | None) -> str | None:
        is_one_call = len(tops) == 1 and self.kinds[tops[0].id] == "llm"
        spans = self._walk(self.roots if is_one_call else tops, (*_SPEAKING, "tool"))
        searches = [span for span in spans if self.kinds[span.id] == "retriever"]
        if is_one_call:
            searches = [span for span in searches if (span.start or 0) <= (tops[0].start or 0)]
        if texts := [text for span in searches for text in documents_of(span.output)]:
            return _joined(texts)
        envelopes = (opened(answering.output) if answering else None, opened(asking.input) if asking else None)
        return None if is_one_call else _joined(text for each in envelopes for text in context_in(each))

    def _transcript(
        self, asking: Span | None, answering: Span | None, call: Span | None, tools: list[Span], *, has_context: bool
    ) -> list[Message] | None:
        """None where it would only repeat the question, the context and the answer."""
        if asking is None:
            return None
        question, answer = self._question(asking) or "", answering and self.answer(answering)
        accounts = [self._prompt(asking)]
        if call and question in (self._question(call) or ""):
            accounts.insert(0, self._prompt(call) + self._reply(call))
        if answering and question_and_answer(self._reply(answering))[0]:
            accounts.append(self._reply(answering))
        fullest = max(accounts, key=len)
        if len(fullest) == 1 and not tools:
            return None
        turn = max(at for at, message in enumerate(fullest) if message["role"] == "user" and message["content"])
        earlier, asked, work = fullest[:turn], fullest[turn], fullest[turn + 1 :]
        if work and work[-1]["role"] == "assistant" and "tool_calls" not in work[-1]:
            work.pop()
        if len(tools) > sum(message["role"] == "tool" for message in work):
            work = normalise([message for span in tools for message in _tool_messages(span)])
        if has_context:  # then the instructions and the filled-in prompt mostly repeat the documents
            asked = {"role": "user", "content": question}
            if not work and all(message["role"] == "system" for message in earlier):
                return None
        if not earlier and not work and asked["content"] == question:
            return None
        return [*earlier, asked, *work, *([{"role": "assistant", "content": answer}] if answer else ())]


def _tool_messages(span: Span) -> list[Message]:
    name = str(span.name or "tool")
    return [
        {"role": "assistant", "tool_calls": [{"name": name, "arguments": plain_text(span.input)}]},
        {"role": "tool", "name": name, "content": plain_text(span.output) or span.error},
    ]


def _joined(texts: Iterable[str]) -> str | None:
    return "\n\n".join(dict.fromkeys(filter(None, map(str.strip, texts)))) or None


def _merged(spans: Iterable[Span]) -> dict[str, Span]:
    """One span for each id. Exports that overlap repeat a span, and events add to its messages."""
    by_id: dict[str, Span] = {}
    events = []
    for span in spans:
        if span.is_event:
            events.append(span)
        else:
            by_id[span.id] = _filled_in(span, by_id[span.id]) if span.id in by_id else span
    from_events: dict[str, Span] = {}
    for event in events:
        if (held := from_events.get(event.id)) and type(held.input) is list and type(event.input) is list:
            held = held._replace(input=held.input + event.input)
        from_events[event.id] = _filled_in(held, event) if held else event
    for text in from_events.values():
        span = _filled_in(by_id.get(text.id, text), text)
        by_id[text.id] = span._replace(type=span.type or "chat")
    return by_id


def _filled_in(span: Span, other: Span) -> Span:
    return Span._make(theirs if ours is None else ours for ours, theirs in zip(span, other, strict=True))
