import subprocess
import sys

import pytest

from requal.config.rubric import Example
from requal.judges.versions import is_recorded, judge_version, runs_warm
from requal.records.lock import Frozen, LockFile, Thresholds
from support.grading import CORRECT, make_project, python_judge

MODEL = {"name": "judge", "type": "openai", "model": "small"}
COLUMN = {"name": "judge", "type": "column", "column": "old", "score": "p"}
POLITE = {"id": "polite", "question": "Is it polite?"}
FILES = {"judges.py": "import helper\nraise SystemExit\n", "helper.py": "X = 1\n", "p.j2": "{{ output }}"}


def version(folder, *judges, criteria=(CORRECT,), files=None, frozen=None):
    project = make_project(folder, list(judges), criteria, FILES | (files or {}))
    lock = LockFile(frozen={"judge": {"correct": frozen}} if frozen else {})
    return judge_version(project, project.judge("judge"), project.criterion("correct"), lock)


def test_released_versions_never_change(tmp_path):
    assert [version(tmp_path, judge) for judge in (MODEL, COLUMN, python_judge())] == [
        "69d981b839fafec9",
        "335600e8734c232a",
        "30347390ec31d86b",
    ]


def test_all_that_can_change_a_verdict_changes_the_version(tmp_path):
    changes = [
        {},
        {"model": "large"},
        {"type": "anthropic"},
        {"base_url": "http://127.0.0.1:1"},
        {"params": {"seed": 1}},
    ]
    changes += [
        {"votes": 3},
        {"parser": {"regex": "x"}},
        {"values": {"ok": "pass"}},
        {"version": "2"},
        {"prompt": "p.j2"},
    ]
    changes += [{"thresholds": "auto"}, {"examples": 1}]
    edits = [{"question": "True?"}, {"rules": ["Be kind."]}, {"fields": ["output"]}, {"verify": {"regex": "x"}}]
    edits += [{"design": "ordinal", "labels": {1: "", 2: "", 3: ""}, "pass_at": level} for level in (2, 3)]
    frozen = Frozen(
        examples=(Example(output="x", label="pass"),), thresholds={"default": Thresholds(fail_below=0, pass_from=1)}
    )
    panel = {"name": "judge", "type": "panel", "members": ["member"]}
    found = [
        *(version(tmp_path, MODEL | change) for change in changes),
        *(version(tmp_path, MODEL, criteria=[CORRECT | edit]) for edit in edits),
        *(version(tmp_path, MODEL | change, frozen=frozen) for change in changes[-2:]),
        *(version(tmp_path, MODEL | {"together": True}, criteria=[CORRECT, POLITE | edit]) for edit in edits[:2]),
        version(tmp_path, MODEL | {"prompt": "p.j2"}, files={"p.j2": "{{ output }}!"}),
        *(version(tmp_path, python_judge(), files=files) for files in ({}, {"judges.py": ""}, {"helper.py": "X = 2"})),
        *(version(tmp_path, COLUMN | change) for change in ({}, {"column": "new"}, {"values": {"ok": "pass"}})),
        *(version(tmp_path, panel, MODEL | change | {"name": "member"}) for change in changes[:2]),
    ]
    assert len(set(found)) == len(found)


def test_nothing_else_does(tmp_path):
    running = {
        "concurrency": 2,
        "price": {"input": 1},
        "api_key_env": "K",
        "timeout": 1,
        "retries": 1,
        "family": "f",
        "votes": 1,
    }
    probing = {"rewordings": ["True?"], "skip_probes": {"length": "why"}, "labels_from": 1}
    assert version(tmp_path, MODEL | running, criteria=[CORRECT | probing, POLITE]) == version(tmp_path, MODEL)
    windows = {name: text.replace("\n", "\r\n") for name, text in FILES.items()}
    assert version(tmp_path / "elsewhere", python_judge(), files=windows) == version(tmp_path, python_judge())


@pytest.mark.parametrize(
    ("member", "warm", "recorded"),
    [
        (MODEL, False, False),
        (MODEL | {"params": {"temperature": 0.7}}, True, False),
        (MODEL | {"params": {"temperature": None}}, True, False),
        (COLUMN, False, True),
    ],
)
def test_a_panel_is_warm_or_recorded_if_a_member_is(tmp_path, member, warm, recorded):
    project = make_project(tmp_path, [member, {"name": "panel", "type": "panel", "members": ["judge"]}])
    panel = project.judge("panel")
    assert (runs_warm(project, panel), is_recorded(project, panel)) == (warm, recorded)


def test_versions_need_no_heavy_import():
    code = "import sys, requal.judges.versions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"aiohttp", "jinja2", "duckdb", "pandas", "numpy", "sqlite3"} & set(loaded)
