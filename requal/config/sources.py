"""Where items and existing labels come from."""

from typing import Annotated, Literal

from pydantic import AliasChoices, BeforeValidator, Field

from requal.config.base import Name, Section, Text, Texts

Split = Literal["development", "qualification", "acceptance"]
LabelKind = Literal["human", "program", "model"]


def _blank_for_null(values: object) -> object:
    return ["" if value is None else value for value in (values if isinstance(values, list | tuple) else [values])]


RowFilter = dict[Text, Annotated[tuple[Text, ...], Field(min_length=1), BeforeValidator(_blank_for_null)]]


class ItemColumns(Section):
    """The source's column, or dotted path, for each field of an item."""

    id: Text = "id"
    """Default: a column named `id` or, if there is none, a hash of the item's content."""
    input: Text | None = None
    """Default: a column named `input`, if there is one."""
    output: Text | None = Field(default=None, validation_alias=AliasChoices("output", "output_a"))
    """Default: a column named `output`, or the last assistant turn of `messages`."""
    output_b: Text | None = None
    """The second answer of a pair."""
    context: Text | None = None
    reference: Text | None = None
    messages: Text | None = None
    """A chat transcript."""
    claims: Text | None = None
    """A list of claims, each a text or an object with `text` and optionally `id` and `material`."""
    system: Text | None = None
    system_b: Text | None = None
    """The system that gave the second answer of a pair."""
    epoch: Text | None = None
    cluster: Text | None = None
    """Rows that share a value are not independent. Default: rows with the same input."""
    time: Text | None = None
    case: Text | None = None
    """The case type (clear, boundary, adversarial, unknown), reported as a slice."""


class Source(Section):
    path: Text
    """A file or a glob, relative to requal.yaml. `${NAME}` is read from the environment."""
    name: Name | None = None
    """Part of each item's identity. Default: the path as written. Set it before you move the file."""
    columns: ItemColumns = ItemColumns()
    slices: Texts = ()
    where: RowFilter = {}
    """Keep only the rows that have this value, or one of these, in each named column."""
    items: Literal["traces", "spans", "rows"] | None = None
    """What an item is in an export of traces. Default: a trace, unless `columns` names the export's own fields."""
    scores: Texts = ()
    """Files or globs of scores that were exported apart from their traces."""
    sampled: Texts = ()
    """Columns of recorded verdicts from a judge that ran on a random sample. A blank there is not its error."""
    split: Split | None = None
    """Put every item in this split."""
    encoding: str = "utf-8"
    synthetic: bool = False
    values: dict[Text, Text] = {}
    """The team's own words for recorded verdicts and labels."""
    reference_separator: Text | None = None
    """What parts several acceptable references in one cell."""
    time_format: str | None = None
    """A strptime pattern, for times that could be read in two ways."""
    retain: bool = False
    """Keep counting items after they leave the file, as with logs that rotate."""

    @property
    def identity(self) -> str:
        return self.name or self.path


class LabelColumns(Section):
    id: Text = "id"
    label: Texts = ("label",)
    """One column, or one for each annotator."""
    annotator: Text | None = None
    criterion: Text | None = None
    system: Text | None = None
    epoch: Text | None = None
    claim: Text | None = None
    notes: Text | None = None


class LabelSource(Section):
    path: Text
    kind: LabelKind
    """Who made the labels. It is never assumed."""
    blind: bool = False
    """Whether they were made without seeing any verdict."""
    columns: LabelColumns = LabelColumns()
    where: RowFilter = {}
    """Keep only the rows that have this value, or one of these, in each named column."""
    criterion: Name | None = None
    """The criterion of every row, when there are several and no column says."""
    annotator: Name | None = None
    """Who made every row, when no column says. Default: the file's name."""
    source: Name | None = None
    """The source that the ids belong to, when they occur in several."""
    version: Text = ""
    """Change it to confirm that these labels were made on the items and rubric as they are now."""
    encoding: str = "utf-8"
    values: dict[Text, Text] = {}

    @property
    def identity(self) -> str:
        """What its labels are stored under. They count for as long as an entry has this identity."""
        scope = {"criterion": self.criterion, "annotator": self.annotator, "source": self.source}
        scope |= {f"where.{name}": ",".join(sorted(values)) for name, values in sorted(self.where.items())}
        return self.path + "".join(f" {key}={value}" for key, value in scope.items() if value)
