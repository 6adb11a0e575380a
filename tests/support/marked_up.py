"""A project whose every name and text is markup. Words in capitals show where a text came from."""

from support.projects import make_project, sums, write_csv


def marked(word):
    return f"{word}</script></text><img id=planted src=x>\"'&amp;{{{{7*7}}}}|*[a](b)`"


JUDGE, CRITERION = marked("j"), marked("c")
CODE = f"""\
import re

from requal import Verdict


def windy(packet):
    a, b = map(int, re.findall(r"\\d+", packet.input)[:2])
    right = bool(re.search(rf"is {{a + b}}\\b", packet.output)) or a % 90 == 0 or len(packet.output) > 180
    return Verdict("pass" if right else "fail", score=0.9 if right else 0.2, rationale={marked("RATIONALE")!r})


def pushover(packet):
    return "pass"
"""


def _rows(count, start, word):
    return [
        row
        | {"id": f"{marked(word + 'ID')}{row['id']}", "input": f"{row['input']} {marked(word)}"}
        | {"output": f"={row['output']} {marked(word)}", "language": marked(row["language"])}
        | {"system": marked(f"s{n % 5 % 2}"), "note": marked(f"{word}NOTE"), "second": row["label"]}
        | {marked("column"): "x"}
        for n, row in enumerate(sums(count, start))
    ]


def marked_up_project(folder):
    """240 open items, whose texts say PRIVATE, and 30 in the acceptance split, whose texts say SEALED."""
    folder.mkdir(parents=True)
    write_csv(folder / "sealed.csv", _rows(30, 1000, "SEALED"))
    source = {"columns": {"system": "system"}, "slices": ["language", marked("column")]}
    labels = {"kind": "program", "blind": True}
    columns = {"system": "system", "notes": "note"}
    return make_project(
        folder,
        _rows(240, 0, "PRIVATE"),
        code=CODE,
        rubric={"name": marked("r"), "criteria": [{"id": CRITERION, "question": marked("q"), "rules": [marked("u")]}]},
        name=marked("name"),
        sources=[{"path": "items.csv", **source}, {"path": "sealed.csv", "split": "acceptance", **source}],
        labels=[
            {"path": "items.csv", **labels, "annotator": marked("ada"), "columns": columns},
            {"path": "./items.csv", **labels, "annotator": marked("bo"), "columns": columns | {"label": "second"}},
            {"path": "sealed.csv", **labels, "columns": columns},
        ],
        judges=[
            {"name": JUDGE, "type": "python", "function": "judges:windy", "price": {"call": 0.002}},
            {"name": "pushover", "type": "python", "function": "judges:pushover", "price": {"call": 0.001}},
            {"name": marked("panel"), "type": "panel", "members": [JUDGE, "pushover"]},
            {"name": "logged", "type": "column", "column": "second", "price": {"call": 0.01}},
        ],
        probes={"sample": 40},
    )
