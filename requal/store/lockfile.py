"""requal.lock: what runs freeze. With the config, it is all that `gate` and `score` need."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from requal.config.rubric import Example
from requal.errors import InputError
from requal.files import write_text

LOCK_NAME = "requal.lock"
LOCK_FORMAT = 1


class Thresholds(BaseModel):
    """A score below `fail_below` fails, one from `pass_from` up passes, and the judge abstains between."""

    fail_below: float
    pass_from: float


class Frozen(BaseModel):
    """What a run chose from the development split for one judge and criterion. Part of the judge's version."""

    criterion_version: str = ""
    examples: tuple[Example, ...] = ()
    example_revisions: tuple[str, ...] = ()
    thresholds: dict[str, Thresholds] = {}
    """Under `default`, and under `high_risk` if the project has that slice."""


class LockFile(BaseModel):
    format: int = LOCK_FORMAT
    frozen: dict[str, dict[str, Frozen]] = {}
    """By judge, then criterion."""

    def frozen_for(self, judge: str, criterion: str) -> Frozen:
        return self.frozen.get(judge, {}).get(criterion) or Frozen()

    @classmethod
    def read(cls, project_root: Path) -> "LockFile":
        path = project_root / LOCK_NAME
        if not path.exists():
            return cls()
        try:
            lock = cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            cause = f"the file is damaged: {error.errors()[0]['msg']}."
            raise InputError(cause, "Restore it from version control.", file=path) from None
        if lock.format > LOCK_FORMAT:
            cause = f"it has format {lock.format}, and this requal reads up to {LOCK_FORMAT}."
            raise InputError(cause, "Upgrade requal.", file=path)
        return lock

    def write(self, project_root: Path) -> None:
        write_text(project_root / LOCK_NAME, self.model_dump_json(indent=2) + "\n")
