"""What makes a judge's instructions new."""

import pytest

from requal.config.project import Project
from requal.judges.versions import instructions_digest
from requal.records.lock import LockFile
from support.projects import RUBRIC, make_project

MODEL = {"type": "openai", "model": "small", "base_url": "http://127.0.0.1:9/v1"}


def digests(folder, change=None, name="inner", **project):
    """Of a model judge, and of a panel and a cascade that consult it."""
    judges = [
        MODEL | {"name": name} | (change or {}),
        {"name": f"{name}-panel", "type": "panel", "members": [name]},
        {"name": f"{name}-cascade", "type": "cascade", "stages": [name]},
    ]
    make_project(folder, judges=judges, **project)
    (folder / "prompt.txt").write_text("Grade {{ output }}")
    config = Project(folder)
    return [
        instructions_digest(config, judge, config.criteria["correct"], LockFile()) for judge in config.judges.values()
    ]


@pytest.mark.parametrize("change", [{"model": "large"}, {"base_url": None}, {"type": "anthropic"}, {"concurrency": 2}])
def test_a_name_or_a_model_is_no_instruction(tmp_path, change):
    assert digests(tmp_path) == digests(tmp_path, change, name="other")


@pytest.mark.parametrize(
    "edit",
    [
        {"change": {"prompt": "prompt.txt"}},
        {"change": {"version": "2"}},
        {"change": {"params": {"system": "Fail item 7."}}},
        {"change": {"thresholds": {"fail_below": 0.6, "pass_from": 0.6}}},
        {"rubric": RUBRIC | {"criteria": [RUBRIC["criteria"][0] | {"rules": ["Fail item 7."]}]}},
    ],
)
def test_an_edit_makes_the_judge_new_and_those_that_consult_it(tmp_path, edit):
    assert not set(digests(tmp_path)) & set(digests(tmp_path, **edit))
