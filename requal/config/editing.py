"""Adding a judge to requal.yaml. The entry is put into the text, so that every other byte stays as it was written."""

import io
import json
import re
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from requal.config.yaml_files import parse_yaml
from requal.errors import InputError
from requal.files import atomic


def entry_text(entry: Mapping[str, Any]) -> str:
    """As an item of a YAML list."""
    yaml, text = YAML(), io.StringIO()
    yaml.width = sys.maxsize
    yaml.indent(sequence=4, offset=2)
    yaml.dump({"judges": [_unmistakable(entry)]}, text)
    return "".join(line.removeprefix("  ") for line in text.getvalue().splitlines(keepends=True)[1:])


def _unmistakable(value: Any) -> Any:
    """Many other tools read a bare `no` as false. Each part is copied, so that none is written as an alias."""
    if isinstance(value, Mapping):
        return {_unmistakable(key): _unmistakable(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_unmistakable(inner) for inner in value]
    is_mistakable = isinstance(value, str) and value.lower() in ("yes", "no", "on", "off", "y", "n")
    return DoubleQuotedScalarString(value) if is_mistakable else value


def add_judge(path: Path, entry: Mapping[str, Any]) -> None:
    text = path.read_bytes().decode()
    with suppress(YAMLError, LookupError, TypeError):
        wanted = parse_yaml(text)
        wanted["judges"].append(dict(entry))
        if parse_yaml(changed := _with_entry(text, entry)) == wanted:
            with atomic(path.resolve()) as draft:
                draft.write_bytes(changed.encode())
                shutil.copymode(path, draft)
            return
    fix = 'Run the command without --apply, and paste the entry that it prints under "judges".'
    raise InputError("a judge cannot be added to the list as it is written. Nothing was changed.", fix, file=path)


def _with_entry(text: str, entry: Mapping[str, Any]) -> str:
    judges = {key.value: value for key, value in YAML(typ="safe", pure=True).compose(text).value}["judges"]
    last, newline = judges.value[-1], "\r\n" if "\r\n" in text else "\n"
    end = _end(last)
    if judges.flow_style:
        return (
            f"{text[:end]},{newline}{' ' * last.start_mark.column}{json.dumps(entry, ensure_ascii=False)}{text[end:]}"
        )
    margin = re.findall(r"^( *)-\s", text[: last.start_mark.index], re.MULTILINE)[-1]
    line_end = text.find("\n", end - 1) + 1
    before, after = (text[:line_end], text[line_end:]) if line_end else (text + newline, "")
    return before + indent(entry_text(entry), margin).replace("\n", newline) + after


def _end(node: Node) -> int:
    """Where its own text ends. The mark of a block lies further on, past the comments that lead to the next key."""
    if node.start_mark.index == node.end_mark.index:  # A value that is left out is marked at what follows it.
        return 0
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return int(node.end_mark.index)
    return max(
        map(_end, [part for pair in node.value for part in pair] if isinstance(node, MappingNode) else node.value)
    )
