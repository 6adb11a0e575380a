"""What can be shown of an item. Nothing else about it ever reaches a labeller or a judge."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

_BLANKS: dict[str, dict[str, Any]] = {
    "input": {"input": ""},
    "output": {"output": "", "output_b": None},
    "context": {"context": None},
    "reference": {"references": ()},
    "messages": {"messages": ()},
    "claims": {"claims": ()},
}


@dataclass(frozen=True, slots=True)
class Claim:
    id: str
    text: str
    material: bool = True


@dataclass(frozen=True, slots=True)
class Content:
    """`output_b` is set for a pair, whose first answer is `output`.

    Each of `messages` has `role` and `content`, and may have `tool_calls` (`name`, `arguments`) or `name`.
    """

    input: str = ""
    output: str = ""
    output_b: str | None = None
    context: str | None = None
    references: tuple[str, ...] = ()
    messages: tuple[Mapping[str, Any], ...] = ()
    claims: tuple[Claim, ...] = ()

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Content":
        """From a row of the items table."""
        return cls(
            row["input"] or "",
            row["output"] or "",
            row["output_b"],
            row["context"],
            tuple(row["reference"] or ()),
            tuple(json.loads(row["messages"])) if row["messages"] else (),
            tuple(Claim(**claim) for claim in json.loads(row["claims"])) if row["claims"] else (),
        )

    def only(self, fields: Collection[str]) -> "Content":
        """Without the fields that a criterion does not allow."""
        hidden = _BLANKS.keys() - fields
        return replace(self, **{key: v for name in hidden for key, v in _BLANKS[name].items()}) if hidden else self
