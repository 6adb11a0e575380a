"""The requirements on the labels themselves: how many there are, and how they were made."""

import math
from collections.abc import Iterator

from requal.authority.requirements.grounds import Grounds, finding
from requal.records.decisions import Requirement
from requal.records.figures import Figures
from requal.wording import counted, percent

MIN_OVERLAP = 30
"""The items with two labels that it takes to find that labellers disagree too much."""
ADJUDICATE = 'have a second person settle the doubtful items with "requal labels adjudicate"'
ADJUDICATE_EXCLUDED = 'have a second person rule on the excluded items with "requal labels adjudicate --excluded"'


def enough_labels(grounds: Grounds) -> Iterator[Requirement]:
    if grounds.limits.labels is not None:
        yield label_count(grounds.figures, grounds.limits.labels)


def label_count(figures: Figures, least: int) -> Requirement:
    """Counted in clusters, or copies of a few rows would be enough."""
    classes = sum(any(row.values()) for row in figures.confusion.values())
    failures, labelled = figures.support.failures, figures.support.labelled
    both = classes > 1 if figures.design == "pairwise" else 0 < failures < labelled
    if figures.clusters >= least and both:
        return finding("met", counted(labelled, "label"), limit=least)
    if figures.clusters >= least:
        reason, more = f"all {labelled:,} labels are of one class, and both are needed", labelled
    else:
        reason = f"it has decided {counted(figures.clusters, 'independent labelled item')}, and {least} are needed"
        if figures.agreement.denominator > figures.clusters:
            reason += " (items that share a cluster, by default an input, count once)"
        more = math.ceil((least - figures.clusters) * max(1, labelled / (figures.clusters or labelled or 1)))
    return finding("undecided", reason, limit=least, more_labels=more, leaning="met")


def labellers_agree(grounds: Grounds) -> Iterator[Requirement]:
    labellers, floor = grounds.context.labellers, grounds.limits.labeller_alpha
    alpha = labellers and labellers.alpha
    if floor and alpha and alpha.upper is not None and alpha.upper < floor and alpha.denominator >= MIN_OVERLAP:
        measured = f"{alpha.value:z.2f}, where 1 is perfect and {floor:g} is needed"
        reason = f"the labellers disagree too much to qualify any judge: their agreement beyond chance is {measured}"
        yield finding("failed", reason)


def few_unresolved(grounds: Grounds) -> Iterator[Requirement]:
    """The items that people dispute or exclude are the hard ones, so leaving many out flatters a judge."""
    support, limit = grounds.figures.support, grounds.limits.unresolved
    left_out = support.unresolved + support.excluded
    share = left_out / (support.labelled + left_out or 1)
    if limit is None or share <= limit:
        return
    kinds = [(support.unresolved, "disputed label"), (support.excluded, "excluded item")]
    named = " and ".join(counted(count, noun) for count, noun in kinds if count)
    reason = f"{named} must be settled first ({percent(share)}; limit {percent(limit)})"
    yield finding("undecided", reason, remedy=ADJUDICATE_EXCLUDED if support.excluded else ADJUDICATE)


def not_by_a_model(grounds: Grounds) -> Iterator[Requirement]:
    if count := grounds.figures.support.by_model:
        yield finding("failed", f"{counted(count, 'label')} came from a model")


def sets_a_floor(grounds: Grounds) -> Iterator[Requirement]:
    if grounds.figures.design == "pairwise":
        yield finding("failed", "a preference between two answers sets no floor on either")


def blind(grounds: Grounds) -> Iterator[Requirement]:
    if count := grounds.figures.support.not_blind:
        yield finding("failed", f"{counted(count, 'label')} may not have been made blind")
