"""The remote's record of pushes, and this store's copy of it.

Each push ends by creating `pushes/NUMBER.json`, the manifest of what it added. A number can be created only once,
so the pushes have one order on every machine, and a file that no push names is not part of the store.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError

from requal.errors import InputError
from requal.judges.calls.backlog import Amount
from requal.remote.bucket import Bucket
from requal.store.store import FORMAT

PUSH_FORMAT = 1
AT_ONCE = 8
PART = re.compile(r"(\w+)/part-(\d{6,})\.parquet")
CARRIED = rf"^(?:{PART.pattern}|runs/\w[\w-]*/\w+\.(?:json|parquet)|refused/\w+\.\w+)$"
"""The only files of a store that travel. All else is derived, or is private to its machine."""
START_ANOTHER = (
    'Restore it in the remote, or name an empty remote and run "requal push" on a machine that has the whole store.'
)

Given = TypeVar("Given")
Made = TypeVar("Made")


class Blob(BaseModel, frozen=True):
    """A file's content. The remote keeps it under its hash, so no machine can write over another's."""

    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    size: int

    @classmethod
    def of(cls, path: Path) -> Self:
        with path.open("rb") as file:
            return cls(sha256=hashlib.file_digest(file, "sha256").hexdigest(), size=file.tell())

    @property
    def name(self) -> str:
        return f"files/{self.sha256}"


class Push(BaseModel):
    format: int = PUSH_FORMAT
    store_format: int = FORMAT
    id: str
    project: str
    files: dict[Annotated[str, Field(pattern=CARRIED)], Blob] = {}
    """By their path in the store."""
    replies: list[Blob] = []
    """The call cache's new rows."""
    spending: dict[str, Amount] = {}
    """What was spent since the machine's last push, by day."""


class Known(BaseModel):
    """The pushes that a store has taken in or made, and the remote that has them."""

    address: str = ""
    pushes: list[Push] = []

    @staticmethod
    def path(store_root: Path) -> Path:
        return store_root / "remote" / "known.json"

    @classmethod
    def read(cls, store_root: Path) -> Self:
        """Without the file, the store is compared with the remote by content."""
        with suppress(FileNotFoundError, NotADirectoryError, ValidationError):
            return cls.model_validate_json(cls.path(store_root).read_bytes())
        return cls()


def push_name(number: int) -> str:
    return f"pushes/{number:08d}.json"


def files_of(pushes: Iterable[Push]) -> dict[str, Blob]:
    return {path: blob for push in pushes for path, blob in push.files.items()}


def last_parts(paths: Iterable[str]) -> dict[str, int]:
    """The highest part number of each table."""
    numbers = sorted((int(match[2]), match[1]) for match in map(PART.fullmatch, paths) if match)
    return {table: number for number, table in numbers}


def continues(bucket: Bucket, known: list[Push]) -> bool:
    """Whether the remote still has the last of these pushes."""
    last = _read_push(bucket, len(known)) if known else None
    return not known or (last is not None and last.id == known[-1].id)


def pushes_after(bucket: Bucket, count: int) -> list[Push]:
    names = bucket.names("pushes", after=push_name(count))
    numbers = [int(match[1]) for name in names if (match := re.fullmatch(r"pushes/(\d{8})\.json", name))]

    def require(number: int) -> Push:
        if (push := _read_push(bucket, number)) is None:
            raise InputError(f"the remote {bucket.address} has lost {push_name(number)}.", START_ANOTHER)
        return push

    return in_parallel(require, range(count + 1, max(numbers, default=0) + 1))


def in_parallel(work: Callable[[Given], Made], each: Iterable[Given]) -> list[Made]:
    """The first failure ends it."""
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        return list(pool.map(work, each))
    finally:
        pool.shutdown(cancel_futures=True)


def _read_push(bucket: Bucket, number: int) -> Push | None:
    if (content := bucket.read(push_name(number))) is None:
        return None
    try:
        fields = json.loads(content)
        if fields["format"] > PUSH_FORMAT or fields["store_format"] > FORMAT:
            raise InputError(f"a newer requal has written to the remote {bucket.address}.", "Upgrade requal.")
        return Push.model_validate(fields)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{push_name(number)} in the remote {bucket.address} is damaged.", START_ANOTHER) from None
