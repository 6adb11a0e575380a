"""The JSON Schemas agree with the loader."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from pydantic import ValidationError

import requal
from requal.commands.schema import MODELS
from requal.config.yaml_files import parse_yaml
from support.projects import command_json, sums, write_csv

ROOT = Path(__file__).parents[2]
SHIPPED = [path for folder in ("data/demo", "data/template", "examples") for path in (ROOT / folder).rglob("*.yaml")]
LEAST = {
    "config": {"name": "n", "sources": [{"path": "a.csv"}], "rubrics": "r.yaml"},
    "rubric": {"name": "n", "criteria": [{"id": "c", "question": "q"}]},
}


def faults(schema, value):
    """As an editor sees it, with every key as text."""
    return [error.message for error in Draft202012Validator(schema).iter_errors(json.loads(json.dumps(value)))]


@pytest.mark.parametrize("path", sorted(SHIPPED), ids=lambda path: str(path.relative_to(ROOT)))
def test_shipped_files_validate(path):
    assert (
        faults(requal.schema("config" if path.name == "requal.yaml" else "rubric"), parse_yaml(path.read_text())) == []
    )


@pytest.mark.parametrize(
    ("kind", "text", "sound"),
    [
        ("config", "name: 2024", True),
        ("config", "high_risk: {tier: 1, flagged: [true, x]}", True),
        ("config", "policy: {monitoring: {false_pass: 0.2}, kappa_waiver: {false_block: 0.2}}", True),
        ("config", "probes: {texts: {hedge: Maybe}}", True),
        ("config", "seed: '7'", True),
        ("config", "sources: [{path: a, slices: language, synthetic: yes, columns: {output_a: a}}]", True),
        ("config", "labels: [{path: a, kind: human, columns: {label: [a, 2]}, values: {1: pass}}]", True),
        ("config", "judges: [{name: c, type: cascade, stages: [a, {judge: b, stop_on: fail}, person]}]", True),
        ("config", "judges: [{name: m, type: anthropic, model: 3.5, thresholds: auto, params: {a: [1]}}]", True),
        ("config", "rubrics: []", False),
        ("config", "name: ''", False),
        ("config", "seed: seven", False),
        ("config", "sources: [{path: a, synthetic: perhaps}]", False),
        ("config", "policy: {monitoring: {false_pass: 25}}", False),
        ("config", "policy: {monitorring: {}}", False),
        ("config", "labels: [{path: a}]", False),
        ("config", "judges: [{name: m, type: openai}]", False),
        ("config", "judges: [{name: m, type: openai, model: x, temperature: 0}]", False),
        (
            "rubric",
            "criteria: [{id: 1, question: q, design: ordinal, labels: {1: a, 2: b}, pass_at: 2, rules: r}]",
            True,
        ),
        ("rubric", "criteria: [{id: c}]", False),
        ("rubric", "criteria: [{id: c, question: q, design: stars}]", False),
    ],
)
def test_schema_and_loader_agree(kind, text, sound):
    value = LEAST[kind] | parse_yaml(text)
    try:
        loads = bool(MODELS[kind].model_validate(value))
    except ValidationError:
        loads = False
    assert (loads, not faults(requal.schema(kind), value)) == (sound, sound)


def test_a_field_is_described_by_its_docstring():
    assert requal.schema("config")["properties"]["high_risk"]["description"].startswith("The slice in which a missed")


@pytest.mark.parametrize("own_file", [False, True])
def test_init_points_each_file_at_a_local_schema(tmp_path, own_file):
    source = write_csv(tmp_path / "outputs.csv", sums(30)) if own_file else None
    requal.init(tmp_path / "audit", source=source)
    files = list((tmp_path / "audit").rglob("*.yaml"))
    assert len(files) == 2
    for file in files:
        place = re.match(r"# yaml-language-server: \$schema=(\S+)\n", file.read_text())[1]
        schema = json.loads((file.parent / place).read_text())
        Draft202012Validator.check_schema(schema)
        assert schema == command_json("schema", "config" if file.name == "requal.yaml" else "rubric")
        assert faults(schema, parse_yaml(file.read_text())) == []
