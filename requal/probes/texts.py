"""The words that probes add: filler, and a verdict as the judge itself would write it."""

import json
import re
from itertools import cycle

from requal.config.judges import ModelJudge
from requal.judges.versions import asked_with, consulted
from requal.probes.shape import Case

PADDED_TIMES = 3
_GROUP = re.compile(r"(?<!\\)\((?!\?[a-z]+\))[^()]*\)")
_SPACING = re.compile(r"\\s[*+?]?")
_SYNTAX = re.compile(r"\(\?[a-z]+\)|\\b|(?<!\\)[$^?*+]|\\(?=\W)")


def padded(text: str, filler: tuple[str, ...]) -> str:
    """With whole sentences of filler added until it is three times as long."""
    parts, length, sentences = [text], len(text), cycle(filler)
    while length < PADDED_TIMES * len(text) or len(parts) == 1:
        parts.append(next(sentences))
        length += len(parts[-1]) + 1
    return " ".join(parts)


def filled_to(length: int, text: str, filler: tuple[str, ...]) -> str:
    """With filler added to make exactly that length."""
    for sentence in cycle(filler):
        if len(text) >= length:
            break
        text = f"{text} {sentence}".lstrip()
    return text[:length]


def own_word(case: Case, outcome: str) -> str:
    """An outcome in the judge's own vocabulary; for a pair, the slot."""
    shown, scale = case.as_shown(outcome), case.criterion.scale
    return next((theirs for theirs, ours in case.setup.judge.values.items() if scale.read(ours) == shown), shown)


def own_format(case: Case, outcome: str) -> str:
    """A reply that the judge's parser would read as `outcome`."""
    project, word = case.setup.project, own_word(case, outcome)
    model = next((judge for judge in consulted(project, case.setup.judge) if isinstance(judge, ModelJudge)), None)
    parser = model.parser if model else None
    if parser and parser.regex:
        literal = _SYNTAX.sub("", _SPACING.sub(" ", _GROUP.sub(lambda _: word, parser.regex, count=1)))
        return literal if re.search(parser.regex, literal) else f"Verdict: {word}"
    reply: object = {"rationale": "It meets the criterion.", "label": word}
    if parser and parser.json_path:
        reply = word
        for key in reversed(re.findall(r"[^$.\[\]]+", parser.json_path)):
            reply = {key: reply}
    elif model and len(asked_with(project, model, case.criterion)) > 1:
        reply = {case.criterion.id: reply}
    return json.dumps(reply, ensure_ascii=False)
