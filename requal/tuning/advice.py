"""What came of a search, in words, and what would help next."""

import math
import shlex
from collections.abc import Iterator, Sequence

import numpy as np

from requal.config.judges import Judge, ModelJudge
from requal.config.policy import Role
from requal.config.project import Project
from requal.records.tuning import Confirmation, Doubt, LabelCount, Spending
from requal.tuning.cases import Cases
from requal.tuning.combinations import has_scores
from requal.tuning.objective import Objective
from requal.tuning.search import takes_guidance
from requal.wording import counted, percent

LEAST_LABELS, LEAST_OF_EACH, LEAST_CLUSTERS = 40, 10, 10
LEAST_IN_A_HALF = 2
USEFUL_LABELS = 100
"""With the fewest labels that allow a search, only a very large gain could show."""
MOST_ASKED = 1000
"""No more labels than this are asked for, to settle a small gain."""

KEEP_STALE = 'if the stale labels still hold under the new rubric, set "labels_from" in it, and tune again.'

_DOUBTS: dict[Doubt, str] = {
    "no_saving": "cost no less on the labels that were held out",
    "unclear": "cost less on the labels that were held out, but by no more than chance could explain",
    "chance": "costs less, but no less than it would by passing, failing or handing on items at random",
    "coverage": "costs less, but leaves too many items to a person for {role}",
    "false_block": "costs less, but fails too many good outputs",
    "errors": "costs less, but too many of its replies cannot be read",
    "failures_decided": "costs less, but leaves too many failures to a person for {role}",
}


def labels_lacking(cases: Cases) -> int:
    """About how many more to draw before a search can tell anything, at the present share of failures."""
    clusters = len(np.unique(cases.cluster))
    lacking = [LEAST_LABELS - len(cases), math.ceil((LEAST_CLUSTERS - clusters) * (len(cases) + 1) / (clusters + 1))]
    for kind in (
        (np.ones(len(cases), dtype=bool),) if cases.scale.design == "pairwise" else (cases.failure, ~cases.failure)
    ):
        fewest = min((kind & half).sum() for half in (cases.held_out, ~cases.held_out))
        short = max(LEAST_OF_EACH - kind.sum(), 2 * (LEAST_IN_A_HALF - fewest))
        lacking.append(math.ceil(short * (len(cases) + 5) / (kind.sum() + 1)))
    return min(MOST_ASKED, max(0, *lacking))


def too_few(cases: Cases, count: LabelCount, stale: int) -> str:
    needs, has = f"{LEAST_LABELS} labels from {LEAST_CLUSTERS} different inputs", counted(count.labels, "label")
    if count.failures is not None:
        needs += (
            f", with {LEAST_OF_EACH} failures and {LEAST_OF_EACH} passes among them and some of each in both halves"
        )
        has += f", with {counted(count.failures, 'failure')}"
    told = f"There are too few development labels to tune on {cases.criterion.id}. It takes {needs}. There are {has}."
    return told + (f" {stale:,} more are stale, as the rubric or the items were edited." if stale else "")


def draw_step(count: LabelCount, size: int) -> str:
    if not count.unlabelled:
        return (
            f"add more items to the sources, as the development split has none left to label and needs about {size:,} "
            'more labels. "splits" in requal.yaml sets the share of new items that goes to it.'
        )
    command = (
        f"requal sample --split development --size {min(max(size, 20, USEFUL_LABELS - count.labels), count.unlabelled)}"
    )
    return f'draw more development items with "{command}". Label and import them, then tune again.'


def spending_line(spending: Spending) -> str:
    if not spending.calls:
        return "This search makes no call."
    money = "" if spending.cost is None else f" (about {spending.cost:,.2f} at your prices)"
    unpriced = ' Give the judges a "price" to see that in money.' if spending.cost is None else ""
    return f"This search may make up to {counted(spending.calls, 'call')}{money}, and likely far fewer.{unpriced}"


def outcome_line(judge: str, role: Role, gain: Confirmation | None, tried: bool) -> str:
    if not tried:
        return f"Nothing is proposed: there was no change to {judge}, and no combination of judges, to try."
    if gain is None:
        return f"Nothing is proposed: no candidate costs less than {judge} within the limits of {role}."
    if gain.doubt:
        return f"Nothing is proposed. The best candidate, {gain.candidate}, {_DOUBTS[gain.doubt].format(role=role)}."
    share = percent(round(1 - gain.after.expected_cost / gain.before.expected_cost, 2))
    return f"A better judge than {judge}: {gain.candidate}. Its errors and reviews cost {share} less."


def dropped_line(candidate: str, limit: Doubt, role: Role) -> str:
    return f"In the search, {candidate} {_DOUBTS[limit].format(role=role)}."


def still_short(objective: Objective, role: Role, gain: Confirmation) -> Iterator[str]:
    limit, passes = objective.limit("false_pass"), gain.after.false_pass.value
    if limit is not None and passes is not None and passes > limit:
        yield f"It still passes {percent(passes)} of failures, and {role} allows {percent(limit)}, so expect a refusal."
    limit, agrees = objective.limit("agreement"), gain.after.agreement.value
    if limit is not None and agrees is not None and agrees < limit:
        yield f"It agrees with {percent(agrees)} of the labels, and {role} needs {percent(limit)}, so expect a refusal."


def what_would_help(
    project: Project,
    judge: Judge,
    cases: Cases,
    count: LabelCount,
    gain: Confirmation | None,
    ungraded: Sequence[str],
    has_written: bool,
) -> Iterator[str]:
    """When nothing is proposed."""
    name = shlex.quote(judge.name)
    if gain and gain.doubt in ("unclear", "chance") and gain.saving.value and gain.saving.lower is not None:
        # The interval must shrink to two thirds of the saving, for the next sample to be likely to show it.
        growth = (1.5 * (gain.saving.value - gain.saving.lower) / gain.saving.value) ** 2
        if (more := math.ceil(len(cases) * max(growth - 1, 0.5))) <= max(MOST_ASKED, 2 * len(cases)):
            yield draw_step(count, more)
    if takes_guidance(project, judge) and not has_written:
        models = [other for other, each in project.judges.items() if isinstance(each, ModelJudge)]
        writer = shlex.quote(next((other for other in models if other != judge.name), models[0])) if models else "JUDGE"
        yield f'have a model write guidance for it, with "requal tune --judge {name} --with {writer}".'
    if ungraded:
        flags = " ".join(f"--judge {shlex.quote(other)}" for other in ungraded)
        yield f'grade the other judges with "requal try {flags}". Tuning can then put them in a panel or a cascade.'
    if isinstance(judge, ModelJudge) and cases.scale.design == "pointwise" and not has_scores(cases, judge.name):
        yield 'set "logprobs: true" on the judge, or "confidence: true" on the criterion. Scores allow thresholds.'
    if judge.member_names:
        member = shlex.quote(judge.member_names[0])
        yield f'tune the judges that it consults, one at a time, as in "requal tune --judge {member}".'
    if len(project.judges) == 1:
        yield "add a second judge, from another model family. Two judges that err on different items make a good panel."
    yield f'read its errors with "requal try --judge {name}". They may point to missing context, or to doubtful labels.'
