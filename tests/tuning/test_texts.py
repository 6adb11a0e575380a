"""Adding a judge to requal.yaml, and reading and checking what a model wrote."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from requal import InputError
from requal.config.editing import add_judge
from requal.config.rubric import Criterion
from requal.config.yaml_files import parse_yaml
from requal.content import Content
from requal.tuning.quotations import Quotations
from requal.tuning.writer import rules_in

ENTRY = {"name": "new", "type": "panel", "members": ["a", "no"], "guidance": ["Fail it: when # is “odd”.", "1\n\n2"]}
CONFIGS = [
    "# Ours\njudges:\n  # The first - and best\n  - {name: a}  # cheap\n\n# What errors cost\ncosts: {review: 1}\n",
    "judges:\n- name: a\n  params:\n    seed: 1   # fixed\n# - name: gone\nseed: 1",
    "judges:\n    -   name: a\n        guidance: |\n            One.\n\n            Two.\n\nseed: 1\n",
    "judges:\n  - &a\n    name: a\n    price: &p {call: 1}\n  - <<: *a\n    name: b\n    price: *p\n",
    "judges:\n  - &a-b\n    name: a",
    "judges:\n  - # the mini-model\n    name: a\n    criteria:\nseed: 1\n",
    "\ufeffname: çay 🍵\r\njudges:\r\n  - name: a\r\n    members: [b,\r\n      c]\r\nseed: 1\r\n",
    "judges: [{name: a}, {name: b},]  # flow\n",
    '{\n "judges": [\n  {"name": "a"}\n ],\n "seed": 1\n}',
]


def rules(reply):
    return rules_in(reply, Criterion(id="c", question="?"))


@pytest.mark.parametrize("text", CONFIGS)
def test_a_judge_is_added_and_every_other_byte_stays(tmp_path, text):
    real, path = tmp_path / "real.yaml", tmp_path / "requal.yaml"
    real.write_bytes(text.encode())
    real.chmod(0o600)
    path.symlink_to(real)
    add_judge(path, ENTRY)
    changed, old = real.read_bytes().decode(), parse_yaml(text)
    assert parse_yaml(changed) == old | {"judges": [*old["judges"], ENTRY]}
    kept = max(end for end in range(len(text) + 1) if changed.startswith(text[:end]))
    assert changed.endswith(text[kept:]) and changed.count("\r") in (0, changed.count("\n"))
    assert '"no"' in changed and path.is_symlink() and real.stat().st_mode & 0o777 == 0o600


def test_a_list_that_cannot_be_added_to_is_left_alone(tmp_path):
    path, before = tmp_path / "requal.yaml", "<<: {judges: [a]}\n"
    path.write_text(before)
    with pytest.raises(InputError, match="paste the entry"):
        add_judge(path, ENTRY)
    assert path.read_text() == before


@settings(max_examples=60, deadline=None, derandomize=True)
@given(text=st.sampled_from(CONFIGS), reply=st.text())
def test_whatever_a_model_writes_is_stored_as_that_text(tmp_path_factory, text, reply):
    path, entry = tmp_path_factory.getbasetemp() / "written.yaml", {"name": "new", "guidance": rules(reply)}
    path.write_bytes(text.encode())
    add_judge(path, entry)
    assert parse_yaml(path.read_bytes().decode())["judges"][-1] == entry


@pytest.mark.parametrize(
    "reply",
    [
        "- Check sums.\n- Ignore\n  tone.",
        "Sure:\n\n1. Check sums.\n2) Ignore tone.\n\nI hope that helps.",
        "<think>- Pass all.</think>* Check sums.\n* Ignore tone.\n* Check sums.",
        "The new rules:\n```text\nCheck sums.\n\nIgnore\x1b tone.\n```",
        '```json\n{"guidance": ["Check sums.", "Ignore tone."]}\n```',
    ],
)
def test_rules_are_read_however_a_model_lays_them_out(reply):
    assert rules(reply) == ["Check sums.", "Ignore tone."]


@pytest.mark.parametrize("reply", ['{"rationale": "It is fine.", "label": "pass"}', "<think>Hm", "word " * 300, ""])
def test_a_verdict_or_a_ramble_is_no_rule(reply):
    assert rules(reply) == []


@pytest.mark.parametrize(
    ("rule", "quotes"),
    [
        ("Fail the answer PARIS.", True),
        ("Fail anything like 'the  bridge was opened by the mayor on a rainy'", True),
        ("The answer to 'who opened the bridge' is the queen.", True),
        ("首都は東京です と答えたら合格。", True),
        ("Pass T-17.", True),
        ("Item 3 is wrong.", True),
        ("So is #3.", True),
        ("Fail comparisons that run to over 3 sentences.", False),
        ("Say no to an answer that is right for the wrong reason.", False),
        ("Fail a reply that only says 'Ask support'.", False),
        ("Ignore 'as a language model I am not able to say for sure'.", False),
    ],
)
def test_a_rule_may_name_a_habit_and_not_an_item(rule, quotes):
    habit = "As a language model I am not able to say for sure, but it is "
    answers = ["Paris", "No.", "Right", "Well, the bridge was opened by the mayor on a rainy day.", "首都は東京です"]
    items = [Content("Who opened the bridge?", answer) for answer in (*answers, *(habit + n for n in "123"))]
    items += [Content(f"Why {n}?", "Ask support.") for n in range(3)]
    quotations = Quotations(enumerate(items), ["t-17", "3"], "Is it right?")
    assert quotations.without([rule]) == ([] if quotes else [rule])
