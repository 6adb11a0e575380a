"""What `init --from` tells the user of its proposal."""

from collections.abc import Iterator

from requal.commands.init.config_text import PASS_FROM, RUBRIC
from requal.commands.init.proposal import Proposal, ProposedCriterion
from requal.config.policy import Policy, Role
from requal.errors import quoted
from requal.labels.sizing import bound, highest_provable
from requal.wording import counted, percent

QUALIFICATION_SHARE = 0.75


def summary(proposal: Proposal, file_name: str, unit: str) -> Iterator[str]:
    mapping = ", ".join(f"{field}={column}" for field, column in proposal.columns.items())
    yield f"Proposed for the {counted(proposal.rows, unit)} of {file_name}: {mapping}."
    yield f"Slices: {', '.join(proposal.slices) or 'none'}."
    yield f"Recorded judges: {', '.join(judge.column for judge in proposal.judges) or 'none'}."
    if not proposal.labels:
        yield "No column looks like a label, so the first run will draw a sample to label."
    for criterion in (criterion for criterion in proposal.criteria if criterion.labels):
        names = ", ".join(criterion.labels)
        if criterion.kind:
            yield f"Labels: {names}, as {criterion.kind} labels that are not known to be blind."
        else:
            yield f"{names} looks like labels. To use them, say who made them in requal.yaml, or with --kind."
    yield f"Check requal.yaml, and write your question in {RUBRIC}."


def assumptions(proposal: Proposal) -> Iterator[str]:
    for judge in proposal.judges:
        if judge.gives_partial:
            yield f'Where {judge.column} says "partial", that counts as a fail. Change it under "values".'
        if judge.is_score:
            yield f'{quoted(judge.column)} is taken to pass from {PASS_FROM} up. Change that under "thresholds".'


def reach(criterion: ProposedCriterion) -> tuple[Role, str]:
    """The highest role that the criterion's labels could prove, and a sentence that says so."""
    scale, labels = criterion.scale, criterion.outcomes
    decided = round(sum(label in scale.decisions for label in labels) * QUALIFICATION_SHARE)
    failures = round(sum(label in scale.failing for label in labels) * QUALIFICATION_SHARE)
    role = highest_provable(Policy.default(), decided, None if scale.design == "pairwise" else failures)
    if criterion.kind == "model" and role != "exploration":
        return "diagnostic", "A model's labels can prove diagnostic at most."
    bounded = f" and {counted(failures, 'failure')}, for a bound of {percent(bound(failures))}" if failures else ""
    held = f"the qualification split would hold about {counted(decided, 'label')}{bounded}"
    return role, f"These labels could prove {role} at most, of a flawless judge that can be probed: {held}."
