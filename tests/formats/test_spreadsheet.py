import csv

import pytest

from spacy_rst.formats.spreadsheet import csv_lines, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+49 30", "- an item", "@ann", "\tx", "  =A1", "＝1"])
def test_text_that_would_be_a_formula_stays_text(text):
    assert list(csv.reader(csv_lines([[text]]))) == [[f"'{text}"]]


def test_other_cells_are_unchanged(tmp_path):
    write_csv(tmp_path / "t.csv", [["a", "b", "c", "d"], [-1.5, None, 'café, "雨"\n=1', "a=b"]])
    expected = '\ufeffa,b,c,d\r\n-1.5,,"café, ""雨""\n=1",a=b\r\n'
    assert (tmp_path / "t.csv").read_bytes() == expected.encode()


def test_a_cell_is_no_longer_than_a_spreadsheet_holds():
    assert list(csv_lines([["a" * 40_000]])) == ["a" * 32_766 + "…\r\n"]
