"""The lines that only some judges get on the terminal. The report and the JSON hold the rest."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from requal.records.audit import Audit, JudgeSummary
from requal.records.base import Measure
from requal.records.design_figures import BandCost, OfJudge
from requal.wording import counted, percent

Found = TypeVar("Found", bound=OfJudge)


def design_lines(audit: Audit, answer: JudgeSummary, *, outlooks: bool, details: bool) -> Iterator[str]:
    def own(records: Sequence[Found]) -> list[Found]:
        return [part for part in records if (part.judge, part.criterion) == (answer.judge, answer.criterion)]

    for ordinal in own(audit.ordinals):
        quadratic = _number(audit.result(answer.judge, answer.criterion).quadratic_kappa)
        alpha, spearman = _number(ordinal.alpha), _number(ordinal.spearman)
        measures = f"quadratic kappa {quadratic}, Krippendorff's alpha {alpha}, Spearman {spearman}"
        yield f"How closely its ratings follow the labels, where 1 is perfect: {measures}."
    for orders in own(audit.orders):
        yield f"It is right on {_count(orders.shown_ab)} as given, and {_count(orders.shown_ba)} with A and B swapped."
    for claims in own(audit.claims):
        rates = f"{percent(claims.false_pass.value)} of the false and fails {percent(claims.false_block.value)}"
        yield f"Of {counted(claims.labelled, 'claim')}, it passes {rates} of the true."
    for cited in own(audit.citations):
        if cited.invented.numerator:
            yield f"{_count(cited.invented)} of its citations are not in the item."
    for part in own(audit.calibrations) if details else ():
        some = f", on the {counted(part.items, 'item')} with one" if part.without else ""
        errors = f"Brier {_number(part.brier)}, ECE {part.ece:.3f} (0 is perfect)"
        yield f"Its {part.source}{some}: AUC {_number(part.auc)} (1 is perfect), {errors}."
        yield from (_band_line(band) for band in part.thresholds)
    for gap in own(audit.family_gaps):
        if (gap.gap.lower or 0) > 0:
            own_rate, other_rate = percent(gap.own.value), percent(gap.others.value)
            yield f"It errs on {own_rate} of its own family's answers, and on {other_rate} of the others'."
    for combined in own(audit.combinations):
        yield f"It leaves {_count(combined.review_queue)} items to a person."
        if saving := combined.saving:
            errors = f"{counted(saving.errors_added, 'error')} ({saving.false_passes_added:,} false passes)"
            saved = f"it saves {percent(saving.calls_saved.value)} of that judge's calls"
            yield f"Beside {saving.last_stage} alone, {saved}, adds {errors} and removes {saving.errors_removed:,}."
    for at in (at for outlook in own(audit.outlooks) if outlooks for at in outlook.projections):
        passes = f"{at.false_passes_per_1000:.1f} false passes in 1,000 (at most {at.false_passes_per_1000_upper:.1f})"
        yield f"At {percent(at.prevalence)} failures, expect {passes} and {percent(at.review_load)} for review."


def _band_line(band: BandCost) -> str:
    opening = "At high risk it" if band.risk == "high_risk" else "It"
    passes = f"passes from {band.pass_from:g}" if band.pass_from <= 1 else "passes nothing"
    cost = (
        ""
        if band.expected_cost is None
        else f": cost {band.expected_cost:.2f} an item, against {band.review_cost:g} for review"
    )
    return f"{opening} fails below {band.fail_below:g} and {passes}{cost}."


def _number(measure: Measure | None) -> str:
    return "n/a" if measure is None or measure.value is None else f"{measure.value:z.3f}"


def _count(measure: Measure) -> str:
    return f"{measure.numerator:,}/{measure.denominator:,}"
