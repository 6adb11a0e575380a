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
    """What one role adds to the roles before it."""

    labels: int | None = Field(default=None, ge=1)
    agreement: Share | None = None
    kappa: Share | None = None
    false_pass: Share | None = None
    false_block: Share | None = None
    coverage: Share | None = None
    errors: Share | None = None
    failures_decided: Share | None = None
    labeller_alpha: Share | None = None
    unresolved: Share | None = None


class KappaWaiver(Section):
    """Rare failures depress kappa, so its floors also count as met when both of these are."""

    false_pass: Share
    false_block: Share


class Policy(Section):
    diagnostic: Limits
    monitoring: Limits
    optimization: Limits
    release_blocking: Limits
    kappa_waiver: KappaWaiver
    grant_days: int = Field(ge=1)
    """Days until a grant expires."""
    max_label_age: int = Field(ge=1)
    """Days after which labels can no longer renew a grant."""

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
    """What each outcome costs, in any one unit. Score thresholds minimise their sum."""

    false_pass_high_risk: float = Field(default=100, ge=0)
    false_pass: float = Field(default=10, ge=0)
    false_block: float = Field(default=2, ge=0)
    review: float = Field(default=1, ge=0)

    def at(self, high_risk: bool) -> dict[str, float]:
        false_pass = self.false_pass_high_risk if high_risk else self.false_pass
        return {"false_pass": false_pass, "false_block": self.false_block, "review": self.review}
