"""Numbers and names as they appear in sentences."""

import re
import shlex
from collections.abc import Collection, Mapping

_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Text for a terminal, with a space for each code that it would obey. Line breaks stay."""
    return _CONTROL_CODES.sub(" ", str(text))


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share * 100:z.1f}".removesuffix(".0") + "%"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def command_line(verb: str, *flags: str, **options: str) -> str:
    """A command in double quotes, ready to be pasted into a shell."""
    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    return f'"requal {verb} {shlex.join([*words, *flags])}"'


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_clause(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:].removesuffix(".")


def slice_name(part: Mapping[str, str], withheld: Collection[str] = ()) -> str:
    """`withheld` are the columns whose values must stay out of the sentence."""
    pairs = (f"{name}={'(withheld)' if name in withheld else value}" for name, value in part.items())
    return " & ".join(pairs) or "all items"
