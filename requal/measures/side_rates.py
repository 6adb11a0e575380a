"""The headline rate again, on other sets of items than the labelled ones that stand.

For pairs, which have no false passes, it is the share on which the judge and the label differ.
"""

from collections.abc import Mapping
from dataclasses import replace

from requal.measures.evidence import Evidence, Subject
from requal.measures.rates import error_share
from requal.records.base import Measure
from requal.records.figures import Support
from requal.store.queries import query


def side_rates(evidence: Evidence, subject: Subject, supports: Mapping[int, Support]) -> dict[int, dict[str, Measure]]:
    """By slice, the fields of `Figures` that apply, each named as its query is."""
    scale, db = evidence.scales[subject.criterion], evidence.focus(subject)
    rates: dict[int, dict[str, Measure]] = {slice_id: {} for slice_id in supports}

    def add(path: str, slices: Mapping[int, Support], **params: object) -> None:
        name = query(path).name
        db.fill("tallied", path, **params)
        for slice_id, tally in evidence.tallies(slices).items():
            heaviest = float((tally.weight / tally.count).max(initial=tally.max_weight))
            rates[slice_id][name] = error_share(replace(tally, max_weight=heaviest), scale)

    if doubtful := {slice_id: support for slice_id, support in supports.items() if support.doubtful}:
        evidence.focus_doubts(subject)
        add("measures/stressed", doubtful)
    if excluded := {slice_id: support for slice_id, support in supports.items() if support.excluded}:
        evidence.focus_doubts(subject)
        add("measures/with_excluded", excluded)
    if subject.picked_by:
        weight, judge = subject.picked_by
        add("measures/reweighted", supports, pass_weight=weight, picked_by=judge, criterion=subject.criterion)
    if subject.has_former:
        evidence.focus_doubts(subject)
        add("measures/with_former", supports, **subject.scope, pairwise=scale.design == "pairwise")
    if evidence.has_copies:
        add("measures/copies_once", supports)
    if subject.is_mended:
        add("measures/never_shown", supports, **subject.scope)
    if scale.design == "pairwise" and evidence.has_repeats:
        add("measures/other_order", supports, **subject.scope)
        for own in rates.values():
            if not own["other_order"].denominator:  # No pair of this slice was shown both ways.
                del own["other_order"]
    return rates
