"""requal.yaml as a whole."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from requal.config.base import Name, Section, Share, Text, Texts
from requal.config.judges import Judge
from requal.config.policy import PREVALENCES, Costs, Policy, Role
from requal.config.probes import Probes
from requal.config.sources import LabelSource, Source

PacketFormat = Literal["html", "xlsx", "csv", "label-studio"]


class Splits(Section):
    """Shares of the clusters. Those left out are 0, unless all are."""

    development: Share = 0
    qualification: Share = 0
    acceptance: Share = 0

    @model_validator(mode="after")
    def _sum_to_one(self) -> Self:
        total = self.development + self.qualification + self.acceptance
        if not math.isclose(total, 1):
            raise ValueError(f"the shares add up to {total:g}; make them add up to 1")
        return self


class Sampling(Section):
    role: Role = "monitoring"
    """The role that a sample is sized to prove."""
    size: int | None = Field(default=None, ge=1)
    """The number of items in the first sample, in place of sizing it for the role."""
    stratify_on: Name | None = None
    """The judge whose verdicts or scores spread the sample. Default: the first `column` judge."""
    annotators: Texts = Field(default=("labeller",), min_length=1)
    overlap: Share = 0.2
    """The share of items that two annotators both get."""
    formats: tuple[PacketFormat, ...] = ("html", "xlsx", "csv")


class Budget(Section):
    """The most that all runs together may spend in one day (UTC)."""

    calls: int | None = Field(default=None, ge=0)
    tokens: int | None = Field(default=None, ge=0)
    money: float | None = Field(default=None, ge=0)


class System(Section):
    family: Text | None = None


class Schedule(Section):
    """When `serve` starts the nightly run."""

    cron: str = "0 2 * * *"
    timezone: str = "UTC"


class Settings(Section):
    name: Name
    sources: tuple[Source, ...] = Field(min_length=1)
    labels: tuple[LabelSource, ...] = ()
    rubrics: Annotated[Texts, Field(min_length=1)]
    judges: tuple[Judge, ...] = ()
    remote: Text | None = None
    """A folder, or an S3, GCS or Azure URL, that keeps the store. Commands pull from it and push to it."""
    seed: int = 0
    splits: Splits = Field(default_factory=lambda: Splits(development=0.25, qualification=0.75))
    high_risk: dict[Text, Texts] = {}
    """The slice that is high risk, such as `{risk: high}`."""
    systems: dict[Text, System] = {}
    sampling: Sampling = Sampling()
    policy: Policy = Field(default_factory=Policy.default)
    costs: Costs = Costs()
    prevalences: tuple[Share, ...] = PREVALENCES
    """Failure rates at which to give the expected false passes and review load."""
    probes: Probes = Field(default_factory=Probes)
    budget: Budget = Budget()
    traffic_sample: int = Field(default=500, ge=0)
    """The most unlabelled items that each judge grades: in a run for the failure rate, and in a night of new ones."""
    schedule: Schedule = Schedule()
    notify: Texts = ()
    """Prefect notification blocks, such as `slack-webhook/evals`, for lost roles, near expiries and failures."""
