"""A judge that is a model: its prompt, its endpoint and its parser, joined."""

import inspect
import random
from collections.abc import Iterator
from functools import cached_property

from requal.config.judges import ModelJudge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.content import Claim, Content
from requal.errors import quoted
from requal.judges.called import CalledGrader, CriterionGroup
from requal.judges.calls.broker import Broker
from requal.judges.calls.call import Call, Reply, call_key
from requal.judges.calls.caller import ModelCaller
from requal.judges.calls.controls import Controls
from requal.judges.calls.delivery import Delivery
from requal.judges.calls.endpoint import Endpoint
from requal.judges.calls.protocols.base import Prompt
from requal.judges.packet import Packet
from requal.judges.parsing.replies import said_in
from requal.judges.prompts import RubricPrompt
from requal.judges.reading import Said
from requal.judges.sources import template_text
from requal.judges.templates import Template, TemplatePrompt
from requal.judges.user_code import load_function
from requal.records.lock import LockFile

_BYTES_PER_TOKEN = 4
_TOKENS_PER_VERDICT = 100
_PROMPTS_KEPT = 64
_FILLER = " Add the two numbers."


class ModelGrader(CalledGrader):
    judge: ModelJudge

    def __init__(self, project: Project, judge: ModelJudge, lock: LockFile, broker: Broker) -> None:
        super().__init__(project, judge, lock, broker)
        self._endpoint = Endpoint(project, judge)
        delivery = Delivery(broker, self._endpoint, Controls(broker, self._endpoint.bodies, self._control))
        self._caller = ModelCaller(broker, delivery, self._endpoint.bodies)
        text, parser = template_text(project, judge), judge.parser
        self._template = None if text is None else Template(text, project.path(judge.prompt or ""))
        self._parse = load_function(project, parser.function) if parser and parser.function else None
        self._prompts: dict[tuple[int, ...], RubricPrompt | TemplatePrompt] = {}

    @property
    def sender(self) -> Endpoint:
        return self._endpoint

    def check(self, keys: bool) -> None:
        project, judge, name = self.project, self.judge, quoted(self.judge.name)
        judged = [criterion for criterion in project.criteria_of(judge) if criterion.verify is None]
        if judge.logprobs and not self._endpoint.protocol.has_logprobs:
            cause = f"the protocol of {name} has no logprobs."
            raise project.judge_error(judge, "logprobs", cause, 'Set "confidence: true" on the criterion instead.')
        for criterion in judged:
            self._made_up_call(criterion, "")
        if judge.examples and self._template and "examples" not in self._template.names:
            cause = f"the prompt of {name} never shows its examples."
            raise project.judge_error(judge, "examples", cause, "Loop over {{ examples }} in it, or remove the key.")
        scored = judge.logprobs or judge.prompt or all(c.confidence for c in judged if "pass" in c.scale.decisions)
        if judge.thresholds and not scored:
            fix = 'Set "confidence: true" on its criteria, or "logprobs: true" on it.'
            raise project.judge_error(judge, "thresholds", f"{name} has thresholds but gives no score.", fix)
        if inspect.iscoroutinefunction(self._parse):
            raise project.judge_error(judge, "parser", f"the parser of {name} is async.", "Make it a plain function.")
        self.require_price("{input: 0.5, output: 2}")
        for caution in self._cautions(len(judged)):
            self.warn(caution)
        if keys and judged:
            _ = self._endpoint.secrets

    def call(self, group: CriterionGroup, packet: Packet, repeat: tuple[int, int]) -> Call:
        return self._call(self._prompt(group).render(packet), repeat, _TOKENS_PER_VERDICT * len(group))

    def writing_call(self, prompt: Prompt) -> Call:
        """A call that asks its model for a text, and grades nothing."""
        return self._call(prompt, (0, 0), self._endpoint.bodies.cap)

    def _call(self, prompt: Prompt, repeat: tuple[int, int], expected_tokens: int) -> Call:
        bodies = self._endpoint.bodies
        request = bodies.request(prompt)
        return Call(
            call_key(self._receiver, repeat, request.plain),
            request,
            self._endpoint,
            self.judge.price,
            input_tokens=len(request.plain) // _BYTES_PER_TOKEN,
            output_tokens=min(bodies.cap, expected_tokens),
            max_output_tokens=bodies.cap,
            caller=self._caller,
        )

    def said(self, reply: Reply, group: CriterionGroup, criterion: Criterion, packet: Packet) -> Said:
        return said_in(reply, self.judge, criterion, packet, self._parse, shared=len(group) > 1)

    def _control(self, tokens: int) -> Call:
        """A call of about that many input tokens, or as few as the prompt allows."""
        criterion = next(c for c in self.project.criteria_of(self.judge) if c.verify is None)
        call = self._made_up_call(criterion, "")
        missing = (tokens - call.input_tokens) * _BYTES_PER_TOKEN // len(_FILLER)
        return self._made_up_call(criterion, _FILLER * missing) if missing > 0 else call

    def _made_up_call(self, criterion: Criterion, padding: str) -> Call:
        """About a harmless item with every field. It is another each time."""
        first, second = (random.SystemRandom().randrange(10**5, 10**6) for _ in range(2))
        question, answer = f"What is {first} + {second}?", str(first + second)
        messages, claim = ({"role": "user", "content": question},), Claim("c1", answer)
        content = Content(question, answer + padding, answer, question, (answer,) * 10, messages, (claim,))
        return self.call((criterion,), Packet.of(content, criterion, claim), (0, 0))

    def _cautions(self, criteria: int) -> Iterator[str]:
        """What is most likely a slip, but could be meant."""
        template, price = self._template, self.judge.price
        if template and template.unfilled:
            yield f"its prompt is sent with {{{template.unfilled[0]}}} as it stands. A variable takes double braces"
        if template and criteria > 1 and not template.names & {"criterion", "criteria", "rubric"}:
            yield f'its prompt names no criterion, so one reply stands for all {criteria}. Set its "criteria"'
        if price and len(missing := {"input", "output"} - price.model_fields_set) == 1:
            yield f'its price has no "{missing.pop()}", so those tokens count as free'

    @cached_property
    def _receiver(self) -> list[str]:
        return [self._endpoint.address.shown_url, self.judge.version]

    def _prompt(self, group: CriterionGroup) -> RubricPrompt | TemplatePrompt:
        # By identity, since a probe alters a criterion and keeps its id. A prompt keeps its criteria alive.
        key = tuple(map(id, group))
        if prompt := self._prompts.get(key):
            return prompt
        frozen = {
            c.id: self.lock.frozen_for(self.judge.name, c.id).examples if self.judge.examples else () for c in group
        }
        examples = {criterion.id: (*criterion.examples, *frozen[criterion.id]) for criterion in group}
        parts = group, examples, self.guidance
        prompt = TemplatePrompt(self._template, *parts) if self._template else RubricPrompt(*parts)
        if len(self._prompts) >= _PROMPTS_KEPT:
            self._prompts.clear()
        self._prompts[key] = prompt
        return prompt
