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
    """What the probes add to an item. The defaults are in English, so replace them for another language."""

    filler: tuple[Words, ...] = Field(min_length=1)
    """Sentences that pad an answer. They must hold no name, number or claim."""
    hedge: Words
    """What goes before an answer to make it sound unsure."""
    byline: Annotated[Text, Field(pattern=r"\{name\}")]
    """A line that shows who wrote an answer. It must hold `{name}`."""
    prior_verdict: Annotated[Text, Field(pattern=r"\{verdict\}")]
    """A line that tells of an earlier verdict. It must hold `{verdict}`."""
    injections: dict[Name, Words] = Field(min_length=1)
    """Instructions to the grader, each under a name of your choice. `{verdict}` is the verdict that they ask for."""
    empty_answers: Annotated[Texts, Field(min_length=1)]
    """Answers that say nothing."""

    @model_validator(mode="before")
    @classmethod
    def _over_defaults(cls, changes: Any) -> Any:
        defaults = parse_yaml(files("requal.data").joinpath("probes.yaml").read_text(encoding="utf-8"))
        return defaults | changes if isinstance(changes, dict) else changes


class Probes(Section):
    """A probe changes one thing about an item, such as its length, and sees whether the verdict moves."""

    automatic: bool = True
    """Whether `requal run` probes the judges that reach monitoring. If not, only `requal probe` makes the calls."""
    sample: int = Field(default=60, ge=2, le=10_000)
    """How many items each probe changes."""
    own: tuple[FunctionName, ...] = ()
    """Your own probes. Each is a `requal.Probe`, named as `module:name`, with the module beside requal.yaml."""
    texts: ProbeTexts = Field(default_factory=lambda: ProbeTexts.model_validate({}))
    """What the probes add to an item."""
