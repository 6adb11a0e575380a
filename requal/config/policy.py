"""The limits that each role requires. data/policy.yaml holds the defaults."""

from functools import cached_property
from importlib.resources import files
from typing import Any, Literal

from pydantic import Field, model_validator

from requal.config.base import Section, Share
from requal.config.yaml_files import parse_yaml
from requal.hashing import digest

Role = Literal["exploration", "diagnostic", "monitoring", "optimization", "release_blocking"]
ROLES: tuple[Role, ...] = ("exploration", "diagnostic", "monitoring", "optimization", "release_blocking")
PREVALENCES = (0.01, 0.05, 0.2, 0.5)
"""The failure rates to which a judge's errors are projected."""


class Limits(Section):
    """What one role requires, on top of all that the roles below it require."""

    labels: int | None = Field(default=None, ge=1)
    """The fewest labelled clusters that the judge must have decided."""
    agreement: Share | None = None
    """The lowest share of verdicts that must match the label."""
    kappa: Share | None = None
    """The lowest Cohen's kappa, which is agreement beyond what chance would give."""
    false_pass: Share | None = None
    """The highest share of labelled failures that the judge may pass."""
    false_block: Share | None = None
    """The highest share of labelled passes that the judge may fail."""
    coverage: Share | None = None
    """The lowest share of labelled items on which it must neither abstain nor err."""
    errors: Share | None = None
    """The highest share of labelled items on which it may give no readable verdict."""
    failures_decided: Share | None = None
    """The lowest share of labelled failures on which it must neither abstain nor err."""
    labeller_alpha: Share | None = None
    """The lowest agreement among the labellers themselves, as Krippendorff's alpha."""
    unresolved: Share | None = None
    """The highest share of labels that may be in dispute or excluded."""


class KappaWaiver(Section):
    """Kappa is low when failures are rare, so it also counts as met when both of these limits are."""

    false_pass: Share
    """The highest share of labelled failures that the judge may pass."""
    false_block: Share
    """The highest share of labelled passes that the judge may fail."""


class Policy(Section):
    """The limits of each role. They are a convention, so set your own before you look at a judge's figures."""

    diagnostic: Limits
    """The limits for using a judge to find problems to read."""
    monitoring: Limits
    """The limits for using it to track your product's quality."""
    optimization: Limits
    """The limits for using it to rank systems, or to train on."""
    release_blocking: Limits
    """The limits for letting it block a release."""
    kappa_waiver: KappaWaiver
    """When a judge need not reach the limit on kappa."""
    grant_days: int = Field(ge=1)
    """The days until a grant expires, unless a run renews it."""
    max_label_age: int = Field(ge=1)
    """The days after which labels are too old to renew a grant."""

    @model_validator(mode="before")
    @classmethod
    def _over_defaults(cls, changes: Any) -> Any:
        if not isinstance(changes, dict):
            return changes
        merged = parse_yaml(files("requal.data").joinpath("policy.yaml").read_text())
        for key, value in changes.items():
            both_sections = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if both_sections else value
        return merged

    @classmethod
    def default(cls) -> "Policy":
        return cls.model_validate({})

    def limits(self, role: Role) -> Limits:
        return Limits() if role == "exploration" else getattr(self, role)

    @cached_property
    def hash(self) -> str:
        return digest(self.model_dump(exclude_none=True))


class Costs(Section):
    """What each outcome costs you, in any one unit. Thresholds on scores are chosen to make the sum least."""

    false_pass_high_risk: float = Field(default=100, ge=0)
    """Passing a failure in the `high_risk` slice."""
    false_pass: float = Field(default=10, ge=0)
    """Passing any other failure."""
    false_block: float = Field(default=2, ge=0)
    """Failing a good output."""
    review: float = Field(default=1, ge=0)
    """Leaving an item for a person to decide."""

    def at(self, high_risk: bool) -> dict[str, float]:
        false_pass = self.false_pass_high_risk if high_risk else self.false_pass
        return {"false_pass": false_pass, "false_block": self.false_block, "review": self.review}
