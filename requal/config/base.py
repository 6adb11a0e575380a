"""What all config sections share."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _as_text(value: object) -> object:
    # YAML types `1` and `true` before we see them, but they are compared with cells, which are text.
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]
Name = Annotated[Text, Field(min_length=1, max_length=200)]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    # The docstring under a field describes it in `requal schema`.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)
