"""The product's own failure rate, from the labels and one judge's verdicts on the unlabelled items."""

from collections.abc import Mapping

from requal.measures.evidence import Evidence, Subject
from requal.measures.rates import NO_LABELS, at_threshold
from requal.records.figures import FailureRate, Support
from requal.stats.prediction_powered import UNLABELLED, failure_rate
from requal.stats.tally import Tally

ENOUGH_VERDICTS, ENOUGH_PER_LABEL = 50_000, 100
"""Past both, more verdicts would only take time."""


def failure_rates(
    evidence: Evidence, subject: Subject, supports: Mapping[int, Support], labelled: Mapping[int, Tally]
) -> dict[int, FailureRate]:
    """By slice. `labelled` are the judge's tallies, which are all that it takes when they hold every item."""
    scale, db = evidence.scales[subject.criterion], evidence.db
    if scale.design == "pairwise":
        return dict.fromkeys(supports, FailureRate(reason="a preference has no pass or fail"))
    if not supports[0].labelled:
        return dict.fromkeys(supports, FailureRate(reason=NO_LABELS))
    if labelled[0].items(labelled[0].everything) == supports[0].items:
        return {i: _recorded(at_threshold(labelled[i], scale), None, support) for i, support in supports.items()}

    def tallies() -> dict[int, Tally]:
        db.fill("tallied", "measures/powered_cases", **subject.scope)
        return evidence.tallies(supports)

    db.supply("unlabelled_verdicts", [])
    db.supply("fitted_cases", [])
    # Verdicts that changed, or that an outage withheld, are not like those on the unlabelled items.
    if not subject.changed_verdicts and not evidence.focus(subject).first("measures/ungraded")["n_ungraded"]:
        evidence.fill_unlabelled(subject, max(ENOUGH_VERDICTS, ENOUGH_PER_LABEL * supports[0].labelled))
    whole, fair = tallies(), {}
    if subject.is_mended:
        db.fill("fitted_cases", "measures/shown_cases", **subject.scope)
        fair = tallies()
    db.drop("unlabelled_verdicts")
    return {i: _recorded(whole[i], fair.get(i), support) for i, support in supports.items()}


def _recorded(tally: Tally, fair: Tally | None, support: Support) -> FailureRate:
    rate, unlabelled = failure_rate(tally, fair), tally.label == UNLABELLED
    if rate is None:
        return FailureRate(reason=NO_LABELS)
    return FailureRate(
        **vars(rate.estimate),
        denominator=support.labelled,
        worth=round(support.labelled * (rate.gain or 1)),
        uses_verdicts=rate.gain is not None,
        verdicts=tally.items(unlabelled),
        unlabelled=round(tally.total(unlabelled)),
        assumes_random=bool(support.selection_unknown),
    )
