"""Which examples to show a judge, and how many votes to take."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, zip_longest

import numpy as np

from requal.config.judges import MAX_EXAMPLES
from requal.tuning.cases import Cases
from requal.tuning.entries import Entry
from requal.tuning.objective import Objective

EXAMPLE_SETS = ((2, 2), (0, 4), (6, 2))
"""How many examples to take from the items that the judge missed, and from those that it had right."""
LONG = 2000
"""In characters. Shorter examples are preferred, as every call pays for them."""


def example_changes(objective: Objective, cases: Cases, base: Entry, ambiguous: Collection[str]) -> Iterator[Entry]:
    paid = objective.paid(cases, cases.answers[objective.present])
    offered = []
    order = [row for row in np.lexsort((-paid, cases.length > LONG)) if cases.name[row] not in ambiguous]
    for from_missed, from_right in EXAMPLE_SETS:
        chosen = _spread(cases, [row for row in order if paid[row]], [], from_missed)
        chosen = _spread(cases, [row for row in order if not paid[row]], chosen, from_right)
        by_label = ([row for row in chosen if cases.label[row] == label] for label in np.unique(cases.label))
        names = [cases.name[row] for row in chain(*zip_longest(*by_label)) if row is not None]
        if names and names not in offered:
            offered.append(names)
            yield {"examples": [*(base.get("examples") or ()), *names][-MAX_EXAMPLES:]}


def vote_changes(cases: Cases, votes: int) -> list[Entry]:
    """Two ballots on a pair see it in both orders, and leave it to a person if they differ."""
    return [{"votes": more} for more in ((2, 3) if cases.scale.design == "pairwise" else (3, 5)) if more > votes]


def _spread(cases: Cases, rows: list[int], chosen: list[int], more: int) -> list[int]:
    """Adds rows of new clusters, each time the first with the label that is least often among those chosen."""
    chosen = list(chosen)
    for _ in range(more):
        clusters, labels = set(cases.cluster[chosen]), Counter(cases.label[chosen])
        if free := [
            (labels[cases.label[row]], i, row) for i, row in enumerate(rows) if cases.cluster[row] not in clusters
        ]:
            chosen.append(min(free)[-1])
    return chosen
