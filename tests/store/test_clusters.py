"""Copies count once, and keep to one split."""

import json

import pyarrow.parquet as pq
import pytest

from requal.pipeline.inputs import Inputs
from requal.store.workspace import Workspace
from support.projects import make_project, stored, write_csv

HALVES = {"development": 0.5, "qualification": 0.5}
SPELLINGS = (
    str,
    str.upper,
    str.lower,
    lambda text: text.replace(" ", "  "),
    lambda text: text.replace(" ", "\u00a0") + "\u200b",
    lambda text: text.replace(" ", "", 1) + " ?!",
    lambda text: text.replace(" ", "\n").replace("é", "e\u0301") + "。",
)


def population(project):
    with Workspace(project) as space, Inputs(space).stored():
        return {row["id"]: row for row in space.db.connection.table("population").to_arrow_table().to_pylist()}


def copies(shape, count=6, spellings=SPELLINGS):
    return [
        {"id": f"{n}-{k}"} | shape(spell(f"Straße {n} in İzmir"), spell(f"Café οδός {n} is shut"), f"{n}-{k}")
        for n in range(count)
        for k, spell in enumerate(spellings)
    ]


def asked(question, answer, _):
    return {"input": question, "output": answer}


def chat(question, answer, name):
    turns = [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
    return {"chat": json.dumps(turns), "thread": name}


def pair(_, answer, name):
    return dict(zip(("output", "other"), sorted((answer, "No idea"), reverse=name[-1] in "135"), strict=True))


SHAPES = {
    "input": (asked, {}),
    "answers to one input": (lambda question, _, name: {"input": question, "output": name}, {}),
    "output alone": (lambda _, answer, name: {"output": answer, "doc": name}, {"context": "doc"}),
    "transcript": (chat, {"messages": "chat"}),
    "transcript in threads": (chat, {"messages": "chat", "cluster": "thread"}),
    "clustered by id": (asked, {"cluster": "id"}),
    "clustered by text": (lambda question, _, name: {"topic": question, "output": name}, {"cluster": "topic"}),
    "pair": (pair, {"output_b": "other"}),
}


@pytest.mark.parametrize("name", SHAPES)
def test_copies_are_one_cluster_in_one_split(tmp_path, name):
    shape, columns = SHAPES[name]
    criterion = {"id": "good", "question": "Good?"} | ({"design": "pairwise"} if name == "pair" else {})
    rubric = {"name": "r", "version": 1, "criteria": [criterion]}
    make_project(tmp_path, copies(shape), labels=[], splits=HALVES, source={"columns": columns}, rubric=rubric)
    rows = population(tmp_path).values()
    assert len({row["cluster"] for row in rows}) == 6
    assert len({(row["id"][0], row["cluster"], row["split"]) for row in rows}) == 6
    assert all(row["touches_development"] == (row["split"] == "development") for row in rows)


def test_copies_in_a_later_source_join_the_oldest_whatever_the_shares_are_now(tmp_path):
    make_project(tmp_path, copies(asked, 20, [str]), labels=[], splits=HALVES)
    before = population(tmp_path)
    write_csv(tmp_path / "more.csv", [row | {"id": row["id"] + "b"} for row in copies(asked, 20)])
    sources = [{"path": "items.csv"}, {"path": "more.csv", "columns": {"cluster": "id"}}]
    make_project(tmp_path, copies(asked, 20, [str]), labels=[], sources=sources)
    for name, row in population(tmp_path).items():
        oldest = before[name.partition("-")[0] + "-0"]
        assert (row["cluster"], row["split"]) == (oldest["cluster"], oldest["split"])


def test_a_stock_answer_does_not_chain_clusters_and_a_new_mapping_takes_effect(tmp_path):
    rows = [
        {"id": f"{n}-{k}", "input": "Sum it up", "output": text, "thread": n, "team": n % 2}
        for n in range(10)
        for k, text in enumerate(("Hello!", f"Answer {n}"))
    ]
    for columns, count in (({}, 1), ({"cluster": "thread"}, 10), ({"cluster": "team"}, 2)):
        make_project(tmp_path, rows, labels=[], source={"columns": columns})
        assert len({row["cluster"] for row in population(tmp_path).values()}) == count


def test_older_copies_keep_their_splits_and_their_cluster_touches_development_for_good(tmp_path):
    first, second = (copies(asked, 2, SPELLINGS[:2])[k::2] for k in (0, 1))
    for name, rows in (("a", first[:1]), ("b", second)):
        write_csv(tmp_path / f"{name}.csv", rows)
    tuned, judged = {"path": "a.csv", "split": "development"}, {"path": "b.csv", "split": "qualification"}
    population(make_project(tmp_path, labels=[], sources=[tuned, judged]))
    (part,) = (tmp_path / "store" / "listings").glob("*.parquet")
    pq.write_table(pq.read_table(part).drop_columns(["cluster_key", "copy_key"]), part)  # as the first release wrote it

    make_project(tmp_path, [first[0] | {"id": "new"}], labels=[], sources=[judged, {"path": "items.csv"}])
    rows = population(tmp_path)
    assert {name: (row["split"], row["touches_development"]) for name, row in rows.items()} == {
        "0-1": ("qualification", True),
        "1-1": ("qualification", False),
        "new": ("development", True),
    }
    assert rows["new"]["cluster"] == rows["0-1"]["cluster"]
    assert len([row for row in stored(tmp_path, "items") if row["id"] == "0-1"]) == 1


def test_a_new_spelling_of_a_cluster_from_the_first_release_takes_its_split(tmp_path):
    rows = [{"id": f"{n}", "output": f"Answer {n}", "topic": f"Topic {n}"} for n in range(20)]
    how = {"labels": [], "source": {"columns": {"cluster": "topic"}}}
    before = population(make_project(tmp_path, rows, splits=HALVES, **how))
    (part,) = (tmp_path / "store" / "listings").glob("*.parquet")
    pq.write_table(pq.read_table(part).drop_columns(["cluster_key", "copy_key"]), part)

    later = [{"id": f"new {n}", "output": f"Another {n}", "topic": f"TOPIC {n}?"} for n in range(20)]
    after = population(make_project(tmp_path, rows + later, **how))
    assert [after[f"new {name}"]["split"] for name in before] == [row["split"] for row in before.values()]
    assert len(stored(tmp_path, "listings")) == 40


@pytest.mark.parametrize(
    ("first", "split"),
    [({"splits": {"acceptance": 1}}, "acceptance"), ({"source": {"split": "acceptance"}}, "qualification")],
)
def test_a_cluster_that_drew_acceptance_keeps_it_and_a_source_set_to_it_draws_nothing_after_it(tmp_path, first, split):
    old, new = ([{"id": name, "input": "Why?", "output": name}] for name in ("old", "new"))
    population(make_project(tmp_path, old, labels=[], **first))
    assert population(make_project(tmp_path, old + new, labels=[]))["new"]["split"] == split
