"""How many more labels would settle a requirement, if its estimate stayed where it is."""

import math
from bisect import bisect_left
from collections.abc import Callable

MAX_GROWTH = 1000
"""Past this many times the labels, a requirement is called too close to settle."""
GROWTHS = [1.02**step for step in range(int(math.log(MAX_GROWTH, 1.02)) + 1)]


def growth_until(settled: Callable[[float], bool]) -> float | None:
    """The least factor by which the labels must grow, to within 2%."""
    first = bisect_left(GROWTHS, True, key=settled)
    return GROWTHS[first] if first < len(GROWTHS) else None


def extra_labels(labelled: int, factor: float | None) -> int | None:
    return None if factor is None else max(1, math.ceil((factor - 1) * labelled))
