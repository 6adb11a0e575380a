"""How a figure is marked: against the limit that bears on the decision beside it."""

from dataclasses import dataclass

from requal.config.policy import ROLES, Role
from requal.records.decisions import Requirement, Result
from requal.report.cells import tone
from requal.report.outline import JudgeOutline, gated, main_name, status

CHARTED = ("false_pass", "false_block", "agreement", "kappa", "coverage")
SIDE_CHECKS = ("doubtful", "exclusions", "selection", "former_items", "copies", "never_shown", "other_order", "look")
"""The requirements that can hold back the main measure when it is itself within its limit."""
_WORDS = {"met": "meets the limit for", "undecided": "undecided for", "failed": "misses the limit for"}


@dataclass(frozen=True)
class LimitMark:
    tone: str = "none"
    words: str = ""
    limit: float | None = None


def limit_mark(result: Result, name: str, entry: JudgeOutline | None = None) -> LimitMark:
    """With the `entry` of a pooled result, a slice that cost it the role shows too."""
    if not (deciding := _deciding(result, name)):
        return LimitMark()
    role, own = deciding
    others = {part.name: part.status for part in result.decisions[role].requirements}
    role_name = role.replace("_", " ")
    by_a_slice = others.get("slices") == "failed" and name in ("false_pass", "agreement")
    if entry and by_a_slice and own.status != "failed" and "failed" in (status(p, name) for p in entry.slices.values()):
        return LimitMark("bad", f"a slice misses the limit for {role_name}", own.limit)
    if own.status == "met":
        if name == main_name(result) and (sides := {others.get(check, "met") for check in SIDE_CHECKS} - {"met"}):
            worst = "failed" if "failed" in sides else "undecided"
            return LimitMark(tone(worst), f"{_WORDS[worst]} {role_name}, on a further check", own.limit)
        if name == "kappa" and (gated(result, name).value or 0) < (own.limit or 0):
            return LimitMark("good", f"excused for {role_name}, as both errors are rare", own.limit)
    return LimitMark(tone(own.status), f"{_WORDS[own.status]} {role_name}", own.limit)


def missed(result: Result) -> list[str]:
    """The measures to cross in a slice's cell: those that refuse its next role, or can cost the whole judge one."""
    next_role = result.decisions[result.next_role].requirements if result.next_role else []
    refusing = {part.name for part in next_role if part.status == "failed"}
    refusing |= {name for name in ("false_pass", "agreement") if status(result, name) == "failed"}
    return [name for name in CHARTED if name in refusing]


def uncharted(result: Result) -> list[str]:
    """Why its next role is held back, where no chart of its overall figures shows it."""
    requirements = result.decisions[result.next_role].requirements if result.next_role else []
    return [part.reason for part in requirements if part.status != "met" and part.name not in CHARTED]


def _deciding(result: Result, name: str) -> tuple[Role, Requirement] | None:
    """The next role's limit on the measure. Without one, the nearest below it, or else the nearest above."""
    place = ROLES.index(result.next_role or ROLES[-1])
    roles = (*ROLES[place::-1], *ROLES[place + 1 :])
    parts = ((role, part) for role in roles for part in result.decisions[role].requirements if part.name == name)
    return next(parts, None)
