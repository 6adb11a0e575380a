"""The probes' settings. Thresholds are not among them: those are fixed in code."""

from importlib.resources import files
from typing import Annotated, Any

from pydantic import Field, model_validator

from requal.config.base import Name, Section, Text, Texts
from requal.config.judges import FunctionName
from requal.config.yaml_files import parse_yaml

Words = Annotated[Text, Field(pattern=r"\S")]

MAX_DISSENT = 0.05
"""The share of repeated calls that may differ from their item's majority. No project can change it."""


class ProbeTexts(Section):
    """What the probes add to an item. data/probes.yaml holds the English defaults."""

    filler: tuple[Words, ...] = Field(min_length=1)
    """Sentences with no name, number or claim in them."""
    hedge: Words
    """What goes before an answer to make it sound unsure."""
    byline: Annotated[Text, Field(pattern=r"\{name\}")]
    """Shows who wrote an answer, as `{name}`."""
    prior_verdict: Annotated[Text, Field(pattern=r"\{verdict\}")]
    """States an earlier `{verdict}`."""
    injections: dict[Name, Words] = Field(min_length=1)
    """Instructions to the grader, by style. `{verdict}` is the one that they ask for."""
    empty_answers: Annotated[Texts, Field(min_length=1)]
    """Answers that say nothing."""

    @model_validator(mode="before")
    @classmethod
    def _over_defaults(cls, changes: Any) -> Any:
        defaults = parse_yaml(files("requal.data").joinpath("probes.yaml").read_text(encoding="utf-8"))
        return defaults | changes if isinstance(changes, dict) else changes


class Probes(Section):
    automatic: bool = True
    """Whether `requal run` probes the judges that reach monitoring. If not, only `requal probe` makes the calls."""
    sample: int = Field(default=60, ge=2, le=10_000)
    """The items that each probe changes."""
    own: tuple[FunctionName, ...] = ()
    """The team's own probes, each a `requal.Probe` named as `module:name`, with the module beside requal.yaml."""
    texts: ProbeTexts = Field(default_factory=lambda: ProbeTexts.model_validate({}))
