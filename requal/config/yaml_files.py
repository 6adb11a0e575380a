"""Reading a YAML file into a typed section, with errors that name the line and the fix."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from requal.errors import InputError, quoted, suggest

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000
MAX_DEPTH = 50
NO_BREAK_SPACE = "\xa0"

Model = TypeVar("Model", bound=BaseModel)
Location = Sequence[str | int]


def parse_yaml(text: str) -> Any:
    return deepcopy(_parsed(text))


@lru_cache(maxsize=32)
def _parsed(text: str) -> Any:
    """The parser is slow, and a run reads its config, and the defaults under it, more than once."""
    return _parser().load(text)


def _parser() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    return yaml


def load_section(path: Path, model: type[Model]) -> Model:
    text = _read(path)
    try:
        _check_extent(path, text)
        return model.model_validate(parse_yaml(text) or {})
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"this is not valid YAML: {getattr(error, 'problem', error)}."
        fix = "Check the indentation, and put quotes around text that holds a colon or a bracket."
        if NO_BREAK_SPACE in text:
            line = text.count("\n", 0, text.index(NO_BREAK_SPACE)) + 1
            fix = f"Line {line} holds a no-break space, as pasted text can: type a plain one. {fix}"
        raise InputError(cause, fix, file=path, line=mark.line + 1 if mark else None) from None
    except ValidationError as error:
        # A mistyped key also makes the right one missing, and the typo is the better clue.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise setting_error(path, first["loc"], *_explain(first, model)) from None


def setting_error(path: Path, location: Location, cause: str, fix: str) -> InputError:
    """An error at the line of the setting that `location` leads to."""
    node, line = _compose(_read(path)), None
    for step in location:
        for name, at, child in _children(node):
            if name == str(step):
                node, line = child, at
                break
    return InputError(cause, fix, file=path, line=line)


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError("the file is over 1 MB.", "Keep data in sources, not in config.", file=path)
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", "Check the path.", file=path) from None
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text.", "Save it as UTF-8.", file=path) from None


@lru_cache(maxsize=32)
def _compose(text: str) -> Node | None:
    node: Node | None = _parser().compose(text)
    return node


def _children(node: Node | None) -> Iterator[tuple[str, int, Node]]:
    if isinstance(node, MappingNode):
        yield from ((str(key.value), key.start_mark.line + 1, child) for key, child in node.value)
    elif isinstance(node, SequenceNode):
        yield from ((str(i), child.start_mark.line + 1, child) for i, child in enumerate(node.value))


def _check_extent(path: Path, text: str) -> None:
    """Aliases can unfold a small file into a huge one."""
    if "&" not in text and len(text) < MAX_VALUES:  # With no anchor, there are no more values than characters.
        return
    pending = [_compose(text)]
    for _ in range(MAX_VALUES):
        if not pending or len(pending) > MAX_VALUES:
            break
        pending += [child for _, _, child in _children(pending.pop())]
    if pending:
        raise InputError(f"it unfolds to over {MAX_VALUES:,} values.", "Use fewer aliases.", file=path)


def _explain(error: ErrorDetails, model: type[BaseModel]) -> tuple[str, str]:
    steps = error["loc"]
    if steps[:1] == ("judges",):  # pydantic puts the judge's type after its position
        steps = (*steps[:2], *steps[3:])
    names = [step for step in steps if isinstance(step, str) and "[" not in step]
    key, where = (names[-1] if names else "the file"), ".".join(names)
    context = error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden":
            return f"{quoted(key)} is not a known key.", suggest(key, _keys_at(model, error["loc"][:-1]))
        case "missing" if key == "kind":
            return 'this label source has no "kind".', 'Add "kind: human", "kind: program" or "kind: model".'
        case "missing":
            return f"{quoted(key)} is missing.", f"Add {where}."
        case "union_tag_not_found":
            return 'this judge has no "type".', 'Add one, such as "type: openai" or "type: column".'
        case "union_tag_invalid":
            options = context["expected_tags"].replace("'", "").split(", ")
            return f"{quoted(context['tag'])} is not a type of judge.", suggest(context["tag"], options)
        case "value_error":
            return f"{where or key}: {str(context['error']).rstrip('.')}.".replace("?.", "?"), ""
        case "literal_error":
            return f"{where} cannot be {quoted(error['input'])}.", f"Use {context['expected']}."
        case "model_type" | "dict_type" | "model_attributes_type":
            return f"{where or key} is not a set of keys.", 'Write it as "key: value" lines.'
        case "tuple_type":
            return f"{where} is not a list.", 'Start each entry with "- ".'
        case "too_short":
            return f"{where} is empty.", "Add at least one entry."
    # The value is not shown: it could be a key pasted in the wrong place.
    return f"{where} has a value that cannot be used.", f"{error['msg'].replace('Input', 'It', 1)}."


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    models = [model]
    for step in (step for step in location if isinstance(step, str)):
        inner = [m.model_fields[step].annotation for m in models if step in m.model_fields]
        tagged = [m for m in models if step in get_args(getattr(m.model_fields.get("type"), "annotation", 0))]
        models = tagged or [nested for annotation in inner for nested in _models_in(annotation)] or models
    return [name for nested in models for name in nested.model_fields]


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
