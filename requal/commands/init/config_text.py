"""A proposal as the text of requal.yaml and of a rubric."""

import io
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML

from requal.commands.init.columns import PARTIAL
from requal.commands.init.proposal import Proposal, ProposedCriterion, RecordedJudge

RUBRIC = "rubrics/quality.yaml"
PASS_FROM = 0.5
_MEANINGS = {"pass": "it is so", "fail": "it is not so", "insufficient_evidence": "what is shown cannot tell"}


def rubric_text(proposal: Proposal) -> str:
    heading = "# Write here the question that your labellers and judges answer, before the first run.\n"
    return heading + _yaml({"name": "quality", "version": 1, "criteria": list(map(_criterion, proposal.criteria))})


def config_text(name: str, source: Mapping[str, Any], proposal: Proposal) -> str:
    """`source` has the source's keys, its slices and reference separator aside."""
    separator = {"reference_separator": proposal.reference_separator} if proposal.reference_separator else {}
    whole = {**source, "slices": list(proposal.slices), **separator}
    text = _yaml({"name": name or "audit", "sources": [whole], "rubrics": [RUBRIC]})
    is_one_of_several = len(proposal.criteria) > 1
    labelled = [criterion for criterion in proposal.criteria if criterion.labels]
    entries = [_labels(source, each, is_one_of_several=is_one_of_several) for each in labelled]
    if stated := [entry for entry in entries if entry["kind"] != "KIND"]:
        text += _yaml({"labels": stated})
    if unstated := [entry for entry in entries if entry not in stated]:
        text += "# To use these labels, remove the # signs and set kind to human, program or model.\n"
        text += "".join(f"# {line}\n" for line in _yaml({"labels": unstated}).splitlines()[bool(stated) :])
    judges = [
        _judge(judge) | ({"criteria": [criterion.id]} if is_one_of_several else {})
        for criterion in proposal.criteria
        for judge in criterion.judges
    ]
    return text + _yaml({"judges": judges})


def _criterion(proposed: ProposedCriterion) -> dict[str, Any]:
    scale = proposed.scale
    criterion: dict[str, Any] = {"id": proposed.id, "question": proposed.question}
    criterion |= {"labels": dict(_MEANINGS)} if scale.design == "pointwise" else {"design": scale.design}
    if scale.design == "ordinal":
        criterion["labels"] = {int(level): "" for level in scale.decisions}
        criterion["pass_at"] = int(scale.decisions[len(scale.failing)])
    return criterion


def _labels(source: Mapping[str, Any], criterion: ProposedCriterion, *, is_one_of_several: bool) -> dict[str, Any]:
    columns = source.get("columns", {})
    key = {field: columns[field] for field in ("id", "system", "epoch") if field in columns}
    label = list(criterion.labels) if len(criterion.labels) > 1 else criterion.labels[0]
    entry = {name: source[name] for name in ("path", "encoding") if name in source} | {"kind": criterion.kind or "KIND"}
    return entry | ({"criterion": criterion.id} if is_one_of_several else {}) | {"columns": key | {"label": label}}


def _judge(judge: RecordedJudge) -> dict[str, Any]:
    options = {
        "score": judge.score,
        "rationale": judge.rationale,
        "thresholds": judge.is_score and {"fail_below": PASS_FROM, "pass_from": PASS_FROM},
        "values": judge.gives_partial and {PARTIAL: "fail"},
    }
    return {"name": judge.column, "type": "column", "column": judge.column} | {k: v for k, v in options.items() if v}


def _yaml(value: object) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = None, 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(value, text)
    return text.getvalue()
