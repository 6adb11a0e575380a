"""The level at which each of a series of looks at growing evidence is taken."""

TOTAL_ALPHA = 0.05
FREE_TRIES = 5


def alpha_of(look: int, tries: int = 1) -> float:
    """All looks together spend no more than TOTAL_ALPHA. Past FREE_TRIES judge versions, they share what those had."""
    return float(TOTAL_ALPHA / 2 ** max(look, 1) * min(1, FREE_TRIES / tries))
