"""The result of `compare` or of a run: what the JSON holds and the report shows."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, cast

from pydantic import Field

from requal.config.policy import Role
from requal.records.authority import Authority
from requal.records.base import Calls, Record
from requal.records.decisions import ProbeResult, Result
from requal.records.figures import Findings, Slice
from requal.records.grants import Revocation, Scope, Standing
from requal.records.labels import DoubtfulItem
from requal.records.monitoring import Alert, Bridge, CheckResult, PrivateDetail, Trend
from requal.records.text_slices import numbered, text_columns, value_numbers
from requal.version import VERSION

if TYPE_CHECKING:
    import pandas as pd

TableName = Literal["judges", "metrics", "decisions", "probes", "rankings", "disagreements"]
REPORT = "reports/report.html"
"""From the project's folder."""


class Remark(Record):
    """One finding about a judge. Neither sentence quotes an item."""

    topic: str
    """The name of the requirement that it is about, or another word for its kind."""
    text: str
    remedy: str | None = None
    link: str | None = None
    """Where the report shows its items: the end of the page's address, from its "#" on."""
    leading: bool = False
    """Whether it is among the few that the first screen shows."""


class JudgeSummary(Record):
    """One judge on one criterion, in plain words."""

    judge: str
    criterion: str
    role: str
    """The highest that its figures support."""
    usable_for: Role | None = None
    """The highest that the gate allows. None in a comparison, which grants nothing."""
    headline: str
    details: list[str]
    """Each remark with its remedy."""
    remarks: list[Remark] = []

    @property
    def fit_for(self) -> Role:
        """The role for which it may be recommended."""
        return self.usable_for or cast(Role, self.role)

    @property
    def is_stopped(self) -> bool:
        """Whether a role of its was revoked, suspended or has lapsed."""
        return any(remark.topic == "stopped" for remark in self.remarks)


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
    background: list[str] = []
    """Those of the notes that most audits have, and that a run's terminal output leaves to --details."""
    next_steps: list[str] = []
    """What to do next, in words. The most useful step comes first."""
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

    @property
    def criteria(self) -> list[str]:
        return list(dict.fromkeys(result.criterion for result in self.results))

    @property
    def best(self) -> dict[str, JudgeSummary]:
        """The first answer on each criterion that has labels."""
        first: dict[str, JudgeSummary] = {}
        for answer in self.answers:
            first.setdefault(answer.criterion, answer)
        return first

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
        from requal.report.summary import use_heading, use_of

        uses = (f"{a.judge} on {a.criterion}: {use_heading(self).lower()} {use_of(a)}." for a in self.answers)
        return "\n".join([*self.headline, *uses])


class Unsealing(Record):
    """A person's choice to see the sealed items that had labels then."""

    by: str
    reason: str
    time: str
    items: int


class RunSteps(Record):
    """The part of the next steps that does not depend on the gate, kept so that a later report can add the rest."""

    urgent: list[str] = []
    later: list[str] = []
    awaits_labels: bool = False
    """Whether one of them already says how to bring more labels."""
    has_development_labels: bool = True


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
    as_of: str | None = None
    """When the gate was asked for `authority`, `grants` and `revocations`. `requal report` asks it again."""
    authority: list[Authority] = []
    """What the gate allows each judge over all items, and on each slice that stands otherwise."""
    revocations: list[Revocation] = []
    """Who took a role from a judge, when and why."""
    gate_error: str | None = None
    """Why the gate could not answer, and so allows nothing."""
    run_steps: RunSteps | None = None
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
        scopes: list[Scope] = [*self.grants, *self.revocations]
        return [*super().slices, *(scope.slice for scope in scopes), *(row.slice for row in self.authority)]

    def authority_of(self, answer: JudgeSummary) -> Authority:
        """The gate's word on it over all items. A judge that is usable or stopped has one."""
        return next(row for row in self.authority if (row.judge, row.criterion) == (answer.judge, answer.criterion))

    def withholding(self, numbers: Mapping[tuple[str, str], int]) -> Self:
        scopes = {name: numbered(getattr(self, name), numbers) for name in ("grants", "authority", "revocations")}
        return super().withholding(numbers).model_copy(update=scopes)

    def redacted(self) -> Self:
        # The steps of an audit that was stored without this field can quote a provider.
        steps: dict[str, Any] = (
            {} if "private_details" in self.model_fields_set else {"next_steps": [], "run_steps": None}
        )
        return super().redacted().model_copy(update={"private_details": [], "doubtful": [], "report": REPORT, **steps})
