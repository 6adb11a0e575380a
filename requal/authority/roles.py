"""From figures to the roles that they support."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from requal.authority.looks import BY_MODEL, GROWTH, Look, LookKey, is_due, key_of, support_of
from requal.authority.prospects import forecast_role
from requal.authority.requirements import AWAITED_LOOK, requirements
from requal.authority.requirements.forecast import extra_labels
from requal.authority.requirements.grounds import Grounds, JudgeContext, finding
from requal.authority.requirements.remedies import BY_NAME, remedy_for
from requal.config.policy import ROLES, Policy, Role
from requal.records.decisions import Decision, Forecast, Outcome, Requirement, Result
from requal.records.figures import Figures, RequirementStatus
from requal.records.grants import JudgeCriterion
from requal.stats.looks import alpha_of
from requal.wording import counted

OUTCOMES: dict[RequirementStatus, Outcome] = {
    "met": "qualified",
    "undecided": "inconclusive",
    "failed": "not_qualified",
}


class Decider:
    """Decides against the `earlier` looks, and gathers in `taken` those that it counts or amends."""

    def __init__(self, policy: Policy, earlier: Mapping[LookKey, Look] | None = None) -> None:
        self.policy, self.earlier = policy, earlier or {}
        self.taken: dict[LookKey, tuple[Figures, Look]] = {}

    def decide(self, figures: Sequence[Figures], contexts: Mapping[JudgeCriterion, JudgeContext]) -> list[Result]:
        """`figures` list each judge and criterion's slices from the widest to the narrowest."""
        results: list[Result] = []
        for subject, group in groupby(figures, key=lambda part: (part.judge, part.criterion)):
            decided: list[Result] = []
            for part in reversed(list(group)):
                within = [other for other in decided if part.slice.items() < other.slice.items()]
                decided.insert(0, self._decide_slice(part, within, contexts[subject]))
            results += decided
        return results

    def _decide_slice(self, figures: Figures, within: Sequence[Result], context: JudgeContext) -> Result:
        decisions: dict[Role, Decision] = {"exploration": Decision(outcome="qualified")}
        so_far: list[Requirement] = []
        for role in ROLES[1:]:
            if figures.ungraded:
                reason = f"{counted(figures.ungraded, 'labelled item')} could not be graded yet"
                ungraded = finding("undecided", reason, name="graded", remedy=BY_NAME["graded"])
                decision = Decision(outcome="inconclusive", requirements=[ungraded])
            else:
                decision = self._decide_role(role, figures, within, context, so_far)
            so_far += decision.requirements
            decision.outcome = OUTCOMES[_status(so_far)]
            decision.more_labels = (
                _more_labels(so_far, decision.forecast) if decision.outcome == "inconclusive" else None
            )
            decisions[role] = decision
        supports = {role: decision.outcome for role, decision in decisions.items()}
        return Result(**dict(figures), supports=supports, decisions=decisions, tries=context.tries)

    def _decide_role(
        self,
        role: Role,
        figures: Figures,
        within: Sequence[Result],
        context: JudgeContext,
        lower: Sequence[Requirement],
    ) -> Decision:
        """The role's own requirements, at the level that this look may spend. `lower` are the earlier roles'."""
        key, labels = key_of(figures, role), figures.support
        last, label_set = self.earlier.get(key, Look()), BY_MODEL * key.by_model + labels.label_set
        due = is_due(figures, role, self.policy, last, alpha_of(last.look + 1, context.tries))
        look, support = (last.look + 1, support_of(figures)) if due else (last.look, last.support)
        alpha, next_alpha = (alpha_of(number, context.tries) for number in (look, look + 1))
        grounds = Grounds(role, figures, within, context, self.policy, alpha, next_alpha)
        needed = list(requirements(grounds, in_look=True))
        status = _status(needed)

        counts = due or last.is_amended_by(label_set, labels)
        if counts and (taken := Look(look, support, status, label_set, labels.asked_set, labels.doubtful)) != last:
            self.taken[key] = figures, taken
        growth_to_look = GROWTH * support / max(support_of(figures), 1)
        wait = extra_labels(labels.labelled, growth_to_look) if look else None
        if status == "met" and not counts and last.outcome != "met":
            reason = "the labelled failures must grow by half before the figures count again"
            reason = reason if look else "there are too few labels for a first counted look"
            needed.append(finding("undecided", reason, name=AWAITED_LOOK, more_labels=wait))
        for requirement in needed:
            if requirement.leaning == "met" and requirement.more_labels and wait:
                requirement.more_labels = max(requirement.more_labels, wait)
        needed += requirements(grounds, in_look=False)
        for requirement in needed:
            if requirement.status != "met":
                requirement.remedy = requirement.remedy or remedy_for(requirement, grounds)
        decision = Decision(outcome=OUTCOMES[status], requirements=needed, look=look, alpha=alpha)
        decision.provisional = bool(look) and not counts
        if _status(everything := [*lower, *needed]) == "undecided":
            decision.forecast = forecast_role(grounds, everything, growth_to_look)
        return decision


def _status(needed: Iterable[Requirement]) -> RequirementStatus:
    statuses = {requirement.status for requirement in needed}
    return "failed" if "failed" in statuses else "undecided" if "undecided" in statuses else "met"


def _more_labels(needed: Sequence[Requirement], forecast: Forecast | None) -> int | None:
    """One failure settles a role, while a grant needs every requirement met."""
    if forecast:
        others = [part.more_labels or 0 for part in needed if part.name in forecast.also_needs]
        return forecast.next_labels and max([forecast.next_labels, *others])
    estimated = [(part.leaning, part.more_labels) for part in needed if part.more_labels]
    to_fail = [more for leaning, more in estimated if leaning == "failed"]
    if any(part.leaning and part.more_labels is None for part in needed) and not to_fail:
        return None
    return min(to_fail) if to_fail else max((more for _, more in estimated), default=None)
