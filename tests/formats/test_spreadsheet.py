import csv

import pytest

from spacy_rst.formats.spreadsheet import csv_file, csv_lines


def cells(rows):
    return list(csv.reader(map(bytes.decode, csv_lines(rows))))


@pytest.mark.parametrize(
    "text", ["=1+1", "+49 30", "- an item", "-1+A1", "-1\n=A1", "@ann", "\tx", "  =A1", "＝1"]
)
def test_text_that_would_be_a_formula_stays_text(text):
    assert cells([[text]]) == [[f"'{text}"]]


def test_other_cells_are_unchanged():
    rows = [["a", "b", "c", "d"], [-1.5, None, 'café, "雨"\n=1', "a=b"], ["-2.5", (3, 4), {}, True]]
    expected = '\ufeffa,b,c,d\r\n-1.5,,"café, ""雨""\n=1",a=b\r\n-2.5,"[3, 4]",{},True\r\n'
    assert b"".join(csv_file(rows)) == expected.encode()


def test_a_cell_is_cut_to_what_a_spreadsheet_holds_with_one_warning():
    with pytest.warns(UserWarning, match="2, the first in row 2") as told:
        found = cells([["a" * 32_767], ["a" * 40_000], ["😀" * 20_000]])
    assert found == [["a" * 32_767], ["a" * 32_766 + "…"], ["😀" * 16_383 + "…"]]
    assert len(told) == 1
