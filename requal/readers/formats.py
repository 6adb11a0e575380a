"""Which reader a file needs."""

from collections.abc import Collection
from pathlib import Path

from requal.errors import InputError
from requal.readers.delimited import open_delimited
from requal.readers.grids import Grid
from requal.readers.inspect_logs import open_eval
from requal.readers.json_files import LINE_SUFFIXES, open_json
from requal.readers.records import Records

_ZIP, _OLD_OFFICE, _PARQUET, _GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15", b"\x1f\x8b"


def open_file(path: Path, encoding: str, names: Collection[str] = ()) -> Grid | Records:
    """`names` are the columns that will be read, which choose among the sheets of a workbook."""
    start, suffix = _start(path), path.suffix.lower()
    if suffix == ".eval":
        return open_eval(path)
    if start.startswith(_PARQUET) or suffix == ".parquet":
        from requal.readers.parquet import open_parquet

        return open_parquet(path)
    if start.startswith(_GZIP) or suffix == ".zip":
        raise InputError("this file is compressed.", "Unpack it first.", file=path)
    if start.startswith((_ZIP, _OLD_OFFICE)):
        from requal.readers.workbooks import open_workbook

        return open_workbook(path, names)
    return open_json(path, encoding) if is_json(path) else open_delimited(path, encoding)


def is_json(path: Path) -> bool:
    squeezed = b"".join(_start(path).removeprefix(b"\xef\xbb\xbf").split())
    return path.suffix.lower() in (".json", *LINE_SUFFIXES) or squeezed.startswith((b'{"', b'[{"'))


def _start(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(100)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", "Check the path.", file=path) from None
