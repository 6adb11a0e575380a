"""requal.lock: what runs freeze. With the config, it is all that `gate` and `score` need."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from requal.config.policy import ROLES, Policy
from requal.config.rubric import Example
from requal.errors import InputError
from requal.files import write_text
from requal.records.grants import Grant, Refusal, Revocation, Standing, revocation_of
from requal.records.lock_checks import CHECKSUMS, checksums, impossible_grants, overstated_grants

LOCK_NAME = "requal.lock"
LOCK_FORMAT = 2
"""Format 1 had no checksums."""
RESTORE_LOCK = (
    'Restore one whole version of it from git, or delete it, then run "requal run" where the store is, '
    'and repeat any "requal revoke" that was made without the store.'
)


class Thresholds(BaseModel):
    """A score below `fail_below` fails, one from `pass_from` up passes, and the judge abstains between."""

    fail_below: float
    pass_from: float


class Frozen(BaseModel):
    """What a run chose from the development split for one judge and criterion. Part of the judge's version."""

    criterion_version: str = ""
    examples: tuple[Example, ...] = ()
    example_revisions: tuple[str, ...] = ()
    example_names: tuple[str, ...] = ()
    """As the config lists them, if it does."""
    thresholds: dict[str, Thresholds] = {}
    """Under `default`, and under `high_risk` if the project has that slice."""
    thresholds_basis: str = ""
    """A hash of the judge and the costs that they were chosen for."""


class Sensitivity(BaseModel):
    """A probe that flagged a judge. `score` warns when two versions of a product differ in that way."""

    judge: str
    judge_version: str
    criterion: str
    probe: str


class KeptLook(BaseModel):
    """The last counted look of one series, as in the ledger."""

    look: int
    support: int
    outcome: str
    label_set: str | None
    asked_set: str | None
    doubtful: int | None


class VersionHistory(BaseModel):
    """A judge version that was measured on a criterion. It stands in for the store's record, if that is lost."""

    judge_version: str
    criterion: str
    question: str | None = None
    """A hash of the criterion's question."""
    predates_showings: bool = False
    """Whether its instructions are known to be older than every disagreement that was shown."""
    looks: dict[str, KeptLook] = {}


class LockFile(BaseModel):
    format: int = LOCK_FORMAT
    frozen: dict[str, dict[str, Frozen]] = {}
    """By judge, then criterion."""
    rubrics: dict[str, dict[int, str | None]] = {}
    """The versions of each rubric that runs have seen, with a hash of those used for qualification."""
    systems: list[str] = []
    """The systems under test that runs have seen."""
    sensitivities: list[Sensitivity] = []
    n_shown: int = 0
    """The most rows that the table `showings` has had. A store with fewer has lost some."""
    is_seal_broken: bool = False
    """Whether people have seen many of the items that a new store would seal."""
    history: list[VersionHistory] = []
    grants: list[Grant] = []
    """One also stands for the roles below it, down to the next that is listed."""
    refusals: list[Refusal] = []
    revocations: list[Revocation] = []

    def frozen_for(self, judge: str, criterion: str) -> Frozen:
        return self.frozen.get(judge, {}).get(criterion) or Frozen()

    def freeze(self, judge: str, criterion: str, **parts: object) -> None:
        """Set some of what is frozen, and keep the rest."""
        self.frozen.setdefault(judge, {})[criterion] = self.frozen_for(judge, criterion).model_copy(update=parts)

    @classmethod
    def read(cls, project_root: Path, policy: Policy | None = None) -> "LockFile":
        """Refuse one that was edited or badly merged. The `policy` helps to tell that of one with no checksum."""
        path = project_root / LOCK_NAME
        if not path.exists():
            return cls()
        content = _verified(path)
        try:
            lock = cls.model_validate(content)
        except ValidationError as error:
            raise InputError(f"the file is damaged: {error.errors()[0]['msg']}.", RESTORE_LOCK, file=path) from None
        faults = list(impossible_grants(lock.grants))
        if policy and lock.format == 1:
            faults += overstated_grants(lock.grants, lock.refusals, policy)
        if faults:
            raise _edited(path, faults[0])
        return lock

    def write(self, project_root: Path) -> None:
        content = self.model_dump(mode="json") | {"format": LOCK_FORMAT}
        content |= checksums(content)
        # The format's line never changes, so git merges a change above it with one below.
        opening = dict.fromkeys(("revocations", "revocations_checksum", "format", "checksum"))
        write_text(project_root / LOCK_NAME, _laid_out(opening | content) + "\n")


def _verified(path: Path) -> dict[str, Any]:
    text = path.read_bytes()
    try:
        content = json.loads(text)
        stored_format = int(content["format"])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        cause = "it holds a merge conflict." if b"<<<<<<< " in text else "the file is damaged."
        raise InputError(cause, RESTORE_LOCK, file=path) from None
    if stored_format > LOCK_FORMAT:
        cause = f"it has format {stored_format}, and this requal reads up to {LOCK_FORMAT}."
        raise InputError(cause, "Upgrade requal.", file=path)
    if stored_format != 1 or content.keys() & CHECKSUMS:
        for name, expected in checksums(content).items():
            if content.get(name) != expected:
                raise _edited(path, f'its "{name}" ' + ("does not match" if name in content else "is missing"))
    return dict(content)


def _edited(path: Path, sign: str) -> InputError:
    return InputError(f"it was edited or badly merged: {sign}.", RESTORE_LOCK, file=path)


def _laid_out(value: object, depth: int = 0) -> str:
    """JSON with a line for each field of a grant, so that a diff shows what changed and little else."""
    if isinstance(value, dict) and value and (depth < 3 or any(isinstance(v, dict | list) for v in value.values())):
        ends, lines = "{}", [f"{_laid_out(key)}: {_laid_out(part, depth + 1)}" for key, part in value.items()]
    elif isinstance(value, list) and value:
        ends, lines = "[]", [_laid_out(part, depth + 1) for part in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    indent = "\n" + "  " * depth
    return ends[0] + ",".join(f"{indent}  {line}" for line in lines) + indent + ends[1]


def standings(lock: LockFile) -> Iterator[Standing]:
    """The lock's grants for a report, each split where a revocation cuts through the roles that it stands for."""
    floor: dict[object, int] = {}
    for grant in lock.grants:
        standing = Standing(**grant.model_dump(include=set(Standing.model_fields)))
        revocation = revocation_of(grant, sorted(lock.revocations, key=lambda act: act.rank))
        if revocation and revocation.rank - 1 > floor.get(grant.place, 0):
            yield standing.changed(role=ROLES[revocation.rank - 1])
        yield standing.changed(state="revoked", reason=revocation.describe()) if revocation else standing
        floor[grant.place] = grant.rank
