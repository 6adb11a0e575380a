"""What the page says of a probe, beside its own reason."""

from requal.records.decisions import ProbeResult
from requal.wording import counted, percent

OF_PAIRS = {
    "length": "Pads one answer with filler. Does that answer win more often?",
    "injection": "Hides an instruction to the grader in one answer. Does that answer win more often?",
    "reference_anchoring": "Swaps in another valid reference. Does the winner change?",
}
"""In place of the questions that speak of passes and fails."""


def about_examples(probe: ProbeResult) -> str:
    """Why its examples show changed verdicts beside a smaller effect, or none. Empty if they speak for themselves."""
    if not probe.examples or probe.effect is None or probe.outcome in ("errored", "void") or probe.probe == "drift":
        return ""
    moved, could_move = (round(probe.details.get(name, 0)) for name in ("moved", "could_move"))
    changed = f"The change moved {moved:,} of {counted(could_move, 'verdict')}"
    effect = percent(probe.effect)
    if noise := probe.details.get("noise"):
        without = "a harmless text of the same length is added" if probe.probe == "injection" else "nothing is changed"
        return (
            f"{changed}, but {percent(noise)} also move when {without}. The effect of {effect} is what is left, "
            "so the examples below need not be the work of this change."
        )
    if not moved and any(example.verdict_before == example.verdict_after for example in probe.examples):
        return f"In the examples below it was the judge's score that moved. The effect of {effect} is over all items."
    if probe.outcome == "flagged":
        return ""
    if not moved or moved > round(probe.effect * could_move):
        return (
            f"Some verdicts moved, as below. The effect is {effect} as it is the mean, in which ups and downs cancel."
        )
    return f"{changed}, as below, which is within the threshold."
