"""The result of `compare` or of a run: what the JSON holds and the report shows."""

from typing import Any, Literal

from pydantic import Field

from requal.authority.decisions import ProbeResult, Result
from requal.authority.grants import Standing
from requal.measures.figures import Findings, Record
from requal.upkeep.findings import Bridge, CheckResult, Trend


class Answer(Record):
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
    schema_version: Literal[1] = Field(default=1, serialization_alias="schema", validation_alias="schema")
    name: str
    """The project's, or the table's."""
    headline: list[str] = []
    answers: list[Answer] = []
    """The best judge first."""
    notes: list[str] = []
    """What the reader must know to trust the figures."""
    results: list[Result] = []
    probes: list[ProbeResult] = []
    cautions: list[Caution] = []
    policy: dict[str, Any] = {}
    policy_hash: str = ""

    def result(self, judge: str, criterion: str | None = None, slice: dict[str, str] | None = None) -> Result:
        """One judge's figures, pooled unless a slice is given."""
        for result in self.results:
            if result.judge == judge and criterion in (None, result.criterion) and result.slice == (slice or {}):
                return result
        raise KeyError((judge, criterion, slice))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return self.model_dump(mode="json")


class Calls(Record):
    made: int = 0
    cached: int = 0


class RunAudit(Audit):
    run: str
    status: Literal["complete", "awaiting_labels", "incomplete"]
    time: str
    calls: Calls
    report: str
    synthetic: bool = False
    next_steps: list[str] = []
    steps: dict[str, Literal["ran", "unchanged"]] = {}
    """Which steps had work to do."""
    grants: list[Standing] = []
    """One also stands for the roles below it, down to the next that is listed."""
    checks: list[CheckResult] = []
    bridges: list[Bridge] = []
    trends: list[Trend] = []
