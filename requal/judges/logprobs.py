"""Score and confidence from the probabilities of the label's first token."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping

from requal.config.rubric import Criterion
from requal.judges.calls.call import Logprobs
from requal.judges.packet import spoken
from requal.judges.reading import Said, Unreadable
from requal.scale import FAIL, PASS, normal

_PADDING = " \t\n\"'*:["


def with_probabilities(said: Said, logprobs: Logprobs | None, criterion: Criterion, values: Mapping[str, str]) -> Said:
    label = str(said.get("label"))
    verdict = criterion.scale.read(label, values)
    if verdict is None:
        return said
    if not logprobs:
        raise Unreadable("the server sent no log-probabilities")
    words = {normal(spoken(outcome)): outcome for outcome in criterion.meanings} | {normal(label): verdict}
    words |= {normal(word): meant for word in values if (meant := criterion.scale.read(word, values))}
    chosen, options = _label_token(logprobs, label)
    mass: dict[str, float] = defaultdict(float)
    for token, logprob in options.items():
        if meant := verdict if token == chosen else _meaning(token, words, criterion):
            mass[meant] += math.exp(min(0.0, logprob))
    if not mass[verdict]:
        raise Unreadable("the label has no probability")
    decided = {outcome: share for outcome, share in mass.items() if outcome in criterion.scale.decisions}
    score = None
    if (total := sum(decided.values())) and criterion.design == "ordinal":
        levels = [int(level) for level in decided]
        score = min(max(sum(int(level) * share for level, share in decided.items()) / total, min(levels)), max(levels))
    elif total and FAIL in criterion.scale.decisions:
        score = decided.get(PASS, 0) / total
    return {**said, "score": score, "confidence": mass[verdict] / sum(mass.values())}


def _meaning(token: str, words: Mapping[str, str], criterion: Criterion) -> str | None:
    start = normal(token.strip(_PADDING))
    begun = {meant for word, meant in words.items() if start and word.startswith(start)}
    return words.get(start) or (begun.pop() if len(begun) == 1 else criterion.scale.read(start))


def _label_token(logprobs: Logprobs, label: str) -> tuple[str, dict[str, float]]:
    """The label follows its JSON key. In a reply of another form it opens the text, or is the last of its kind."""
    text, word = "".join(token for token, _ in logprobs), re.escape(label)
    patterns = (rf'"label"\s*:\s*"?({word})', rf"\A\W{{0,20}}({word})(?!\w)", rf"(?<!\w)({word})(?!\w)")
    places = next(filter(None, ([found.start(1) for found in re.finditer(p, text)] for p in patterns)), None)
    end = 0
    for token, options in logprobs if places else ():
        end += len(token)
        if places and end > places[-1]:
            return token, options
    raise Unreadable("the log-probabilities do not hold the label")
