"""JSON Schemas of requal.yaml and of rubrics, for editors. They are as lenient about spelling as the loader is."""

import ast
import inspect
import json
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from requal.config.base import Section
from requal.config.policy import KappaWaiver, Policy
from requal.config.probes import ProbeTexts
from requal.config.project import CONFIG_NAME
from requal.config.rubric import Rubric
from requal.config.settings import Settings
from requal.errors import InputError, quoted, suggest

SchemaName = Literal["config", "rubric"]
MODELS: dict[SchemaName, type[BaseModel]] = {"config": Settings, "rubric": Rubric}
FOLDER = ".schemas"
_OVER_DEFAULTS = (Policy, KappaWaiver, ProbeTexts)
_TRUTHS = [word for pair in ("yes no", "on off", "y n", "t f", "true false", "1 0") for word in pair.split()]


def schema(kind: SchemaName = "config") -> dict[str, Any]:
    """The JSON Schema of requal.yaml, or of a rubric."""
    if kind not in MODELS:
        raise InputError(f"there is no schema {quoted(kind)}.", suggest(kind, MODELS))
    return {"$schema": _Lenient.schema_dialect} | MODELS[kind].model_json_schema(schema_generator=_Lenient)


def for_editors(texts: Mapping[str, str]) -> dict[str, str]:
    """A new project's files with the schemas, and a first line in each YAML file that points to its own."""
    wired = dict(texts)
    for name in (name for name in texts if name.endswith(".yaml")):
        up = "../" * (len(PurePosixPath(name).parts) - 1) or "./"
        kind = "config" if name == CONFIG_NAME else "rubric"
        wired[name] = f"# yaml-language-server: $schema={up}{FOLDER}/{kind}.json\n{texts[name]}"
    return wired | {f"{FOLDER}/{kind}.json": json.dumps(schema(kind), indent=2) + "\n" for kind in MODELS}


@cache
def field_docstrings(owner: type) -> dict[str, str]:
    """The docstring under each of a class's own fields. pydantic can read these, but would on every start."""
    docstrings = {}
    (definition,) = ast.parse(inspect.getsource(owner)).body
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                docstrings[name] = inspect.cleandoc(text)
    return docstrings


class _Lenient(GenerateJsonSchema):
    """pydantic describes a value as it is after the loader's conversions. This adds what they accept."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        match schema["function"]["function"].__name__:
            case "_as_text":
                return described | {"type": ["string", "number", "boolean"]}
            case "_as_list":
                return {"anyOf": [described, described["items"]]}
            case "_as_stages":
                return described | {"items": {"anyOf": [{"type": "string"}, described["items"]]}}
        return described

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described, model = super().model_schema(schema), schema["cls"]
        if model in _OVER_DEFAULTS:
            described.pop("required", None)
        for value in described["properties"].values():
            if "anyOf" in value and "minLength" in value:  # pydantic took a list behind a conversion for text
                value["minItems"] = value.pop("minLength")
        for section in (base for base in reversed(model.__mro__) if issubclass(base, Section)):
            for name, description in field_docstrings(section).items():
                described["properties"][model.model_fields[name].alias or name]["description"] = description
        for name, field in model.model_fields.items():
            if isinstance(field.validation_alias, AliasChoices):
                described["properties"] |= dict.fromkeys(field.validation_alias.choices, described["properties"][name])
        return described

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        words = "|".join("".join(f"[{letter}{letter.upper()}]" for letter in word) for word in _TRUTHS)
        return {"type": ["boolean", "string", "integer"], "pattern": f"^({words})$", "minimum": 0, "maximum": 1}

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": r"^[-+]?[\d_]+$"}

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        return super().float_schema(schema) | {
            "type": ["number", "string"],
            "pattern": r"^[-+]?[\d_.]+([eE][-+]?\d+)?$",
        }

    def field_title_should_be_set(self, schema: object) -> bool:
        return False
