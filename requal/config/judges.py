"""The judges of a project, by type."""

from typing import Annotated, Literal

from pydantic import Field

from requal.config.base import Name, Section, Text, Texts


class BaseJudge(Section):
    name: Name
    criteria: Texts | None = None
    """The criteria that it grades. Default: all."""
    family: Text | None = None
    """The model family behind it, to detect a judge that grades its own kin."""
    values: dict[Text, Text] = {}
    """The judge's own words for the labels."""
    version: Text = ""
    """Change it when the judge changes in a way that requal cannot see."""


class ColumnJudge(BaseJudge):
    """Verdicts recorded in the source."""

    type: Literal["column"]
    column: Text | dict[Name, Text]
    """The column of verdicts, or one for each criterion."""
    score: Text | None = None
    """A column with the probability of a pass."""
    rationale: Text | None = None
    order: Text | None = None
    """For pairs: a column that says AB or BA. Verdicts are then slots as shown."""
    swapped: Text | None = None
    """For pairs: a column with the slot picked when the same pair was shown in the other order."""
    repeats: Texts = ()
    """Columns with further verdicts on the same items."""


class PythonJudge(BaseJudge):
    """A function that takes a packet and returns a label or a Verdict."""

    type: Literal["python"]
    function: str = Field(pattern=r"^[\w.]+:\w+$")
    """`module:function`, with the module beside requal.yaml."""


Judge = Annotated[ColumnJudge | PythonJudge, Field(discriminator="type")]
