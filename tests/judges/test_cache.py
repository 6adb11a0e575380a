"""The call cache: what it keeps through kills, upgrades and company, and when a kept reply is not used."""

import json
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from requal.config.project import Project
from requal.errors import InputError, Interrupted
from requal.judges.calls import cache as cache_module
from requal.judges.calls.cache import Cache, CacheReader
from requal.judges.calls.call import Reply
from support.grading import NOW, grade, jobs_for, make_project, model_judge, open_engine, verdicts
from support.provider import Answer, Fault, even_passes, expected, verdict

RELEASED = Path(__file__).parents[1] / "fixtures" / "released_cache" / "cache.zip"
DAY = NOW.date().isoformat()


def asked_of(path, statement):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(statement).fetchone()[0]


def test_the_cache_needs_no_shared_memory_and_ends_as_one_file(tmp_path, provider):
    project, seen = make_project(tmp_path, [model_judge(provider)]), set()
    grade(project, range(20), on_progress=lambda _: seen.update(path.name for path in project.store_path.glob("*")))
    assert "calls.sqlite" in seen and not any(name.endswith(("-wal", "-shm")) for name in seen)
    assert [path.name for path in project.store_path.iterdir()] == ["calls.sqlite"]
    assert asked_of(project.store_path / "calls.sqlite", "pragma journal_mode") == "delete"


@pytest.mark.parametrize("held_open", [False, True])
def test_a_released_cache_opens_whole_with_its_write_ahead_log(tmp_path, held_open):
    with zipfile.ZipFile(RELEASED) as archive:
        archive.extractall(tmp_path)
    project, path = Project(tmp_path), tmp_path / "store" / "calls.sqlite"
    with closing(sqlite3.connect(path)) as other_process:
        if held_open:
            other_process.execute("select * from replies").fetchall()
        for judge, version in json.loads((tmp_path / "versions.json").read_text()).items():
            judgments, _ = grade(project, range(3), judge, cached_only=True)
            assert [(judgment.verdict, judgment.judge_version) for judgment in judgments] == [("pass", version)] * 3
    with closing(Cache(path)) as cache:
        assert cache.spent(DAY)[0] == 15
    assert asked_of(path, "pragma journal_mode") == "delete"
    assert [file.name for file in path.parent.iterdir()] == ["calls.sqlite"]


def test_processes_share_the_cache_and_leave_each_others_backlog_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "COMMIT_REPLIES", 2)
    path = tmp_path / "calls.sqlite"
    with closing(Cache(path)) as first:
        first.spend_later(DAY, (1, 10, 0.5))
        first.put(b"a", Reply("one"))
        with closing(Cache(path)) as second:
            first.put(b"b", Reply("two"))
            assert (second.get(b"a").text, second.spent(DAY)) == ("one", (1, 10, 0.5))


def test_a_backlog_that_a_killed_process_left_is_taken_in_up_to_its_last_whole_line(tmp_path):
    path = tmp_path / "calls.sqlite"
    lines = f'spent {DAY} [1, 10, 0.5]\nreply 61 {{"text": "one"}}\nreply 62 {{"text": "tw'
    (tmp_path / "calls.sqlite.0.backlog").write_text(lines)
    assert CacheReader(path).get(b"a").text == "one"
    for _ in range(2):
        with closing(Cache(path)) as cache:
            assert (cache.get(b"a").text, cache.get(b"b"), cache.spent(DAY)) == ("one", None, (1, 10, 0.5))


def test_a_commit_that_fails_loses_no_reply_and_its_public_message_has_no_path(tmp_path):
    path = tmp_path / "calls.sqlite"
    cache = Cache(path)
    cache.put(b"a", Reply("one"))
    cache._db.execute("pragma query_only = true")
    with pytest.raises(Interrupted) as error:
        cache.close()
    assert str(path) in error.value.private and str(tmp_path) not in error.value.public
    with closing(Cache(path)) as cache:
        assert cache.get(b"a").text == "one"


def test_a_cached_reply_from_another_model_is_asked_for_again_and_replaced(tmp_path, provider):
    project = make_project(tmp_path, [model_judge(provider)])
    grade(project, [0])
    provider.script = lambda asked: Answer(verdict("pass"), model="swapped")
    judgments, calls = grade(project, [0, 1], served_models={"small-served"})
    assert ([judgment.served_model for judgment in judgments], calls.made) == (["small-served", "swapped"], 1)

    provider.script = even_passes
    with open_engine(project, served_models={"small-served"}) as engine:
        assert engine.estimate("judge", jobs_for(project, [0, 1])).calls == 1
    assert verdicts(project, [0, 1], served_models={"small-served"}) == ["pass", "fail"]
    assert (verdicts(project, [0, 1]), provider.count) == (["pass", "fail"], 3)


def test_grading_from_the_cache_alone_sends_nothing(tmp_path, provider):
    project = make_project(tmp_path, [model_judge(provider)])
    grade(project, [0])
    (kept, missing), calls = grade(project, [0, 1], cached_only=True)
    assert (kept.verdict, missing.error_cause, calls.made, calls.cached, provider.count) == (
        "pass",
        "transport",
        0,
        0,
        1,
    )


def test_a_damaged_cache_is_named(tmp_path, provider):
    project = make_project(tmp_path, [model_judge(provider)], files={"store/calls.sqlite": "not a database" * 99})
    with pytest.raises(InputError, match=r"calls\.sqlite: the call cache is damaged"):
        grade(project, [1])


RUN = """
import sys
from requal.config.project import Project
from support.grading import grade
kept = []
try:
    grade(Project(sys.argv[1]), range(60), into=kept)
finally:
    print(len(kept))
"""


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_repeats_only_the_calls_that_were_in_flight(tmp_path, provider, stop):
    provider.script = lambda asked: even_passes(asked) if provider.count <= 25 else Fault("stall")
    project = make_project(tmp_path, [model_judge(provider, concurrency=4)])
    command = [sys.executable, "-c", f"import signal; signal.signal(2, signal.default_int_handler)\n{RUN}", tmp_path]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        while provider.count < 29 and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(stop)
        printed, complaints = run.communicate(timeout=30)
    assert printed.split() == ([b"25"] if stop == signal.SIGINT else [])
    assert b"Unclosed" not in complaints
    provider.script = even_passes
    assert (verdicts(project, range(60)), provider.count) == (expected(60), 60 + 4)
