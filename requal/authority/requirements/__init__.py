"""Every requirement of every role. A new one is one entry in `RULES`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from requal.authority.requirements import labels, probes, rates, side_checks, slices
from requal.authority.requirements.grounds import Grounds
from requal.config.policy import ROLES, Role
from requal.records.decisions import Requirement

WhileUndecided = Literal["is_renewed", "stands", "ends"]


@dataclass(frozen=True)
class Rule:
    name: str
    check: Callable[[Grounds], Iterable[Requirement]]
    """It yields nothing where the requirement does not apply, as when the policy sets no limit."""
    roles: tuple[Role, ...] = ROLES
    in_look: bool = False
    """Whether it is read from the labels at a counted look, and so is part of that look's outcome."""
    held_grant: WhileUndecided = "stands"
    """What becomes of a grant while it is undecided. An interval that has come to straddle its limit is no failure,
    but evidence that is missing stops a renewal."""


def _rate(name: str) -> Rule:
    return Rule(name, partial(rates.within_limit, name), in_look=True, held_grant="is_renewed")


RULES = (
    Rule("labels", labels.enough_labels, in_look=True, held_grant="ends"),
    _rate("false_pass"),
    _rate("false_block"),
    _rate("agreement"),
    _rate("coverage"),
    Rule("kappa", rates.kappa, in_look=True, held_grant="is_renewed"),
    Rule("errors", rates.errors, in_look=True),
    Rule("failures_decided", rates.failures_decided, in_look=True),
    Rule("doubtful", side_checks.doubtful, held_grant="is_renewed"),
    Rule("exclusions", side_checks.exclusions, held_grant="is_renewed"),
    Rule("selection", side_checks.selection, held_grant="is_renewed"),
    Rule("former_items", side_checks.former_items, held_grant="is_renewed"),
    Rule("copies", side_checks.copies, held_grant="is_renewed"),
    Rule("other_order", side_checks.other_order, held_grant="is_renewed"),
    Rule("never_shown", side_checks.never_shown, held_grant="is_renewed"),
    Rule("labellers", labels.labellers_agree),
    Rule("unresolved", labels.few_unresolved),
    Rule("label_kind", labels.not_by_a_model, ("monitoring",)),
    Rule("slices", slices.none_failed, ("monitoring",)),
    Rule("probes", probes.can_be_probed, ("optimization",)),
    Rule("steadiness", probes.steady, ("optimization",)),
    Rule("ranking", slices.ranking, ("optimization",), held_grant="is_renewed"),
    Rule("required_probes", probes.required_probes, ("optimization",)),
    Rule("design", labels.sets_a_floor, ("release_blocking",)),
    Rule("blind", labels.blind, ("release_blocking",)),
    Rule("other_probes", probes.none_limiting, ("release_blocking",)),
    Rule("every_slice", slices.all_qualified, ("release_blocking",), held_grant="is_renewed"),
)
AWAITED_LOOK = "look"
"""The name under which a decision says that its figures must wait for the next counted look."""
_HELD_GRANT: dict[str, WhileUndecided] = {rule.name: rule.held_grant for rule in RULES} | {AWAITED_LOOK: "is_renewed"}


def requirements(grounds: Grounds, *, in_look: bool) -> Iterator[Requirement]:
    """The role's own requirements: those that a look reads, or the rest."""
    for rule in RULES:
        if rule.in_look == in_look and grounds.role in rule.roles:
            for requirement in rule.check(grounds):
                requirement.name = requirement.name or rule.name
                yield requirement


def held_grant(requirement: Requirement) -> WhileUndecided:
    """What becomes of a grant while this requirement is undecided. An estimate beyond its limit always ends it."""
    return "ends" if requirement.leaning == "failed" else _HELD_GRANT.get(requirement.name, "stands")
