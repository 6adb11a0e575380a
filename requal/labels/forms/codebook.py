"""The codebook in the words that every form shows."""

from collections.abc import Iterable

from requal.config.rubric import Criterion, Example
from requal.labels.packet import Purpose
from requal.scale import ABSTAIN

INSTRUCTIONS: dict[Purpose, str] = {
    "label": 'Answer each question by the codebook, on your own. If what is shown is not enough, say "cannot tell".',
    "adjudication": "These items have no agreed label. Read any answers, then give the final one by the codebook.",
    "review": "A judge disagreed with the label on these items. Read the answers, then give yours by the codebook.",
}
_WORDS = {ABSTAIN: "cannot tell", "both_unacceptable": "both unacceptable"}
_KEYS = {"pass": "p", "fail": "f", "A": "a", "B": "b", "tie": "t", "both unacceptable": "x", "cannot tell": "c"}
_SPARE_KEYS = "qwertyiopasfghjklzxvbm"
_USUAL_MEANINGS = {
    "A": "Output A is better.",
    "B": "Output B is better.",
    "tie": "Neither is better.",
    "both_unacceptable": "Neither is good enough.",
    ABSTAIN: "What is shown does not settle it.",
}


def word(label: str, criterion: Criterion) -> str:
    """What labellers call a label. `Scale.read` understands it."""
    outcome = criterion.scale.read(label) or label
    return _WORDS.get(outcome, outcome)


def choices(criterion: Criterion) -> dict[str, str]:
    """The words to choose from, with their meanings."""
    return {
        word(outcome, criterion): meaning or _USUAL_MEANINGS.get(outcome, "")
        for outcome, meaning in criterion.meanings.items()
    }


def is_level(word: str) -> bool:
    return word not in _KEYS


def typed(word: str) -> str:
    """What to type for a choice on the page. A level is typed in full."""
    return _KEYS.get(word, word)


def keys(criterion: Criterion) -> dict[str, str]:
    """One key a choice, for Label Studio. A level is on its digit, and 10 on 0 if that is free. Others take letters."""
    words = choices(criterion)
    known = _KEYS | {digit: digit for digit in "0123456789"} | ({} if "0" in words else {"10": "0"})
    spare = iter(_SPARE_KEYS)
    return {word: known.get(word) or next(spare, "") for word in words}


def example_parts(example: Example) -> dict[str, str]:
    outputs = {"Output A": example.output, "Output B": example.output_b}
    parts = {
        "Input": example.input or None,
        "Context": example.context,
        "Reference": example.reference,
        **(outputs if example.output_b is not None else {"Output": example.output}),
    }
    return {title: text for title, text in parts.items() if text is not None}


def lines(criterion: Criterion) -> list[tuple[str, str]]:
    """One criterion's page of the codebook, as headings and texts."""
    entries = [("Question", criterion.question)]
    entries += [(f"Label: {label}", meaning) for label, meaning in choices(criterion).items()]
    entries += [(f"Rule {number}", rule) for number, rule in enumerate(criterion.rules, 1)]
    for number, example in enumerate(criterion.examples, 1):
        parts = {**example_parts(example), "Label": word(example.label, criterion)}
        parts |= {"Why": example.why} if example.why else {}
        entries.append((f"Example {number} ({example.case})", "\n".join(f"{k}: {v}" for k, v in parts.items())))
    return entries


def as_text(criteria: Iterable[Criterion]) -> str:
    blocks = []
    for criterion in criteria:
        blocks.append(f"{criterion.id}\n{'=' * len(criterion.id)}")
        blocks += ["\n    ".join([heading, *text.splitlines()]) for heading, text in lines(criterion)]
    return "\n\n".join(blocks) + "\n"
