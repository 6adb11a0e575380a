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
    """The source's column for each field of an item. In nested JSON, give a path such as `request.question`."""

    id: Text = "id"
    """The item's id. Default: a column named `id` or, if there is none, a hash of the item's content."""
    input: Text | None = None
    """What the system was asked. Default: a column named `input`, if there is one."""
    output: Text | None = Field(default=None, validation_alias=AliasChoices("output", "output_a"))
    """What it answered.

    Default: a column named `output`, or the last assistant turn of `messages`. For a pair it is the first answer, and
    may be written `output_a`.
    """
    output_b: Text | None = None
    """The second answer of a pair."""
    context: Text | None = None
    """What the answer should rest on, such as retrieved documents."""
    reference: Text | None = None
    """A correct answer, or a JSON list of acceptable ones."""
    messages: Text | None = None
    """A chat transcript. Its last question and answer stand in for a missing `input` and `output`."""
    claims: Text | None = None
    """The answer's claims, to be graded one by one: a claim on each line, or a JSON list.

    An entry of the list is a text, or an object with `text` and optionally `id` and `material`.
    """
    system: Text | None = None
    """The model or version of your product that answered. It is a slice, and is what gets ranked."""
    system_b: Text | None = None
    """The system that gave the second answer of a pair."""
    epoch: Text | None = None
    """Tells apart repeated attempts of one system at one id."""
    cluster: Text | None = None
    """Groups the rows that are not independent, such as turns of one conversation. Default: the input."""
    time: Text | None = None
    """When the output was made."""
    case: Text | None = None
    """The kind of case (`clear`, `boundary`, `adversarial` or `unknown`), which is reported as a slice."""


class Source(Section):
    """A file of your product's outputs, or an export of its traces."""

    path: Text
    """A file or a glob."""
    name: Name | None = None
    """Part of each item's identity.

    Default: the path as written. Before you move the file, set this to the old path, so that the items keep their
    labels.
    """
    columns: ItemColumns = ItemColumns()
    """The column that holds each field of an item."""
    slices: Texts = ()
    """Columns, such as a language, for each of whose values the judges are also measured apart.

    They are taken alone and in twos. A column may have 200 values, and a project 2,000 slices.
    """
    where: RowFilter = {}
    """Keeps only the rows with this value, or one of a list, in each named column: `{environment: production}`."""
    items: Literal["traces", "spans", "rows"] | None = None
    """What an item is in an export of traces. Default: a trace, unless `columns` names the export's own fields."""
    scores: Texts = ()
    """Files or globs of scores that were exported apart from their traces."""
    sampled: Texts = ()
    """Columns of recorded verdicts from a judge that ran on a random sample. A blank there is not its error."""
    split: Split | None = None
    """Puts every item of this source in one split. Default: they are divided by `splits`."""
    encoding: str = "utf-8"
    """The file's text encoding."""
    synthetic: bool = False
    """Marks made-up data. `gate` and `score` then refuse the grants without `--allow-synthetic`."""
    values: dict[Text, Text] = {}
    """What your own words for recorded verdicts and labels mean, as in `{ok: pass}`."""
    reference_separator: Text | None = None
    """The text between several acceptable references in one cell. A JSON list needs none."""
    time_format: str | None = None
    """A strptime pattern, such as `%d/%m/%Y`, for times that could be read in two ways."""
    retain: bool = False
    """Keeps counting items after they leave the file, as is needed with logs that rotate."""

    @property
    def identity(self) -> str:
        return self.name or self.path


class LabelColumns(Section):
    """The label file's column for each field of a label."""

    id: Text = "id"
    """The id of the item that was labelled."""
    label: Texts = ("label",)
    """The label. If each annotator has a column, list them all."""
    annotator: Text | None = None
    """Who gave the label."""
    criterion: Text | None = None
    """The id of the criterion that the label answers."""
    system: Text | None = None
    """The item's system, where several systems share an id."""
    epoch: Text | None = None
    """The item's epoch, where one id was attempted several times."""
    claim: Text | None = None
    """The id of the claim, for a criterion that is graded claim by claim."""
    notes: Text | None = None
    """The labeller's remarks."""


class LabelSource(Section):
    """A file of labels that you already have."""

    path: Text
    """A file or a glob. It may be the source itself."""
    kind: LabelKind
    """Who made the labels. A model's labels can support the role `diagnostic` at most."""
    blind: bool = False
    """Whether they were made without seeing any verdict. The role `release_blocking` needs such labels."""
    columns: LabelColumns = LabelColumns()
    """The column that holds each field of a label."""
    where: RowFilter = {}
    """Keeps only the rows with this value, or one of a list, in each named column."""
    criterion: Name | None = None
    """The criterion of every row, when there are several and no column says."""
    annotator: Name | None = None
    """Who made every row, when no column says. Default: the file's name."""
    source: Name | None = None
    """The source that the ids belong to, when they occur in several."""
    version: Text = ""
    """Change it to confirm that these labels were made on the items and rubric as they are now."""
    encoding: str = "utf-8"
    """The file's text encoding."""
    values: dict[Text, Text] = {}
    """What your own words for labels mean, as in `{ok: pass}`."""

    @property
    def identity(self) -> str:
        """What its labels are stored under. They count for as long as an entry has this identity."""
        scope = {"criterion": self.criterion, "annotator": self.annotator, "source": self.source}
        scope |= {f"where.{name}": ",".join(sorted(values)) for name, values in sorted(self.where.items())}
        return self.path + "".join(f" {key}={value}" for key, value in scope.items() if value)
