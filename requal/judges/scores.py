"""A number that a function returns is its score, and stands for a verdict."""

from requal.config.judges import PythonJudge
from requal.judges.reading import Said, number_in
from requal.scale import FAIL, PASS, Scale

PASS_FROM = 0.5
"""For a judge without thresholds."""


def with_label(said: Said, scale: Scale, judge: PythonJudge) -> Said:
    """Where a score is all that was said, add the label that it stands for."""
    if scale.design == "pairwise":
        return said
    if said.get("score") is None and _is_score(said, scale, judge):
        said = {**said, "label": None, "score": said["label"]}
    if said.get("label") is not None or said.get("score") is None:
        return said
    if scale.design == "ordinal":
        level = number_in(said, "score", int(scale.decisions[0]), int(scale.decisions[-1]))
        return {**said, "label": scale.nearest_level(level or 0)}
    return {**said, "label": PASS if (number_in(said, "score", 0, 1) or 0) >= PASS_FROM else FAIL}


def _is_score(said: Said, scale: Scale, judge: PythonJudge) -> bool:
    """Some numbers are labels: those that `values` name, a level, and the integers 0 and 1."""
    number = said.get("label")
    if isinstance(number, bool) or not isinstance(number, int | float):
        return False
    if any(word.lstrip("-").replace(".", "", 1).isdecimal() for word in judge.values):
        return False
    if scale.read(str(number)) is None:
        return True
    is_share = isinstance(number, float) or judge.thresholds is not None
    return is_share and scale.design != "ordinal" and said.get("confidence") is None
