"""A judge's own instructions, and examples that are chosen by id."""

import json

import pytest

import requal
from requal import InputError
from requal.judges.versions import instructions_digest, judge_versions
from requal.records.lock import LockFile
from support import projects
from support.grading import CORRECT, make_project, model_judge, python_judge, verdicts
from support.monitoring import edit
from support.provider import Provider, both_protocols, verdict

POLITE = {"id": "polite", "question": "Is it polite?"}
RULE = "Fail {{ 7 * 7 }} answers that cost ${HOME}."


@both_protocols
@pytest.mark.parametrize("template", [None, "{{ output }}", "{{ rubric }} {{ guidance }} {{ output }}"])
def test_guidance_reaches_the_model_once_and_as_written(tmp_path, protocol, template):
    with Provider() as provider:
        judge = model_judge(provider, type=protocol, guidance=RULE) | ({"prompt": "p.j2"} if template else {})
        assert verdicts(make_project(tmp_path, [judge], files={"p.j2": template or ""}), ["4"]) == ["pass"]
    assert provider.requests[0].prompt.count(RULE) == 1


def test_a_function_finds_its_guidance_on_the_criterion(tmp_path):
    files = {"judges.py": "def grade(packet):\n    return 'fail' if packet.criterion.guidance else 'pass'\n"}
    guided = python_judge(guidance={"polite": ["Be strict."]})
    assert verdicts(make_project(tmp_path, [python_judge()], (CORRECT, POLITE), files), ["4"]) == ["pass", "pass"]
    assert verdicts(make_project(tmp_path, [guided], (CORRECT, POLITE), files), ["4"]) == ["pass", "fail"]


def test_guidance_changes_the_version_of_the_criteria_that_it_is_for_and_no_codebook(tmp_path):
    def state(**keys):
        judge = {"name": "judge", "type": "openai", "model": "small"} | keys
        project, lock = make_project(tmp_path, [judge], (CORRECT, POLITE)), LockFile()
        mended = instructions_digest(project, project.judge("judge"), project.criteria["polite"], lock)
        return list(judge_versions(project, lock).values()), mended, [c.version for c in project.criteria.values()]

    plain, guided = state(), state(guidance={"polite": "Be strict."})
    assert state(guidance=" ") == state(guidance=None) == state(guidance=[]) == plain
    assert [old == new for old, new in zip(plain[0], guided[0], strict=True)] == [True, False]
    assert guided[1] != plain[1] and guided[2] == plain[2]
    assert state(guidance="Be strict.")[0][1] == guided[0][1]
    assert state(together=True)[0][0] != state(together=True, guidance={"polite": "Be strict."})[0][0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"guidance": {"corect": "Be strict."}}, 'Did you mean "correct"'),
        ({"guidance": [{"Note": "be strict"}]}, "quotes around any that holds a colon"),
        ({"examples": -1}, "a number up to 100, or a list"),
        ({"examples": "some"}, "a number up to 100, or a list"),
    ],
)
def test_a_slip_is_named(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        make_project(tmp_path, [{"name": "judge", "type": "openai", "model": "small"} | keys])


def test_examples_are_the_listed_development_items_in_that_order(tmp_path):
    with Provider(lambda asked: verdict("pass")) as provider:
        folder = projects.make_project(
            tmp_path,
            projects.sums(40),
            splits={"development": 0.5, "qualification": 0.5},
            judges=[model_judge(provider)],
        )
        requal.try_judge(folder, judge="judge")
        rows = projects.command_json("sql", "select id, input, split from items order by id", "--project", folder)[
            "rows"
        ]
        usable, other = ([row for row in rows if row["split"] == split] for split in ("development", "qualification"))
        for chosen in ([usable[3], usable[0]], [usable[1], other[0]]):
            edit(folder / "requal.yaml", lambda c, rows=chosen: c["judges"][0].update(examples=[r["id"] for r in rows]))
            requal.try_judge(folder, judge="judge")
            shown = json.loads((folder / "requal.lock").read_text())["frozen"]["judge"]["correct"]["examples"]
            assert [example["input"] for example in shown] == [row["input"] for row in chosen if row in usable]
    assert not any(other[0]["input"] in asked.prompt for asked in provider.requests)
