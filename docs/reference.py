"""The manual's reference, from the code. `make docs` puts each part into its page, below the line MARK."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType
from typing import Any, Literal, get_args, get_origin

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

import requal
from requal.cli.main import main
from requal.commands.schema import field_docstrings
from requal.commands.views.catalogue import VIEWS
from requal.config import judges, policy, probes, rubric, settings, sources
from requal.config.base import Section
from requal.store.tables import FACTS

MARK = '<!-- "make docs" writes the rest of this page from the code. -->\n'
EVERYWHERE = ("--project", "--json")
"""The options that commands.md describes once."""
INTERNAL = ("slices", "text_slices", "withholding", "graded_texts")
"""Members of public classes that only requal itself has a use for."""
HEADINGS: dict[type[Section], str] = {
    settings.Settings: "## requal.yaml",
    sources.Source: "## Sources",
    sources.ItemColumns: "### The columns of a source",
    sources.LabelSource: "## Label sources",
    sources.LabelColumns: "### The columns of a label source",
    judges.BaseJudge: "## Judges",
    judges.CalledJudge: "### Model and Python judges",
    judges.ModelJudge: "### Model judges",
    judges.PythonJudge: "### Python judges",
    judges.ColumnJudge: "### Recorded judges",
    judges.PanelJudge: "### Panels",
    judges.CascadeJudge: "### Cascades",
    judges.Stage: "### Stages",
    judges.Band: "### Thresholds",
    judges.Parser: "### Parsers",
    judges.Price: "### Prices",
    settings.Splits: "## Splits",
    settings.Sampling: "## Sampling",
    settings.System: "## Systems",
    policy.Policy: "## Policy",
    policy.Limits: "### The limits of a role",
    policy.KappaWaiver: "### The kappa waiver",
    policy.Costs: "## Costs",
    probes.Probes: "## Probes",
    probes.ProbeTexts: "### Probe texts",
    settings.Budget: "## Budget",
    settings.Schedule: "## Schedule",
    rubric.Rubric: "## Rubrics",
    rubric.Criterion: "### Criteria",
    rubric.Example: "### Examples",
    rubric.Verifier: "### Verifiers",
}
POLICY = policy.Policy.default()
DEFAULTS: dict[type[Section], Section] = {
    policy.Policy: POLICY,
    policy.KappaWaiver: POLICY.kappa_waiver,
    probes.ProbeTexts: probes.Probes().texts,
    settings.Splits: settings.Settings.model_fields["splits"].get_default(call_default_factory=True),
}
"""The sections whose defaults are not those of their fields."""


def commands() -> Iterator[str]:
    listed = dict(_commands(main, "requal"))
    yield "## The commands"
    rows = ([_link(f"`{name}`", name), command.get_short_help_str(200)] for name, command in listed.items())
    yield _table(["Command", "What it does"], rows)
    for name, command in listed.items():
        context = click.Context(command)
        # A paragraph that starts with \b holds examples. The other pages have those, with their output.
        paragraphs = [text for text in inspect.cleandoc(command.help or "").split("\n\n") if "\b" not in text]
        arguments = [word for parameter in command.params for word in parameter.get_usage_pieces(context)]
        yield from (f"## {name}", f"`{' '.join([name, *arguments, '[OPTIONS]'])}`", *paragraphs)
        options = [one for one in command.params if isinstance(one, click.Option) and one.opts[0] not in EVERYWHERE]
        if options:
            yield _table(["Option", "Meaning"], (_option(option, context) for option in options))


def _commands(group: click.Group, prefix: str) -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        if isinstance(command := group.get_command(context, name), click.Group):
            yield from _commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def _option(option: click.Option, context: click.Context) -> list[str]:
    if not option.help:
        raise ValueError(f"Give {option.opts[0]} of {context.command.name} a help text.")
    written, extra = option.get_help_record(context)[0], option.get_help_extra(context)
    meaning = [option.help]
    if isinstance(option.type, click.Choice):
        written = written.partition(" [")[0]
        meaning.append(_one_of(option.type.choices))
    meaning += [f"Default: `{extra['default']}`."] if "default" in extra else []
    return [f"`{written.removesuffix(' RANGE')}`", " ".join(meaning + ["Required."] * option.required)]


def config() -> Iterator[str]:
    for section, heading in HEADINGS.items():
        yield from (heading, inspect.getdoc(section))
        keys = [name for name in section.model_fields if name in inspect.get_annotations(section)]
        if section is policy.Limits:
            roles = policy.ROLES[1:]
            limits = {key: [_value(getattr(POLICY.limits(role), key)) for role in roles] for key in keys}
            rows = ([f"`{key}`", *limits[key], _meaning(section, key)] for key in keys)
            yield _table(["Key", *roles, "Meaning"], rows)
        else:
            rows = ([f"`{key}`", _default(section, key), _meaning(section, key)] for key in keys)
            yield _table(["Key", "Default", "Meaning"], rows)


def _default(section: type[Section], key: str) -> str:
    field = section.model_fields[key]
    if section in DEFAULTS:
        return _value(getattr(DEFAULTS[section], key))
    return "required" if field.is_required() else _value(field.get_default(call_default_factory=True))


def _value(value: object) -> str:
    if isinstance(value, BaseModel) or value in (None, "", (), {}):
        return ""
    written = value if isinstance(value, str) else json.dumps(value).replace('"', "")
    return f"`{written}`" if len(written) <= 60 else "built in"


def _meaning(section: type[Section], key: str) -> str:
    field = section.model_fields[key]
    inner, choices = _sections(field), _choices(field)
    if key == "type":
        return f"Write {' or '.join(f'`{choice}`' for choice in choices)}."
    text = field_docstrings(section).get(key) or (inner and inspect.getdoc(inner[0]))
    if not text:
        raise ValueError(f"Give {section.__name__}.{key} a docstring.")
    if len(choices) > 1 and not all(f"`{choice}`" in text for choice in choices):
        text += f" {_one_of(choices, several=get_origin(field.annotation) is tuple)}"
    # A key that takes any of several sections leads to what they share, but each must have its heading.
    headings = [HEADINGS[one] for one in inner]
    if headings:
        heading = (HEADINGS[judges.BaseJudge] if len(headings) > 1 else headings[0]).lstrip("# ")
        text += f" See {_link(heading, heading)}."
    return text


def _types(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _types(argument)


def _sections(field: FieldInfo) -> list[type[Section]]:
    return [one for one in _types(field.annotation) if type(one) is type(Section) and issubclass(one, Section)]


def _choices(field: FieldInfo) -> list[str]:
    return [word for one in _types(field.annotation) if get_origin(one) is Literal for word in get_args(one)]


def python() -> Iterator[str]:
    named = {name: getattr(requal, name) for name in sorted(requal.__all__)}
    yield "## Functions"
    for name, function in named.items():
        if not isinstance(function, type):
            yield from (f"### {name}", f"`requal.{name}{_signature(function)}`", inspect.getdoc(function))
            returned = inspect.signature(function).return_annotation
            if name_of := next((name for name, one in named.items() if one is returned), None):
                yield f"Returns {_link(f'`{name_of}`', name_of)}."
    yield "## Classes"
    for name, owner in named.items():
        if isinstance(owner, type):
            yield from (f"### {name}", inspect.cleandoc(owner.__doc__))
            members = [[f"`{name}{call}`", text] for name, call, text in _members(owner) if name not in INTERNAL]
            if members and not issubclass(owner, Exception):
                yield _table(["Member", "Meaning"], members)


def _members(owner: type) -> Iterator[tuple[str, str, str]]:
    """The name, parameters and docstring of each that has one."""
    yield from ((name, "", text) for name, text in field_docstrings(owner).items())
    for name, member in vars(owner).items():
        if isinstance(member, property | FunctionType) and member.__doc__ and not name.startswith("_"):
            call = "" if isinstance(member, property) else re.sub(r"\(self(, )?", "(", _signature(member))
            yield name, call, member.__doc__


def _signature(function: Callable[..., object]) -> str:
    """Without the types, which an editor shows."""
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters]))


def tables() -> Iterator[str]:
    """A table that holds all of an earlier one's columns lists only what it adds."""
    earlier = {}
    for kind, heading, declared in (("table", "fact tables", FACTS), ("view", "views", VIEWS)):
        yield f"## Columns of the {heading}"
        for name, table in declared.items():
            yield from (f"### {name}", f"One row per {table.grain}.")
            within = [title for title, other in earlier.items() if other.columns.items() <= table.columns.items()]
            if within:
                added = ", ".join(f"`{column}`" for column in table.columns if column not in earlier[within[0]].columns)
                yield f"The columns of the {within[0]}{f', and {added}' if added else ''}."
            else:
                rows = ([f"`{column}`", *described] for column, described in table.columns.items())
                yield _table(["Column", "Type", "Meaning"], rows)
            earlier[f"`{name}` {kind}"] = table


def _one_of(choices: Iterable[object], several: bool = False) -> str:
    return f"{'Any' if several else 'One'} of {', '.join(f'`{choice}`' for choice in choices)}."


def _link(text: str, heading: str) -> str:
    return f"[{text}](#{heading.lower().replace(' ', '-')})"


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [" | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) for row in (headings, *rows)]
    return "\n".join([f"| {lines[0]} |", "|---" * len(headings) + "|", *(f"| {line} |" for line in lines[1:])])


PARTS = {"docs/commands.md": commands, "docs/config.md": config, "docs/python.md": python, "docs/tables.md": tables}


def page(name: str, written: str) -> str:
    """The page with its generated part made afresh."""
    return written.partition(MARK)[0] + MARK + "\n" + "\n\n".join(PARTS[name]()) + "\n"
