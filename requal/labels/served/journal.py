"""The files under store/answers, to which the labelling server appends without the project's lock.

Each line is one event on one entry, as JSON, and says all that is known of the entry. Each start of the server has a
file of its own, so nothing is ever written after a line that a kill has cut short.
"""

import json
import os
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from requal.errors import InputError
from requal.files import write_failed
from requal.store.store import Store

Happening = Literal["dealt", "recalled", "skipped", "answered"]

ASSIGNED = ("token", "packet", "purpose", "annotator", "item", "revision", "criterion", "criterion_version")
LINE = pa.schema(
    [pa.field(name, pa.string(), nullable=False) for name in ("event", *ASSIGNED)]
    + [pa.field("recorded_at", pa.timestamp("us"), nullable=False), ("stated_at", pa.timestamp("us"))]
    + [(name, pa.string()) for name in ("claim", "order_shown", "label", "notes", "kind", "answer_id")]
    + [("rubric_version", pa.int64()), ("twice", pa.bool_())]
)
_BLOCK_BYTES = 1 << 22


def journal_folder(store: Store) -> Path:
    return store.root / "answers"


def read_journal(store: Store) -> pa.Table | None:
    """Every whole line, with its `file`, or None if there is none. An unfinished line was never acknowledged."""
    tables = []
    for path in sorted(journal_folder(store).glob("[!.]*.jsonl")):
        written = path.read_bytes()
        end = written.rfind(b"\n") + 1
        # An editor may drop the last line break, from a line that is whole.
        if whole := written if _is_sound(written[end:]) else written[:end]:
            lines = _parsed(whole, path)
            tables.append(lines.append_column("file", pa.repeat(f"store/answers/{path.name}", len(lines))))
    return pa.concat_tables(tables).sort_by("recorded_at") if tables else None


def _parsed(text: bytes, path: Path) -> pa.Table:
    try:
        return _table(text)
    except pa.ArrowInvalid:
        lines = enumerate(text.splitlines(keepends=True), 1)
        fix = "Restore the file from a backup, or delete that line and lose the one answer that it may hold."
        number = next((number for number, line in lines if not _is_sound(line)), None)
        raise InputError("the labelling server's record is damaged here.", fix, file=path, line=number) from None


def _table(text: bytes) -> pa.Table:
    from pyarrow import json as arrow_json

    parsing = arrow_json.ParseOptions(explicit_schema=LINE, unexpected_field_behavior="ignore")
    lines = arrow_json.read_json(pa.BufferReader(text), arrow_json.ReadOptions(False, _BLOCK_BYTES), parsing)
    lines.validate(full=True)
    return lines


def _is_sound(line: bytes) -> bool:
    try:
        _table(line)
    except pa.ArrowInvalid:
        return False
    return True


class Journal:
    """One writer. What `write` has taken outlives a kill of the process and, after `sync`, a loss of power."""

    def __init__(self, store: Store) -> None:
        self._folder = journal_folder(store)
        self._descriptors: list[int] = []
        self._is_clean = False
        self._lost: str | None = None

    def write(self, lines: Sequence[Mapping[str, Any]]) -> None:
        given = ({name: value for name, value in line.items() if value is not None} for line in lines)
        text = "".join(json.dumps(line, separators=(",", ":"), default=datetime.isoformat) + "\n" for line in given)
        try:
            if not self._is_clean:
                self._start_file()
            self._is_clean, rest = False, text.encode()
            while rest:
                rest = rest[os.write(self._descriptors[-1], rest) :]
            self._is_clean = True
        except OSError as error:
            raise write_failed(self._folder, error.strerror or "") from None

    def sync(self) -> None:
        """It may be called from any thread. After one failure the system may have dropped what it held, so all fail."""
        try:
            for descriptor in self._descriptors[-1:]:
                os.fsync(descriptor)
        except OSError as error:
            self._lost = error.strerror or ""
        if self._lost is not None:
            raise write_failed(self._folder, self._lost)

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.pop())
        self._is_clean = False

    def _start_file(self) -> None:
        if self._descriptors and not os.fstat(self._descriptors[-1]).st_size:
            return  # A full disk must not gain an empty file for each retry.
        self.sync()
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}.jsonl"
        self._descriptors.append(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_APPEND, 0o666))
        if os.name == "posix":  # A new file's name is on disk only once its folder is.
            for folder in (self._folder, self._folder.parent):
                descriptor = os.open(folder, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
