"""From figures to the roles that they support."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from requal.authority.conditions import JudgeContext, conditions
from requal.authority.looks import BY_MODEL, GROWTH, Look, is_due, support_of
from requal.authority.requirements import extra_labels, label_requirements
from requal.config.policy import ROLES, Policy, Role
from requal.records.decisions import Decision, Outcome, Requirement, Result
from requal.records.figures import Figures, RequirementStatus, Slice
from requal.stats.looks import alpha_of
from requal.wording import counted

LookKey = tuple[str, str | None, str, str, Role]
"""Judge, version, criterion, slice as JSON, and role."""

OUTCOMES: dict[RequirementStatus, Outcome] = {
    "met": "qualified",
    "undecided": "inconclusive",
    "failed": "not_qualified",
}


def slice_key(part: Slice) -> str:
    return json.dumps(part, sort_keys=True, ensure_ascii=False)


class Decider:
    """Decides against the `earlier` looks, and gathers in `taken` those that it counts or amends."""

    def __init__(self, policy: Policy, earlier: Mapping[LookKey, Look] | None = None) -> None:
        self.policy, self.earlier = policy, earlier or {}
        self.taken: dict[LookKey, Look] = {}

    def decide(self, figures: Sequence[Figures], known: Mapping[tuple[str, str], JudgeContext]) -> list[Result]:
        """`figures` list each judge and criterion's slices from the widest to the narrowest."""
        results: list[Result] = []
        for subject, group in groupby(figures, key=lambda part: (part.judge, part.criterion)):
            decided: list[Result] = []
            for part in reversed(list(group)):
                within = [other for other in decided if part.slice.items() < other.slice.items()]
                decided.insert(0, self._decide_slice(part, within, known[subject]))
            results += decided
        return results

    def _decide_slice(self, figures: Figures, within: Sequence[Result], known: JudgeContext) -> Result:
        decisions: dict[Role, Decision] = {"exploration": Decision(outcome="qualified")}
        so_far: list[Requirement] = []
        for role in ROLES[1:]:
            if figures.ungraded:
                reason = f"{counted(figures.ungraded, 'labelled item')} could not be graded yet"
                decision = Decision(outcome="inconclusive")
                decision.requirements = [Requirement(name="graded", status="undecided", reason=reason)]
            else:
                decision = self._look(figures, role)
                decision.requirements += conditions(role, figures, within, known, self.policy)
            so_far += decision.requirements
            decision.outcome = OUTCOMES[_status(so_far)]
            decision.more_labels = _more_labels(so_far) if decision.outcome == "inconclusive" else None
            decisions[role] = decision
        supports = {role: decision.outcome for role, decision in decisions.items()}
        return Result(**dict(figures), supports=supports, decisions=decisions)

    def _look(self, figures: Figures, role: Role) -> Decision:
        """What the labels show for one role, at the level that this look may spend."""
        key = (figures.judge, figures.judge_version, figures.criterion, slice_key(figures.slice), role)
        last, label_set = self.earlier.get(key, Look()), figures.support.label_set
        if figures.support.by_model:
            label_set = BY_MODEL + label_set
        elif (last.label_set or "").startswith(BY_MODEL):
            last = Look()  # Better labels have replaced a model's, and need not outgrow them.
        due = is_due(figures, role, self.policy, last)
        look, support = (last.look + 1, support_of(figures)) if due else (last.look, last.support)
        limits = self.policy.limits(role)
        requirements = list(label_requirements(figures, limits, self.policy, alpha_of(look), alpha_of(look + 1)))
        status = _status(requirements)

        counts = due or label_set == last.label_set
        if counts and (taken := Look(look, support, status, label_set)) != last:
            self.taken[key] = taken
        wait = extra_labels(figures.support.labelled, GROWTH * support / max(support_of(figures), 1)) if look else None
        if status == "met" and not counts and last.outcome != "met":
            reason = "the labelled failures must grow by half before the figures count again"
            reason = reason if look else "there are too few labels for a first counted look"
            requirements.append(Requirement(name="look", status="undecided", reason=reason, more_labels=wait))
        for requirement in requirements:
            if requirement.leaning == "met" and requirement.more_labels and wait:
                requirement.more_labels = max(requirement.more_labels, wait)
        provisional = bool(look) and not counts
        return Decision(outcome=OUTCOMES[status], requirements=requirements, look=look, provisional=provisional)


def _status(requirements: Iterable[Requirement]) -> RequirementStatus:
    found = {requirement.status for requirement in requirements}
    return "failed" if "failed" in found else "undecided" if "undecided" in found else "met"


def _more_labels(requirements: Sequence[Requirement]) -> int | None:
    """One failure settles a role, while a grant needs every requirement met."""
    estimated = [(part.leaning, part.more_labels) for part in requirements if part.more_labels]
    to_fail = [more for leaning, more in estimated if leaning == "failed"]
    if any(part.leaning and part.more_labels is None for part in requirements) and not to_fail:
        return None
    return min(to_fail) if to_fail else max((more for _, more in estimated), default=None)
