import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_rst import RstError, read
from spacy_rst.doc.annotations import get_meta
from spacy_rst.formats.documents import csv_rows
from spacy_rst.formats.source import Source

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def rows(content, format="csv"):
    """Each row's text, or else its error without the name of the source."""
    source = Source.of_string(content, format, None)
    with source.opened() as stream:
        found = [value for *_, value in csv_rows.csv_records(source, stream, "text", "id")]
    return [row["text"] if isinstance(row, dict) else str(row).partition(", ")[2] for row in found]


@pytest.mark.parametrize(
    "top",
    [
        "stars;text",
        "stars;TEXT",
        "\n\nstars;Text",
        "sep=;\nstars;text",
        '\ufeff"SEP=;"\nSurvey\nstars;text',
        "Survey, 2024\n\nstars;text",
        "Survey 2024;\n;\nstars;text",
        '"Survey\n2024"\nstars;text',
        'The "big survey\n"Draft\nstars;text',
        "Exported;today\nBy;hand\n\nstars;text",
    ],
)
def test_what_stands_above_the_header_changes_nothing(tmp_path, top):
    (tmp_path / "a.csv").write_text(f"{top}\n1;Well, we left.\n2;text\n", "utf-8")
    assert [(doc.text, get_meta(doc)) for doc in read(tmp_path / "a.csv")] == [
        ("Well, we left.", {"id": "a-1", "stars": "1"}),
        ("text", {"id": "a-2", "stars": "2"}),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Text\nID,Text\n1,Hi",
        "Survey,2024\nid,text\n1,Hi",
        "Survey\ntext\nHi",
        '"How\nmany?",text\n1,Hi',
        "sep=~\nid~text\n1~Hi",
        "id,text,\n1,Hi",
    ],
)
def test_other_headers(content):
    assert rows(content) == ["Hi"]


def test_a_single_column_of_tsv_may_hold_commas():
    assert rows("text\nWell, we left.", "tsv") == ["Well, we left."]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_row_of_data_is_not_taken_for_the_header(gap):
    with pytest.raises(RstError, match=r"row 2: no column is headed 'text'; they are kind, body"):
        rows(gap.join(["Survey\nkind,body", "text,Hi", "text,Bye"]))


def test_messages_count_rows_from_the_top():
    assert rows("Survey\n\nid,text\n1,a,b")[0].startswith("row 4: it has 3 cells")


@pytest.mark.parametrize("last", ['4,"Hi" she said.', '4,"Hi",x'])
def test_a_stray_quote_costs_only_its_own_row(last):
    first, *kept, fourth, fifth = rows(f'id,text\n1,"We left.\n2,We came.\n3,We saw.\n{last}\n5,Ok')
    assert (kept, fifth) == (["We came.", "We saw."], "Ok")
    assert first.startswith("row 2: the quotes do not pair up")
    assert fourth.startswith("row 5: ")


def test_a_proper_cell_of_several_lines_survives_a_stray_quote_above_it():
    assert rows('id,text\n1,"We left.\n2,"Dear all,\nhello."')[1:] == ["Dear all,\nhello."]


def test_the_rest_of_a_broken_cell_is_no_document():
    _, rest, after = rows('id,text\n1,"Dear "Sir"\nWell, we left."\n2,Hi')
    assert (rest, after) == ("row 3: it seems to be the rest of row 2.", "Hi")


def test_stray_quotes_in_tsv_are_text():
    with pytest.warns(UserWarning, match="row 2: a stray quote is read as text") as told:
        found = rows('id\ttext\n1\t"We left\n2\tWe came.\n3\tIt was 5"\n4\t"Hi" she said', "tsv")
    assert (found, len(told)) == (['"We left', "We came.", 'It was 5"', '"Hi" she said'], 1)


def test_valid_csv_that_may_merge_rows_is_told():
    with pytest.warns(UserWarning, match="a quote joins lines 2 to 4"):
        assert rows('id,text\n1,"We left\n2,We came.\n3,5"') == ["We left\n2,We came.\n3,5"]


@pytest.mark.parametrize("delimiter", ",;\t")
@given(texts=st.lists(st.lists(st.sampled_from(["a", ", b", '"', "\n", "; c"])).map("".join)))
def test_prose_that_is_properly_quoted_is_read_in_silence(delimiter, texts):
    texts = [f"x{text}" for text in texts]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(
        [("id", "text"), *enumerate(texts)]
    )
    assert rows(file.getvalue()) == texts


def test_a_row_has_a_limit(monkeypatch):
    monkeypatch.setattr(csv_rows, "MAX_ROW", 30)
    long, unclosed, *others = rows(f'id,text\n1,{"a" * 99}\n2,"Hi\n' + "3,We left.\n" * 9)
    assert (long, others) == ("row 2: it is longer than 30 characters.", ["We left."] * 9)
    assert unclosed.startswith("row 3: the quotes do not pair up")


def test_lines_that_keep_a_quote_open_are_read_only_twice(monkeypatch):
    lengths, split_row = [], csv_rows.split_row

    def counting(lines, delimiter):
        return split_row((lengths.append(len(line)) or line for line in lines), delimiter)

    monkeypatch.setattr(csv_rows, "split_row", counting)
    assert len(rows("id,text\n" + 'a","b\n' * 100)) == 100
    assert len(lengths) <= 200


def test_the_header_of_a_second_export_is_no_document():
    assert rows('ID,Text\n1,Hi\n\ufeff"ID","Text"\n2,text') == ["Hi", "text"]


def test_a_short_row_is_told_to_add_cells():
    assert "Add the cells that it lacks" in rows("id,text,stars\n1,Hi")[0]
