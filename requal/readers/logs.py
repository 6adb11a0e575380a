"""Eval logs, whose columns are known without being told."""

from pathlib import Path

from requal.readers.formats import is_json, open_file
from requal.readers.gzip_files import format_suffix
from requal.readers.records import Records


def default_columns(path: Path, *, encoding: str = "utf-8") -> dict[str, str]:
    """The column of each field of an item, for an Inspect or promptfoo log. Empty for any other file."""
    if format_suffix(path) != ".eval" and not is_json(path):
        return {}
    source = open_file(path, encoding)
    return dict(source.item_columns) if isinstance(source, Records) else {}
