"""Every file under sql/ binds, reads what it is parsed to read, and is used."""

import re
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
