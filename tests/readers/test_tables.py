import csv
import datetime as dt
import io
import json
import random
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from requal.errors import InputError
from requal.readers import delimited, json_lines, text_files
from requal.readers.limits import CELL_CHARACTERS
from requal.readers.tables import ROW, column_names, expand, read_table


@pytest.fixture
def save(tmp_path):
    def save(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding) if isinstance(text, str) else text)
        return tmp_path / name

    return save


def read(path, *names, **options):
    return [tuple(row.values()) for row in read_table(path, {n: n for n in names}, **options).to_pylist()]


def refusal(path, *names, **options):
    with pytest.raises(InputError) as caught:
        read(path, *names, **options)
    return caught.value


def workbook(path, sheets, hidden=()):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm", "strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            if name in hidden:
                sheet.hide()
    return path


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("id,answer\n007,None\n8,NA\n", (2, 3)),
        ("\ufeffid;answer\r\n007;None\r\n8;NA", (2, 3)),
        ("id\tanswer\r007\tNone\r8\tNA\r", (2, 3)),
        ("sep=|\nid|answer\n007|None\n8|NA\n", (2, 3)),
        (' ID , "Answer"\n 007 , "None"\n8,\u00a0NA\n', (2, 3)),
        ("March report\n\nid,answer\n007,None\n8,NA\n", (4, 5)),
        ('"March\nreport",,\n,,\nid,answer,x\n007,None,1\n,,\n8,NA,2\n,,\n', (4, 6)),
        ("Exported,today,\nid,answer,x\n007,None,1\n8,NA,2\n", (3, 4)),
        ("Scores, March\nid;answer;x\n007;None;0,5\n8;NA;0,7\n", (3, 4)),
        ("id,answer,,\n007,None,,\n8,NA\n", (2, 3)),
        ("id,answer\n007,None,\n  \n8,NA,,\n", (2, 4)),
        ('id,answer,x\n007,None,"' + "| a | b |\n" * 20 + '"\n8,NA,\n', (2, 3)),
        (",id,answer\n0,007,None\n1,8,NA\n", (2, 3)),
        ('x,id,answer\n"a\n\nb",007,None\n\n5" nail,8,NA\n', (2, 4)),
    ],
)
def test_csv_as_people_save_it(save, text, rows):
    assert read(save(text), "id", "answer") == [("007", "None", rows[0]), ("8", "NA", rows[1])]


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        ("id,a\n1,x\n2,x,y\n3,x\n", 3, "3 cells"),
        ("id,a\n1,x,y\n2,x,y\n3,x,y\n", 2, "3 cells"),
        ("id,a,b\n1,x,y\n2,x\n", 3, "2 cells"),
        ('id,a\n1,x\n2,"open\n3,x\n', 3, "quote"),
        ('id,a\n1,"open\n2,x\n3,"closed"\n', 2, "quote"),
        ("id,a\n\n,\n", None, "no rows"),
        ("id,a\n1,5\n2,6\nTotal,11\n", 4, "totals"),
        ("", None, "empty"),
        ("id,id\n1,2\n", None, "2 columns"),
    ],
)
def test_broken_csv_names_the_row(save, text, row, cause):
    error = refusal(save(text), "id")
    assert error.row == row
    assert cause in error.cause


def test_names(save):
    path = save("id,Label,label,Verdict\n1,a,b,c\n2,,,\n")
    table = read_table(path, {"x": "Label", "y": "label", "z": "label", "v": "verdict", "o": "gone"}, optional=["o"])
    assert table.to_pylist()[0] == {"x": "a", "y": "b", "z": "b", "v": "c", "o": None, ROW: 2}
    assert table.schema.types == [pa.string()] * 5 + [pa.int64()]
    assert len(table) == 2, "a row that is blank only in the asked columns is still a row"
    assert "Verdict" in refusal(path, "verdcit").fix
    assert "2 columns" in refusal(path, "LABEL").cause


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(("name", "text"), [("a.csv", "id,a\n1,café\n"), ("a.jsonl", '\n{"a": "café"}\n')])
def test_encoding_is_a_setting(save, encoding, name, text):
    path = save(text, name, encoding)
    assert read(path, "a", encoding=encoding) == [("café", 2)]
    assert "encoding" in refusal(path, "a").fix


@pytest.mark.parametrize("seed", range(40))
def test_any_csv_reads_back(save, seed, monkeypatch):
    monkeypatch.setattr(text_files, "_BLOCK", 64)
    rng = random.Random(seed)
    pieces = ["a", "é", '"', ",", ";", "|", "\t", "\n", "\r\n", " ", "007", "=1"]
    rows = [["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(3)] for _ in range(rng.randrange(5, 90))]
    out = io.StringIO()
    csv.writer(out, delimiter=rng.choice(",;\t|"), quoting=rng.choice([0, 1])).writerows([["x", "y", "z"], *rows])
    expected = [(r[0].strip() or None, r[2].strip() or None, n) for n, r in enumerate(rows, 2) if "".join(r).strip()]
    assert read(save(out.getvalue()), "x", "z") == expected


def test_fast_and_strict_csv_readers_agree_on_any_text(save, monkeypatch):
    monkeypatch.setattr(text_files, "_BLOCK", 8)
    rng = random.Random(0)

    def outcome(path):
        try:
            return read(path, "x", "y")
        except InputError as error:
            return str(error)

    for _ in range(300):
        cells = ["".join(rng.choices(["a", '"', '"a"', " ", "\n", ""], k=2)) for _ in range(4)]
        path = save("x,y\n1,2\n3,4\n{},{}\n{},{}\n".format(*cells))
        fast = outcome(path)
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "_quoting_is_sound", lambda *_: False)
            assert outcome(path) == fast


def test_every_format_gives_the_same_text(tmp_path, save):
    when = dt.datetime.fromisoformat("2026-02-03T14:30:00")
    records = [
        {"id": "007", "n": 7.0, "ok": True, "at": when, "note": " =1+1 "},
        {"id": None, "n": None, "ok": None, "at": None, "note": " "},
        {"id": "8", "n": 0.00001, "ok": False, "at": None, "note": ""},
    ]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    lines = [json.dumps(record, default=dt.datetime.isoformat) for record in records]
    paths = [
        tmp_path / "a.parquet",
        save("\n".join(lines), "a.jsonl"),
        save("\n".join(lines), "lines.json"),
        save(f"[{','.join(lines)}]", "a.json"),
        save(f'{{"version": 1, "data": {{"rows": [{",".join(lines)}]}}}}', "b.json"),
        workbook(tmp_path / "a.xlsx", {"s": [list(records[0]), *(list(record.values()) for record in records)]}),
    ]
    for path in paths:
        header = int(path.suffix == ".xlsx")
        assert column_names(path) == list(records[0])
        assert read(path, *records[0]) == [
            ("007", "7", "true", "2026-02-03T14:30:00", "=1+1", 1 + header),
            ("8", "1e-05", "false", None, None, 3 + header),
        ], path.name


def test_dotted_paths(tmp_path, save):
    records = [{"meta": {"lang": "fr", "p": float("nan")}, "a.b": 1, "turns": [{"text": "x"}, {"text": "y"}]}]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    out = io.StringIO()
    csv.writer(out).writerows([records[0], map(json.dumps, records[0].values())])
    for path in (tmp_path / "a.parquet", save(json.dumps(records), "a.json"), save(out.getvalue())):
        [row] = read(path, "Meta.Lang", "meta.p", "a.b", "turns[0].text", "turns.-1.text", "turns")
        assert row[:-1] == ("fr", None, "1", "x", "y", '[{"text": "x"}, {"text": "y"}]')
        assert "no column" in refusal(path, "meta.language").cause
    assert column_names(tmp_path / "a.json") == ["meta", "meta.lang", "meta.p", "a.b", "turns"]


@pytest.mark.parametrize("seed", range(8))
def test_jsonl_in_blocks_reads_as_a_json_array_does(save, seed, monkeypatch):
    monkeypatch.setattr(text_files, "_BLOCK", 500)
    by_arrow, parts = json_lines._by_arrow, []
    monkeypatch.setattr(json_lines, "_by_arrow", lambda *given: parts.append(by_arrow(*given)) or parts[-1])
    rng = random.Random(seed)
    odd = [None, "", " x ", "2026-02-03", 7, 7.0, 1e-7, 2**60 + 1, 10**30, True, [1], {"k": 1}, float("nan"), "\udc00"]

    def record(number):
        usual = {"id": str(number), "my score": rng.random(), "meta": {"ok": rng.random() < 0.5}, "other": "text"}
        changes = [{}, {rng.choice(list(usual)): rng.choice(odd)}, {"late": 1}, {"meta": {"OK": 1, "late": 2}}]
        changed = usual | rng.choices(changes, [60, 4, 1, 1])[0]
        spell = rng.choices([str, str.title, " {}".format], [120, 1, 1])[0]
        return {spell(key): value for key, value in changed.items()} if rng.random() > 0.01 else None

    records = [record(number) for number in range(1000)]
    lines = "\r\n".join(json.dumps(each) if each else rng.choice(["", "{}"]) for each in records)
    names = ("id", "my score", "meta.ok", "late", "meta.late")
    assert read(save(lines, "a.jsonl"), *names) == read(save(json.dumps(records), "a.json"), *names)
    assert any(parts) and not all(parts)


@pytest.mark.parametrize(
    ("name", "text", "place", "cause"),
    [
        ("a.jsonl", '{"id": 1}\n\n{"id": \n', "row 3", "not valid JSON"),
        ("a.json", '```json\n[{"id": 1}]\n```\n', "line 1", "Markdown fence"),
        ("a.json", '[\n// Exported today\n{"id": 1}]', "line 2", "remove the comment"),
        ("a.csv", "```csv\nid,output\n1,x\n2,y\n```\n", "row 5", "Markdown fence"),
        ("a.jsonl", '{"id": 1}\n[2]\n', "row 2", "not a JSON object"),
        ("a.json", '[{"id": 1},\n{"id": 2,}]', "line 2", "comma"),
        ("a.json", '[{"id": 1},\n{"id": 2},]', "line 2", "comma"),
        ("a.jsonl", '{"id": 1}\n{"id": 2, }\n', "row 2", "comma"),
        ("a.json", '{"a": [{"id": 1}], "b": [{"id": 2}]}', "", "several arrays"),
        ("a.json", '{"id": {"0": 1}}', "", "no array"),
        ("a.json", "[]", "", "no rows"),
        pytest.param("a.json", "[" * 100_000, "", "nested", id="deep"),
        ("a.parquet", "id\n1\n", "", "Parquet"),
        ("a.xlsx", "PK\x03\x04 cut short", "", "workbook"),
        ("a.eval", "PK\x03\x04 cut short", "", "damaged"),
        ("a.csv.gz", b"\x1f\x8b\x08", "", "cut off"),
    ],
)
def test_broken_files(save, name, text, place, cause):
    error = refusal(save(text, name), "id")
    assert place in str(error)
    assert cause in error.cause


@pytest.mark.parametrize(("name", "text"), [("a.csv", "id\nx\n%s\n"), ("a.jsonl", '{"id": 1}\n{"id": "%s"}')])
def test_cell_limit(save, name, text):
    assert len(read(save(text % ("x" * 3_000_000), name), "id")[1][0]) == 3_000_000
    assert "16,000,000" in refusal(save(text % ("x" * (CELL_CHARACTERS + 1)), name), "id").cause


def test_zip_expansion_limit(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(65_000_000))
    assert "unpacks" in refusal(tmp_path / "a.xlsx", "id").cause


def test_sheets(tmp_path):
    data = [["March"], [], [None, "id", "label"], [None, 1, "pass"]]
    notes = [["Read me"], ["first"], ["second"], ["third"]]
    path = workbook(tmp_path / "a.xlsx", {"notes": notes, "data": data, "old": data}, hidden=["old"])
    assert read(path, "id", "label") == [("1", "pass", 4)]
    assert "both" in refusal(workbook(path, {"one": data, "two": data}), "id").cause
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "stray")
    assert "XFD1048576" in refusal(path, "id").cause


def test_expand(tmp_path):
    folder = tmp_path / "run [1]"
    (folder / "deep").mkdir(parents=True)
    for name in ("b.csv", "a.csv", "~$a.csv", "deep/c.csv"):
        (folder / name).touch()
    assert expand(folder / "a.csv") == [folder / "a.csv"]
    assert [path.name for path in expand(folder / "**/*.csv")] == ["a.csv", "b.csv", "c.csv"]
    for pattern in (folder, folder / "*.json"):
        with pytest.raises(InputError):
            expand(pattern)


def test_reading_does_not_import_pandas(tmp_path, save):
    pq.write_table(pa.table({"n": [0.5, None], "x": [1, 2]}), tmp_path / "a.parquet")
    lines = json.dumps({"n": "0,5", "x": "x" * 1000}) + "\n"
    paths = [save('n;x\n"0,5";1\n;\n'), save(lines * 5000, "a.jsonl"), tmp_path / "a.parquet"]
    script = """
import pathlib, sys
from requal.readers import tables, values
for path in map(pathlib.Path, sys.argv[1:]):
    table = tables.read_table(path, {"n": "n"})
    assert values.to_numbers(table["n"], table[tables.ROW], file=path, name="n")[0].as_py() == 0.5
    assert "pandas" not in sys.modules, path
"""
    subprocess.run([sys.executable, "-c", script, *paths], check=True, cwd=tmp_path)
