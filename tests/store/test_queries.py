"""Every file under sql/ binds, reads what it is parsed to read, and is used."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import requal
from requal.store.database import Database
from requal.store.queries import query_named, query_paths
from requal.store.store import Store
from requal.store.tables import FACTS
from support.manual import ROOT

RECORDED = dict.fromkeys(("verdict", "rationale", "order"), "recorded_none") | {"score": "recorded_number"}
PARAMETERS = {"new_judgments": RECORDED, "joint_tally": {"bits": 5}, "slice_widths": {"names": ["language"]}}
"""Where a null would not bind."""


def made(db, name):
    """Make the relation with no rows, and nothing but what it is parsed to read."""
    if name in FACTS:
        return
    source = query_named(name)
    if source.is_input:
        db.supply(name, [], source.columns | ({"recorded_number": "double"} if name == "recorded" else {}))
        return
    for read in source.reads:
        made(db, read)
    db.build(source.path, **dict.fromkeys(source.parameters) | PARAMETERS.get(name, {}))


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("store")).connect() as empty:
        yield empty


@pytest.mark.parametrize("name", query_paths())
def test_a_file_binds_given_only_what_it_is_parsed_to_read(db, name):
    db.drop(*query_paths())
    made(db, name)
    assert db.connection.table(name).columns


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(branch)


def test_a_file_depends_on_nothing_but_its_values_and_what_it_is_parsed_to_read(db):
    """Or an answer that was remembered could be out of date. DuckDB's own parser is the judge."""
    changing = "select function_name from duckdb_functions() group by all having bool_and(stability <> 'CONSISTENT')"
    barred = {name for (name,) in db.connection.execute(changing).fetchall()} | {"read_parquet", "read_csv", "glob"}
    assert {"now", "random", "uuid"} <= barred
    for source in (source for source in map(query_named, query_paths()) if not source.is_input):
        (parsed,) = db.connection.execute("select json_serialize_sql(?)", [source.text]).fetchone()
        tree = list(nodes(json.loads(parsed)["statements"]))
        steps = {step["key"] for node in tree if "cte_map" in node for step in node["cte_map"]["map"]}
        named = {node["table_name"] for node in tree if node.get("type") == "BASE_TABLE"}
        assert named - steps == set(source.reads), source.path
        assert not barred & {node.get("function_name") for node in tree}, source.path
        assert not re.search(r"\bcurrent_(date|time)|\blocaltime|using sample|tablesample", source.text), source.path


def test_a_remembered_answer_follows_every_change_to_what_it_reads(tmp_path):
    def runs():
        return [row["run"] for row in db.rows("ledger/runs_named")]

    store, now = Store(tmp_path), datetime(2030, 1, 1, tzinfo=UTC)
    with store.locked(), store.connect() as db:
        for count in (1, 2, 3):
            store.append(db, FACTS["ledger"], [{"run": str(count)}], now)
            db.rows("ledger/runs_named")[0]["run"] = "changed by its caller"
            assert sorted(runs()) == sorted(runs()) == ["1", "2", "3"][:count]


def test_a_relation_that_was_extended_or_dropped_is_made_again():
    def systems():
        return sorted(row["system"] for row in db.rows("items/systems"))

    with Database() as db:
        for undo in (lambda: db.extend("population", "items/systems"), lambda: db.drop("population"), lambda: None):
            db.supply("population", [{"system": "a"}], {"system": "varchar"})
            assert systems() == ["a"] and len(db.connection.table("population")) == 1
            undo()


def test_files_have_names_of_their_own_and_each_is_used():
    stems = [file.stem for file in ROOT.glob("sql/*/*.sql")]
    assert len(stems) == len(set(stems)) and not set(stems) & FACTS.keys()
    code = "".join(file.read_text() for file in Path(requal.__file__).parent.rglob("*.py"))
    read = {name for stem in stems for name in query_named(stem).reads}
    views = {name for name, path in query_paths().items() if path.startswith("views/")}
    assert [name for name, path in query_paths().items() if f'"{path}"' not in code and name not in read | views] == []
    assert not [stem for stem in stems if re.search(r"getvariable|set variable", query_named(stem).text)]


def test_a_kept_table_is_built_again_when_what_it_reads_changes():
    with Database() as db:
        with pytest.raises(RuntimeError, match=r"case_rows is read before it is made\. See sql/inputs/case_rows"):
            db.rows("measures/segment_values")
        for systems in (["a"], ["a", "b"]):
            db.supply("case_rows", [{"system": system, "slice_values": []} for system in systems])
            assert sorted(row["system"] for row in db.rows("measures/segment_values")) == systems
        with pytest.raises(ValueError, match="does not say that it is filled from segments"):
            db.fill("votes", "measures/segments")
