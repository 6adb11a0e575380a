"""Ingest and the store, below the flow."""

import random
import shutil
import threading
from datetime import UTC, datetime

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from requal.errors import InputError
from requal.hashing import digest
from requal.pipeline.inputs import Inputs
from requal.store.database import Database
from requal.store.merged import RUN_OF_PARTS
from requal.store.store import Store
from requal.store.tables import SAMPLES
from requal.store.workspace import Workspace
from support.projects import as_if_large, make_project, stored, sums, write_csv


def ingested(project):
    """The items as they now stand, by id."""
    with Workspace(project) as space, Inputs(space).stored():
        rows = space.db.connection.sql("select * from population inner join items using (revision)").to_arrow_table()
    return {row["id"]: row for row in rows.to_pylist()}


@pytest.mark.parametrize("seed", range(2))
def test_the_population_follows_the_source_while_facts_only_grow(tmp_path, seed):
    chance, rows = random.Random(seed), sums(30)
    project = make_project(tmp_path, rows, labels=[], source={"slices": ["language"]})
    splits, facts = {}, []
    for turn in range(5):
        shares = {"development": (share := chance.random()), "qualification": 1 - share}
        make_project(project, rows, labels=[], source={"slices": ["language"]}, splits=shares)
        found = ingested(project)
        assert {(i, r["input"], r["slice_values"][0]) for i, r in found.items()} == {
            (row["id"], row["input"], row["language"]) for row in rows
        }
        assert all(splits.setdefault(name, row["split"]) == row["split"] for name, row in found.items())
        assert stored(project, "items")[: len(facts)] == facts
        facts = stored(project, "items")
        assert len({row["revision"] for row in facts}) == len(facts)
        rows = chance.sample(sums(40 + 5 * turn), 30)
        rows[0]["input"], rows[1]["language"] = f"Edited {turn}", "de"


def test_a_cluster_stays_in_one_split_as_its_items_arrive(tmp_path):
    rows = sums(40)
    make_project(tmp_path, rows, labels=[], splits={"development": 0.5, "qualification": 0.5})
    ingested(tmp_path)
    make_project(tmp_path, rows + [row | {"id": row["id"] + "b"} for row in rows], labels=[])
    found = ingested(tmp_path)
    assert {row["split"] for row in found.values()} == {"development", "qualification"}
    assert all(found[row["id"]]["split"] == found[row["id"] + "b"]["split"] for row in rows)


def test_a_new_file_in_a_glob_adds_only_its_rows(tmp_path):
    make_project(tmp_path, labels=[], sources=[{"path": "day-*.csv"}])
    write_csv(tmp_path / "day-1.csv", sums(20))
    ingested(tmp_path)
    write_csv(tmp_path / "day-2.csv", sums(5, start=20))
    assert len(ingested(tmp_path)) == 25
    assert [row["part"] for row in stored(tmp_path, "listings")] == [1] * 20 + [2] * 5

    write_csv(tmp_path / "day-3.csv", sums(1, start=3))
    with pytest.raises(InputError, match=r'day-3.csv, row 2: duplicate id "q0003": it is also in day-1.csv'):
        ingested(tmp_path)
    (tmp_path / "day-3.csv").unlink()
    (tmp_path / "day-1.csv").unlink()
    assert len(ingested(tmp_path)) == 5
    make_project(tmp_path, labels=[], sources=[{"path": "day-*.csv", "retain": True}])
    assert len(ingested(tmp_path)) == 25


def test_references_transcripts_and_times_are_read(tmp_path):
    chat = '[{"role": "user", "content": "Hi?"}, {"role": "assistant", "content": "None"}]'
    golds = ['["a", "b"]', "a | b", "[1, 2]"]
    rows = [{"id": f"00{n}", "chat": chat, "gold": gold, "at": "3 Feb 2026"} for n, gold in enumerate(golds)]
    source = {"columns": {"messages": "chat", "reference": "gold", "time": "at"}, "reference_separator": "|"}
    found = ingested(make_project(tmp_path, rows, labels=[], source=source))
    assert {name: row["reference"] for name, row in found.items()} == {
        "000": ["a", "b"],
        "001": ["a", "b"],
        "002": ["[1, 2]"],
    }
    assert (found["000"]["input"], found["000"]["output"], found["000"]["time"].month) == ("Hi?", "None", 2)


def test_a_store_from_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "format.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="format 99"):
        Store(tmp_path)


def test_overlapping_writers_take_turns_and_lose_nothing(tmp_path):
    def write(name):
        store = Store(tmp_path / "store")
        with store.connect() as db:
            for turn in range(5):
                with store.locked():
                    store.append(db, SAMPLES, [{"item": name, "round": turn}], datetime.now(UTC))

    writers = [threading.Thread(target=write, args=(name,)) for name in "abc"]
    for step in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            step(writer)
    assert sorted(row["part"] for row in stored(tmp_path, "samples")) == list(range(1, 16))


def test_a_long_history_is_read_from_few_files_and_gives_the_rows_of_its_parts(tmp_path):
    def read():
        with Store(tmp_path / "store").connect() as db:
            return db.connection.sql("from samples").to_arrow_table().to_pylist()

    store, writes = Store(tmp_path / "store"), 2 * RUN_OF_PARTS + 3
    with as_if_large(), store.connect() as db, store.locked():
        for turn in range(writes):
            store.append(db, SAMPLES, [{"item": name, "round": turn} for name in "ab"], datetime.now(UTC))
            if turn == 0:  # as an older release wrote it
                pq.write_table(pq.read_table(part := store.parts(SAMPLES)[0]).drop_columns("rate"), part)
        (view,) = db.connection.execute("select sql from duckdb_views where view_name = 'samples_parts'").fetchone()
    assert view.count(".parquet") == 2 + 3
    whole = read()
    assert [(row["item"], row["round"]) for row in whole] == [(name, turn) for turn in range(writes) for name in "ab"]

    for copy in (store.root / "derived").rglob("*.parquet"):
        copy.write_bytes(copy.read_bytes()[:100])
    assert read() == whole
    with store.connect() as db, store.locked():
        store.append(db, SAMPLES, [{"item": "c"}], datetime.now(UTC))
    assert [pq.read_table(copy).num_rows for copy in (store.root / "derived").rglob("*.parquet")] == [32, 32]
    assert read()[:-1] == whole
    shutil.rmtree(store.root / "derived")
    assert read()[:-1] == whole


def test_only_large_data_gets_more_than_one_thread_and_stays_on_disk(tmp_path):
    def settled_on(db, count):
        pq.write_table(pa.table({"name": [digest(n) for n in range(count)]}), file := tmp_path / f"{count}.parquet")
        assert len(db.connection.table(db.load("names", [file]))) == count
        views = db.connection.execute("select count(*) from duckdb_views where view_name = 'names'").fetchone()
        return *db.connection.execute(threads).fetchone(), *views

    threads = "select current_setting('threads')"
    [(cores,)] = duckdb.execute(threads).fetchall()
    with Database() as db, Database() as held:
        assert [settled_on(db, count) for count in (10, 20_000, 10)] == [(1, 0), (cores, 1), (cores, 0)]
        held.keep_to_one_thread()
        assert settled_on(held, 20_000) == (1, 1)


VALUES = {
    "VARCHAR": st.text() | st.sampled_from(["NULL", "007", "[a, 'b']", "2026-01-02", "a\0b"]),
    "DOUBLE": st.floats(allow_nan=False) | st.integers(-(2**53), 2**53),
    "UBIGINT": st.integers(0, 2**64 - 1),
    "BOOLEAN": st.booleans(),
    "TIMESTAMP": st.datetimes(datetime(1970, 1, 1), datetime(2200, 1, 1)),  # noqa: DTZ001
}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.fixed_dictionaries({kind: st.none() | values for kind, values in VALUES.items()}), max_size=6))
def test_rows_reach_the_database_as_they_are(rows):
    with Database() as db:
        db.supply("given", rows, {kind: kind for kind in VALUES})
        assert db.connection.table("given").to_arrow_table().to_pylist() == rows


def test_labels_follow_their_ids_when_items_gain_a_system(tmp_path):
    for source in ({}, {"columns": {"system": "language"}}):
        ingested(make_project(tmp_path, sums(10), source=source))
    with Workspace(tmp_path) as space, Inputs(space).stored():
        assert space.db.first("labels/label_overview")["n_qualification"] == 10
