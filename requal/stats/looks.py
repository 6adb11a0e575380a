"""The level at which each of a series of looks at growing evidence is taken."""

TOTAL_ALPHA = 0.05


def alpha_of(look: int) -> float:
    """All looks together spend no more than TOTAL_ALPHA."""
    return float(TOTAL_ALPHA / 2 ** max(look, 1))
