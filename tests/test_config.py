import pytest

from requal.config.project import Project
from requal.errors import InputError

CONFIG = """\
name: support
sources:
  - path: outputs.csv
    columns: {id: id, input: question, output: answer}
    slices: [language]
labels:
  - path: labels.csv
    kind: human
rubrics: [rubric.yaml]
judges:
  - {name: logged, type: column, column: old, values: {yes: pass, 0: fail}}
"""
RUBRIC = "name: correct\ncriteria:\n  - id: correct\n    question: Is it right?\n"


def load(folder, config=CONFIG, rubric=RUBRIC):
    (folder / "requal.yaml").write_text(config)
    (folder / "rubric.yaml").write_text(rubric)
    return Project(folder)


def test_words_that_yaml_would_retype_stay_words(tmp_path):
    assert load(tmp_path).judge("logged").values == {"yes": "pass", "0": "fail"}


def test_a_policy_change_keeps_the_other_defaults_and_changes_the_hash(tmp_path):
    default = load(tmp_path).settings.policy
    changed = load(tmp_path, CONFIG + "policy: {monitoring: {false_pass: 0.1}}").settings.policy
    assert (changed.monitoring.false_pass, changed.monitoring.agreement) == (0.1, 0.8)
    assert changed.hash != default.hash


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("slices:", "slises:", ["line 5", '"slises"', 'Did you mean "slices"?']),
        ("input: question", "imput: question", ["line 4", 'Did you mean "input"?']),
        ("column: old", "colum: old", ["line 11", 'Did you mean "column"?']),
        ("type: column", "type: colunm", ["line 11", 'Did you mean "column"?']),
        ("    kind: human\n", "", ["line 7", '"kind"', "kind: human"]),
        ("kind: human", "kind: people", ["line 8", '"people"', "'program'"]),
        ("name: support", "name: support\nname: twice", ["line 2", "duplicate key"]),
        ("name: support", "name: s\npolicy: {monitoring: {fals_pass: 1}}", ['Did you mean "false_pass"?']),
        ("name: support", "name: s\nsplits: {development: 0.5}", ["line 2", "add up to 0.5"]),
        ("name: support", "name: s\nhigh_risk: {langauge: tr}", ["line 2", 'Did you mean "language"?']),
        ("name: support", "name: s\nsampling: {annotators: []}", ["line 2", "annotators"]),
        ("name: support", "name: " + "[" * 500, ["not valid YAML"]),
        ("name: support", "name:\xa0support", ["Line 1 holds a no-break space"]),
        ("[rubric.yaml]", "[gone.yaml]", ["gone.yaml", "No such file"]),
    ],
)
def test_a_mistake_is_told_with_its_line_and_fix(tmp_path, old, new, told):
    with pytest.raises(InputError) as raised:
        load(tmp_path, CONFIG.replace(old, new))
    for part in told:
        assert part in str(raised.value)


def test_aliases_that_unfold_without_end_are_refused(tmp_path):
    levels = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
    with pytest.raises(InputError, match="unfolds"):
        load(tmp_path, "\n".join(["a0: &a0 [x]", *levels]))


def test_an_ordinal_criterion_needs_a_pass_threshold_on_its_scale(tmp_path):
    ordinal = RUBRIC + "    design: ordinal\n    labels: {1: poor, 2: fair, 3: good}\n"
    with pytest.raises(InputError, match=r"pass_at .* \[2, 3\]"):
        load(tmp_path, rubric=ordinal + "    pass_at: 7\n")
    assert load(tmp_path, rubric=ordinal + "    pass_at: 3\n").criterion(None).scale.failing == {"1", "2"}
