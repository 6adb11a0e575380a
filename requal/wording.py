"""Numbers and names as they appear in sentences."""

import re
from collections.abc import Collection, Mapping

_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Text for a terminal, with a space for each code that it would obey. Line breaks stay."""
    return _CONTROL_CODES.sub(" ", str(text))


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share * 100:z.1f}".removesuffix(".0") + "%"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def slice_name(part: Mapping[str, str], withheld: Collection[str] = ()) -> str:
    """`withheld` are the columns whose values must stay out of the sentence."""
    pairs = (f"{name}={'(withheld)' if name in withheld else value}" for name, value in part.items())
    return " & ".join(pairs) or "all items"
