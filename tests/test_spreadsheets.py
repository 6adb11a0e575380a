import csv
import math

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from requal import spreadsheets
from requal.spreadsheets import CELL_LIMIT, cell_pieces, write_csv, write_xlsx

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1", "\r=1+1"]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_csv_marks_its_encoding_and_disarms_formulas(tmp_path):
    plain = ["Zürich", 'a,"b"\nc', "-1.5", "1+1"]
    path = write_csv(tmp_path / "t.csv", ["=head", "n"], ([text, -2] for text in FORMULAS + plain))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert read_csv(path) == [["'=head", "n"], *([f"'{t}", "-2"] for t in FORMULAS), *([t, "-2"] for t in plain)]


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    texts = [*FORMULAS, "{=1+1}", "007", "https://example.com", "<r>a & b</r>", "<r></r>", "_x0041_", "bell\x07", "🚲"]
    others = [1, 2.5, True, None, math.nan, 2**60]
    path = write_xlsx(tmp_path / "t.xlsx", ["value"], ([value] for value in others + texts))
    values = [row[0] for row in CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()]
    assert values == ["value", 1, 2.5, True, "", "nan", str(2**60), *texts]
    cells = openpyxl.load_workbook(path).active["A"]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]


@pytest.mark.parametrize(("character", "fits"), [("a", CELL_LIMIT), ("🚲", CELL_LIMIT // 2)])
def test_text_too_long_for_a_cell_says_how_much_was_cut(tmp_path, character, fits):
    path = write_xlsx(tmp_path / "t.xlsx", ["text"], [[character * fits], [character * (fits + 1)]])
    _, whole, cut = (cell.value for cell in openpyxl.load_workbook(path).active["A"])
    assert whole == character * fits
    kept, notice = cut.split(" [cut: ")
    assert len(kept) + int(notice.split()[0]) == fits + 1
    assert len(cut.encode("utf-16-le")) <= 2 * CELL_LIMIT


def test_rows_past_the_limit_go_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROW_LIMIT", 3)
    book = openpyxl.load_workbook(write_xlsx(tmp_path / "t.xlsx", ["n"], ([n] for n in range(5)), name="items"))
    assert {sheet.title: [cell.value for cell in sheet["A"]] for sheet in book} == {
        "items": ["n", 0, 1],
        "items (2)": ["n", 2, 3],
        "items (3)": ["n", 4],
    }


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_a_failed_write_leaves_nothing(tmp_path, write):
    with pytest.raises(ZeroDivisionError):
        write(tmp_path / "t", ["n"], ([1 / n] for n in (1, 0)))
    assert list(tmp_path.iterdir()) == []


@settings(derandomize=True, deadline=None)
@given(st.text("a é🚲\n"), st.integers(2, 9))
def test_pieces_fit_and_lose_nothing(text, limit):
    pieces = cell_pieces(text, limit)
    assert "".join(pieces) == text
    assert all(len(piece.encode("utf-16-le")) <= 2 * limit for piece in pieces)
