"""Links from a finding to the items behind it. Each is the fragment of the report's address, from its "#" on."""

from collections.abc import Mapping
from typing import Literal
from urllib.parse import quote, urlencode

from requal.wording import slice_name

KindFilter = Literal["false_pass", "false_block", "differs", "abstained", "error", "undecided"]
"""`undecided` is an abstention or an error. `differs` is another pick, or a rating on the same side of the mark."""


class Link(str):
    """Not a plain `str`, so that the page escapes it but never cuts it short."""

    __slots__ = ()


def disagreements(
    judge: str | None = None,
    criterion: str | None = None,
    kind: KindFilter | None = None,
    part: Mapping[str, str] | None = None,
) -> Link:
    """The list of disagreements, filtered. `part` is a result's slice, and what is left out is not filtered by."""
    return _link("disagreements", judge=judge, criterion=criterion, kind=kind, slice=slice_name(part) if part else None)


def probe(judge: str, criterion: str, name: str) -> Link:
    """One probe's finding, with its items before and after the change."""
    return _link("probes", judge=judge, criterion=criterion, probe=name)


def _link(section: str, **filters: str | None) -> Link:
    query = urlencode({name: value for name, value in filters.items() if value}, quote_via=quote)
    return Link(f"#{section}?{query}" if query else f"#{section}")
