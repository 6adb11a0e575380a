"""The audit of the labellers themselves."""

import numpy as np

from requal.measures.evidence import Evidence
from requal.measures.rates import agreement, kappa_measure, quadratic_kappa
from requal.records.base import Measure
from requal.records.figures import LabellerPair, Labellers
from requal.stats.agreement import krippendorff_alpha, nominal_distances
from requal.stats.association import cramers_v
from requal.stats.tally import Tally

LISTED_PAIRS = 30
CONFOUNDED_FROM = 0.3
"""Cramér's V from which labellers count as confounded with systems, if chance is also ruled out."""


def audit_labellers(evidence: Evidence, criterion: str) -> Labellers | None:
    """None unless two or more annotators labelled the criterion."""
    db = evidence.db
    if not db.first("measures/has_second_labeller")["has_second_labeller"]:  # It is far quicker than the workloads.
        return None
    workloads = db.rows("measures/labeller_workloads", criterion=criterion)
    names = sorted({row["annotator"] for row in workloads})
    if len(names) < 2:
        return None
    systems = list(dict.fromkeys(row["system"] for row in workloads))
    table = np.zeros((len(names), len(systems)))
    row_of = {name: i for i, name in enumerate(names)}
    for row in workloads:
        table[row_of[row["annotator"]], systems.index(row["system"])] = row["n_labels"]
    association, by_chance = cramers_v(table) if len(systems) > 1 else (None, 1.0)

    db.build("measures/labeller_answers", criterion=criterion)
    agreements = {row["judge"]: row["agreement"] for row in db.rows("measures/labeller_agreement")}
    return Labellers(
        criterion=criterion,
        annotators=dict(zip(names, table.sum(axis=1).astype(int).tolist(), strict=True)),
        alpha=_alpha(evidence, criterion, with_unknowns=False),
        alpha_with_unknowns=_alpha(evidence, criterion, with_unknowns=True),
        agreement=agreements.pop(None, None),
        judge_agreement=agreements,
        pairs=[_pair(evidence, criterion, **pair) for pair in db.rows("measures/labeller_pairs", most=LISTED_PAIRS)],
        system_association=association,
        confounded=association is not None and association >= CONFOUNDED_FROM and by_chance < 0.01,
    )


def _alpha(evidence: Evidence, criterion: str, *, with_unknowns: bool) -> Measure:
    scale = evidence.scales[criterion]
    levels = len(scale.decisions) + with_unknowns
    rows = evidence.db.arrays("measures/coincidences", levels=levels)
    if not len(rows["unit"]):
        return Measure(reason="no item has two labels")
    # An item puts as much weight into the table as it has answers.
    tally = Tally.of(rows, max_weight=float(rows["weight"].sum() / rows["count"].sum()))
    alpha = krippendorff_alpha(tally, levels, ordinal=scale.design == "ordinal" and not with_unknowns)
    return Measure.of(alpha, round(float(rows["count"].sum())), "every label is the same")


def _pair(evidence: Evidence, criterion: str, first: str, second: str) -> LabellerPair:
    scale = evidence.scales[criterion]
    levels = len(scale.decisions)
    tally = Tally.of(evidence.db.arrays("measures/labeller_pair_tally", first=first, second=second), max_weight=1)
    return LabellerPair(
        first=first,
        second=second,
        agreement=agreement(tally, levels),
        kappa=kappa_measure(tally, nominal_distances(levels)),
        agreement_with_unknowns=agreement(tally, levels + 1),
        quadratic_kappa=quadratic_kappa(tally, scale) if scale.design == "ordinal" else None,
    )
