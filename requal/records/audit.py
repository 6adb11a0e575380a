"""The result of `compare` or of a run: what the JSON holds and the report shows."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field

from requal.records.base import Calls, Record
from requal.records.decisions import ProbeResult, Result
from requal.records.figures import Findings, Slice
from requal.records.grants import Standing
from requal.records.labels import DoubtfulItem
from requal.records.monitoring import Alert, Bridge, CheckResult, PrivateDetail, Trend
from requal.records.text_slices import numbered, text_columns, value_numbers
from requal.version import VERSION

if TYPE_CHECKING:
    import pandas as pd

TableName = Literal["judges", "metrics", "decisions", "probes", "rankings", "disagreements"]
REPORT = "reports/report.html"
"""From the project's folder."""


class JudgeSummary(Record):
    """One judge on one criterion, in plain words."""

    judge: str
    criterion: str
    role: str
    headline: str
    details: list[str]


class Caution(Record):
    """A finding about how a judge is set up."""

    judge: str
    kind: Literal["runs_warm", "same_family"]
    reason: str


class Audit(Findings):
    """The result of `compare` or of a run. In a notebook it shows as a table of judges and roles."""

    schema_version: Literal[1] = Field(default=1, serialization_alias="schema", validation_alias="schema")
    name: str
    """The name of the project, or of the table."""
    headline: list[str] = []
    """The result, in a few sentences."""
    answers: list[JudgeSummary] = []
    """What each judge is good for, in words. The best judge comes first."""
    notes: list[str] = []
    """What the reader must know to trust the figures."""
    results: list[Result] = []
    """The figures and decisions of each judge on each criterion and slice."""
    probes: list[ProbeResult] = []
    """The outcome of each test for bias."""
    cautions: list[Caution] = []
    policy: dict[str, Any] = {}
    policy_hash: str = ""
    files: list[str] = []
    """The names of the files of items and labels."""
    requal: str = VERSION
    public: bool = False
    """Whether all that could hold an item's text was dropped."""
    pass_mark_assumed: bool = False
    """Whether `compare` chose the pass mark of the ratings, as none was given."""
    text_slices: list[str] = []
    """The slice columns whose values are items' ids or texts. A public audit numbers those values."""

    @property
    def slices(self) -> list[Slice]:
        """Every slice that it names."""
        return [result.slice for result in self.results]

    def result(self, judge: str, criterion: str | None = None, slice: dict[str, str] | None = None) -> Result:
        """One judge's figures, pooled unless a slice is given."""
        for result in self.results:
            if result.judge == judge and criterion in (None, result.criterion) and result.slice == (slice or {}):
                return result
        raise KeyError((judge, criterion, slice))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return self.model_dump(mode="json")

    def redacted(self) -> Self:
        """A copy that may be published. Lists of items go whole, since an id can be an item's text too."""
        probes = [probe.model_copy(update={"examples": []}) for probe in self.probes]
        errors = [error.model_copy(update={"example": None}) for error in self.common_errors]
        texts = text_columns(self.slices, self.text_slices)
        private = {"disagreements": [], "probes": probes, "common_errors": errors}
        copy = self.model_copy(update={"public": True, "text_slices": texts, **private})
        return copy.withholding(value_numbers(self.slices, texts))

    def withholding(self, numbers: Mapping[tuple[str, str], int]) -> Self:
        """A copy in which these values of slice columns go by their numbers."""
        return self.model_copy(update={"results": numbered(self.results, numbers)}) if numbers else self

    # What follows imports on first use: most audits are never drawn or put in a DataFrame.

    def table(self, name: TableName = "judges") -> "pd.DataFrame":
        """The judges, metrics, decisions, probes, rankings or disagreements, as a DataFrame."""
        from requal.report.tables import audit_table

        frame: pd.DataFrame = audit_table(self, name).to_pandas()
        return frame

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the report, as one file."""
        from requal.report.page import write_page

        return write_page(self, Path(path))

    def to_markdown(self) -> str:
        """The summary, for a pull request."""
        from requal.report.markdown import markdown

        return markdown(self)

    def _repr_html_(self) -> str:
        from requal.report.page import fragment

        return fragment(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.name}: {' '.join(self.headline)}>"

    def __str__(self) -> str:
        return "\n".join([*self.headline, *(f"{a.judge} on {a.criterion} {a.headline}." for a in self.answers)])


class Unsealing(Record):
    """A person's choice to see the sealed items that had labels then."""

    by: str
    reason: str
    time: str
    items: int


class RunAudit(Audit):
    """The result of a run. It has all that an `Audit` has."""

    run: str
    """The run's id."""
    status: Literal["complete", "awaiting_labels", "incomplete"]
    """`complete`, `awaiting_labels`, or `incomplete` after an outage or a spent budget."""
    time: str
    calls: Calls
    """How many calls to judges were `made`, and how many were `cached`."""
    report: str
    """The path of the report."""
    synthetic: bool = False
    next_steps: list[str] = []
    """What to do next, in words."""
    private_details: list[PrivateDetail] = []
    doubtful: list[DoubtfulItem] = []
    """The items to settle, but for the sealed ones. `requal labels adjudicate` lists all."""
    steps: dict[str, Literal["ran", "unchanged"]] = {}
    """Which steps had work to do."""
    grants: list[Standing] = []
    """The roles that the judges hold. Each also stands for the roles below it, down to the next that is listed."""
    checks: list[CheckResult] = []
    alerts: list[Alert] = []
    bridges: list[Bridge] = []
    trends: list[Trend] = []
    sealed: int = 0
    """The labelled items that every figure counts and no list shows."""
    unsealings: list[Unsealing] = []

    @property
    def slices(self) -> list[Slice]:
        return [*super().slices, *(grant.slice for grant in self.grants)]

    def withholding(self, numbers: Mapping[tuple[str, str], int]) -> Self:
        return super().withholding(numbers).model_copy(update={"grants": numbered(self.grants, numbers)})

    def redacted(self) -> Self:
        # The steps of an audit that was stored without this field can quote a provider.
        steps = self.next_steps if "private_details" in self.model_fields_set else []
        return (
            super()
            .redacted()
            .model_copy(update={"next_steps": steps, "private_details": [], "doubtful": [], "report": REPORT})
        )
