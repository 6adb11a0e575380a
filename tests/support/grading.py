"""A project with no data, and grading in it through the engine."""

import json
from datetime import UTC, datetime

from requal.config.project import Project
from requal.content import Content
from requal.judges.engine import Engine
from requal.judges.jobs import Job
from requal.records.lock import LockFile

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
CORRECT = {"id": "correct", "question": "Is the answer right?"}


def make_project(folder, judges, criteria=(CORRECT,), files=None, **settings):
    """JSON is YAML, so the config is written as JSON."""
    folder.mkdir(exist_ok=True)
    config = {"name": "test", "sources": [{"path": "items.csv"}], "rubrics": ["rubric.yaml"], "judges": judges}
    (folder / "requal.yaml").write_text(json.dumps(config | settings, indent=1))
    (folder / "rubric.yaml").write_text(json.dumps({"name": "rubric", "criteria": criteria}, indent=1))
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return Project(folder)


def model_judge(provider, **keys):
    return {"name": "judge", "type": "openai", "model": "small", "base_url": provider.url} | keys


def python_judge(function="grade", **keys):
    return {"name": "judge", "type": "python", "function": f"judges:{function}"} | keys


def jobs_for(project, contents, **keys):
    """A job for each Content or output, whose revision is its position."""
    criteria = tuple(project.criteria.values())
    contents = [content if isinstance(content, Content) else Content("Question?", str(content)) for content in contents]
    return [Job(str(i), content, **{"criteria": criteria} | keys) for i, content in enumerate(contents)]


def open_engine(project, lock=None, now=NOW, **keys):
    return Engine(project, lock or LockFile(), now=now, **keys)


def grade(project, contents, judge="judge", *, into=None, job=None, **engine_keys):
    """The judgments, in the order of `contents`, and the engine's tally. `job` holds keys for every job."""
    judgments = [] if into is None else into
    with open_engine(project, **engine_keys) as engine:
        engine.grade(judge, jobs_for(project, contents, **job or {}), judgments.extend)
    return sorted(judgments, key=lambda judgment: int(judgment.revision)), engine.calls


def verdicts(project, contents, judge="judge", **keys):
    return [judgment.verdict for judgment in grade(project, contents, judge, **keys)[0]]
