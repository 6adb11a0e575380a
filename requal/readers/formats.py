"""Which reader a file needs. Each is imported on first use, as a run with nothing new needs none."""

from collections.abc import Collection
from pathlib import Path

from requal.errors import InputError
from requal.readers.grids import Grid
from requal.readers.gzip_files import LINE_SUFFIXES, format_suffix, unpacked
from requal.readers.records import Records

_ZIP, _OLD_OFFICE, _PARQUET, _GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15", b"\x1f\x8b"


def open_file(path: Path, encoding: str, names: Collection[str] = ()) -> Grid | Records:
    """`names` are the columns that will be read, which choose among the sheets of a workbook."""
    start, suffix = _start(path), format_suffix(path)
    if suffix == ".eval":
        from requal.readers.inspect_logs import open_eval

        return open_eval(path)
    if is_parquet(path):
        from requal.readers.parquet import open_parquet

        return open_parquet(path)
    if start.startswith(_GZIP) or suffix == ".zip":
        raise InputError("this is a zip archive, or is gzipped twice.", "Unpack it first.", file=path)
    if is_archive(path):
        from requal.readers.workbooks import open_workbook

        return open_workbook(path, names)
    if is_json(path):
        from requal.readers.json_files import open_json

        return open_json(path, encoding)
    from requal.readers.delimited import open_delimited

    return open_delimited(path, encoding)


def is_parquet(path: Path) -> bool:
    return _start(path).startswith(_PARQUET) or format_suffix(path) == ".parquet"


def is_archive(path: Path) -> bool:
    """As workbooks and Inspect's logs are."""
    return _start(path).startswith((_ZIP, _OLD_OFFICE))


def is_json(path: Path) -> bool:
    squeezed = b"".join(_start(path).removeprefix(b"\xef\xbb\xbf").split())
    return format_suffix(path) in (".json", *LINE_SUFFIXES) or squeezed.startswith((b'{"', b'[{"'))


def _start(path: Path) -> bytes:
    with unpacked(path).open("rb") as file:
        return file.read(100)
