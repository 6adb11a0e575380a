"""Numbers and names as they appear in sentences."""

from collections.abc import Mapping


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share * 100:.1f}".removesuffix(".0") + "%"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def slice_name(part: Mapping[str, str]) -> str:
    return " & ".join(f"{name}={value}" for name, value in part.items()) or "all items"
