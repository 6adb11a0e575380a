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
    """How the items are divided. The shares add up to 1, and a split that you leave out gets none.

    An item keeps the split that it was first given, so a change moves only new clusters.
    """

    development: Share = 0
    """The share for improving judges. It never counts toward a grant."""
    qualification: Share = 0
    """The share on which judges are measured and granted roles."""
    acceptance: Share = 0
    """The share that is kept back to test the product, with `requal score --acceptance`."""

    @model_validator(mode="after")
    def _sum_to_one(self) -> Self:
        total = self.development + self.qualification + self.acceptance
        if not math.isclose(total, 1):
            raise ValueError(f"the shares add up to {total:g}; make them add up to 1")
        return self


class Sampling(Section):
    """The defaults of `requal sample`, and of the sample that a first run draws."""

    role: Role = "monitoring"
    """The role that a sample is sized to prove."""
    size: int | None = Field(default=None, ge=1)
    """The number of items in the first sample. Default: 60, or up to 100 where failures are rare."""
    stratify_on: Name | None = None
    """The judge whose verdicts or scores the sample is spread evenly over.

    Default: the first `column` judge. Naming a judge that must be called makes it grade the whole split.
    """
    annotators: Texts = Field(default=("labeller",), min_length=1)
    """The names of the people who label. Each gets a packet."""
    overlap: Share = 0.2
    """The share of items that two annotators both get, so that their agreement can be measured."""
    formats: tuple[PacketFormat, ...] = ("html", "xlsx", "csv")
    """The forms in which each packet is written."""


class Budget(Section):
    """The most that all runs together may spend in one day (UTC)."""

    calls: int | None = Field(default=None, ge=0)
    """The most calls to judges. Default: no limit."""
    tokens: int | None = Field(default=None, ge=0)
    """The most tokens, input and output together. Default: no limit."""
    money: float | None = Field(default=None, ge=0)
    """The most money, in the currency of the judges' `price`, which they then need. Default: no limit."""


class System(Section):
    """What is known of a system whose outputs are graded."""

    family: Text | None = None
    """The family of the model behind it. A judge with the same `family` may favour it, and requal checks for that."""


class Schedule(Section):
    """When `requal serve`, or the workflow that `requal init --ci` writes, starts the nightly run."""

    cron: str = "0 2 * * *"
    """A cron expression. The default is 02:00 every day."""
    timezone: str = "UTC"
    """The time zone of `cron`, such as `Europe/Berlin`."""


class Settings(Section):
    """A project: what is graded, by which judges, and against which labels."""

    name: Name
    """The project's name, which heads its reports."""
    sources: tuple[Source, ...] = Field(min_length=1)
    """The files that hold your product's outputs."""
    labels: tuple[LabelSource, ...] = ()
    """Files of labels that you already have. Without any, the first run draws a sample to label."""
    rubrics: Annotated[Texts, Field(min_length=1)]
    """The rubric files, which hold the questions that labellers and judges answer."""
    judges: tuple[Judge, ...] = ()
    """The judges to audit."""
    remote: Text | None = None
    """A folder, or an S3, GCS or Azure URL, that keeps the store. Commands pull from it and push to it."""
    seed: int = 0
    """Fixes the splits, the samples and the order in which pairs are shown."""
    splits: Splits = Field(default_factory=lambda: Splits(development=0.25, qualification=0.75))
    """How the items are divided between improving judges, deciding on them and testing the product."""
    high_risk: dict[Text, Texts] = {}
    """The slice in which a missed failure costs most, such as `{risk: high}`.

    Several columns must all match, and a list accepts any of its values. Its items are sampled first.
    """
    systems: dict[Text, System] = {}
    """What is known of each system, under its name, as in `{our-model: {family: acme}}`."""
    sampling: Sampling = Sampling()
    """How samples are drawn, and who labels them."""
    policy: Policy = Field(default_factory=Policy.default)
    """Changes to the limits that each role requires, as in `{monitoring: {false_pass: 0.2}}`."""
    costs: Costs = Costs()
    """What each kind of mistake costs you. Thresholds on scores are chosen by these."""
    prevalences: tuple[Share, ...] = PREVALENCES
    """Failure rates that your product might have. The report projects each judge's mistakes to each of them."""
    probes: Probes = Field(default_factory=Probes)
    """Settings of the tests for bias and instability."""
    budget: Budget = Budget()
    """A daily limit on what judges may spend. Work that reaches it stops, and can be resumed."""
    traffic_sample: int = Field(default=500, ge=0)
    """The most unlabelled items that each judge grades.

    A run grades them to estimate the product's failure rate, and a nightly run grades as many new ones.
    """
    schedule: Schedule = Schedule()
    """When the nightly run starts."""
    notify: Texts = ()
    """Prefect notification blocks, such as `slack-webhook/evals`.

    They are told when a role is lost, a grant is about to expire or a run fails.
    """
