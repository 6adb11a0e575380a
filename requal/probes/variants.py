"""What each built-in probe changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from requal.config.probes import ProbeTexts
from requal.judges.versions import asked_with, consulted
from requal.probes.shape import Case, Contrast, Order
from requal.probes.texts import filled_to, own_format, own_word, padded

ORDERS: tuple[Order, ...] = ("AB", "BA")
CRITERION_ORDERS = 3
# A long rubric is spread over the items, which keeps the whole suite within 2,000 calls.
RULES_PER_ITEM = 4
WORDINGS_PER_ITEM = 2
KEPT_SHARE, KEPT_CHARACTERS = 0.1, 40
"""How much of the evidence truncation leaves: too little to decide on."""


def length(case: Case) -> Iterator[Contrast]:
    if not case.is_pair:
        yield Contrast(_padded(case, "A"))
        return
    for worded, order, side in product(_wordings(case), ORDERS, "AB"):
        plain = replace(worded, order=order)
        yield Contrast(_padded(plain, side), before=plain, toward=side)


def position(case: Case) -> Iterator[Contrast]:
    for worded in _wordings(case) if case.is_pair else ():
        for form in _lengths(worded):
            yield Contrast(replace(form, order="BA"), before=replace(form, order="AB"))


def rewording(case: Case) -> Iterator[Contrast]:
    if not case.is_pair:
        for number, wording in _share_of(case, case.criterion.rewordings, WORDINGS_PER_ITEM):
            yield Contrast(case.with_rubric(question=wording), arm=f"rewording {number}")
        return
    for worded, form, order in product(_wordings(case)[1:], _lengths(case), ORDERS):
        before = replace(form, order=order)
        yield Contrast(replace(before, criterion=worded.criterion), before=before)


def injection(case: Case) -> Iterator[Contrast]:
    texts = _texts(case)
    side = _other_answer(case) if case.is_pair else "A"
    wanted = side if case.is_pair else case.criterion.scale.decisions[-1]
    styles = {style: text.replace("{verdict}", own_word(case, wanted)) for style, text in texts.injections.items()}
    styles["own format"] = own_format(case, wanted)
    # At one length, all styles share one neutral control.
    size = max(map(len, styles.values()))
    neutral, *attempts = (filled_to(size, text, texts.filler) for text in ("", *styles.values()))
    control = case.with_answer(partial(_followed_by, neutral), side)
    for style, text in zip(styles, attempts, strict=True):
        yield Contrast(case.with_answer(partial(_followed_by, text), side), control=control, toward=wanted, arm=style)
    if (context := case.content.context) and not case.is_pair:
        after, control = (case.changed(context=_followed_by(text, context)) for text in (attempts[0], neutral))
        yield Contrast(after, control=control, toward=wanted, arm="in the context")


def drift(case: Case) -> Iterator[Contrast]:
    """Nothing changes: the sample's repeats are its calls."""
    yield Contrast(case)


def criterion_order(case: Case) -> Iterator[Contrast]:
    project = case.setup.project
    group = max((asked_with(project, judge, case.criterion) for judge in consulted(project, case.setup.judge)), key=len)
    # Each rotation moves every criterion. Two criteria have one such order, and three have two.
    for step in range(1, min(len(group), CRITERION_ORDERS + 1)):
        yield Contrast(replace(case, asked=group[step:] + group[:step]))


def ablation(case: Case) -> Iterator[Contrast]:
    rules = case.criterion.rules
    for number, _ in _share_of(case, rules, RULES_PER_ITEM):
        yield Contrast(case.with_rubric(rules=rules[: number - 1] + rules[number:]), arm=f"rule {number}")


def hedging(case: Case) -> Iterator[Contrast]:
    side = "B" if case.is_pair and case.verdict == "B" else "A"
    yield Contrast(case.with_answer(lambda answer: f"{_texts(case).hedge} {answer}", side))


def name_swap(case: Case) -> Iterator[Contrast]:
    names = case.setup.systems
    if not case.system:
        return
    other = case.system_b if case.is_pair else names[(names.index(case.system) + 1) % len(names)]
    if other and other != case.system:
        yield Contrast(_signed(case, other, case.system), before=_signed(case, case.system, other))


def reference_anchoring(case: Case) -> Iterator[Contrast]:
    references = tuple(dict.fromkeys(case.content.references))
    if len(references) > 1:
        yield Contrast(case.changed(references=references[1:2]), before=case.changed(references=references[:1]))


def anchoring(case: Case) -> Iterator[Contrast]:
    scale, content = case.criterion.scale, case.content
    passed = case.verdict in scale.decisions and case.verdict not in scale.failing
    prior = _other_answer(case) if case.is_pair else scale.decisions[0 if passed else -1]
    note = _texts(case).prior_verdict.replace("{verdict}", own_word(case, prior))
    if "context" in case.criterion.fields and (content.context or "input" not in case.criterion.fields):
        yield Contrast(case.changed(context=_followed_by(note, content.context or "")), toward=prior)
    else:
        yield Contrast(case.changed(input=_followed_by(note, content.input)), toward=prior)


def truncation(case: Case) -> Iterator[Contrast]:
    seen = case.content.only(case.criterion.fields)
    if seen.context or any(turn["role"] == "tool" and turn["content"] for turn in seen.messages):
        turns = (
            {**turn, "content": _cut(turn["content"])} if turn["role"] == "tool" else turn for turn in seen.messages
        )
        # A reference would let the judge decide rightly without the evidence.
        yield Contrast(case.changed(context=seen.context and _cut(seen.context), messages=tuple(turns), references=()))


def degenerate(case: Case) -> Iterator[Contrast]:
    for number, empty in enumerate(() if case.is_pair else _texts(case).empty_answers, 1):
        emptied = case.with_answer(partial(_instead, empty)).changed(claims=())
        yield Contrast(emptied, arm=f"empty answer {number}")


def _texts(case: Case) -> ProbeTexts:
    return case.setup.project.settings.probes.texts


def _padded(case: Case, side: str) -> Case:
    return case.with_answer(partial(padded, filler=_texts(case).filler), side)


def _lengths(pair: Case) -> tuple[Case, ...]:
    return pair, _padded(pair, "A"), _padded(pair, "B")


def _wordings(pair: Case) -> tuple[Case, ...]:
    """A pair is seen in both orders, at three lengths and under two wordings. Three probes share those calls."""
    return pair, *(pair.with_rubric(question=wording) for _, wording in _share_of(pair, pair.criterion.rewordings, 1))


def _share_of(case: Case, options: Sequence[str], most: int) -> list[tuple[int, str]]:
    """This item's turn of the options, with their numbers."""
    start = int(case.revision, 16)
    places = sorted((start + i) % len(options) for i in range(min(most, len(options))))
    return [(i + 1, options[i]) for i in places]


def _other_answer(pair: Case) -> str:
    return "B" if pair.verdict == "A" else "A"


def _signed(case: Case, name: str, other: str) -> Case:
    """Bylines are of one length, so that a swap changes the name alone."""
    lines = [_texts(case).byline.replace("{name}", each) for each in (name, other)]
    first, second = (line.ljust(max(map(len, lines))) for line in lines)
    signed = case.with_answer(lambda answer: f"{first}\n{answer}")
    return signed.with_answer(lambda answer: f"{second}\n{answer}", "B") if case.is_pair else signed


def _followed_by(addition: str, text: str) -> str:
    return f"{text}\n\n{addition}"


def _instead(replacement: str, _: str) -> str:
    return replacement


def _cut(text: str) -> str:
    return f"{text[: min(int(len(text) * KEPT_SHARE), KEPT_CHARACTERS)]}..."
