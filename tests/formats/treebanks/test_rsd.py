import pytest
from strategies import brackets_of, doc_from

from spacy_rst import RstError, read, write


def rsd(*rows):
    """Each row is "id text order head relation"."""
    return "".join("{}\t{}\t{}\t_\t_\t_\t{}\t{}\t_\t_\n".format(*row.split()) for row in rows)


def load(tmp_path, content):
    (path := tmp_path / "a.rsd").write_text(content)
    return read(path)[0]


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ("01", "[N:span [S:x a] [N:span b]] [S:y c]"),
        ("10", "[S:x a] [N:span [N:span b] [S:y c]]"),
        ("__", "[S:x a] [N:span b] [S:y c]"),
    ],
)
def test_the_third_column_orders_attachments(tmp_path, orders, expected):
    content = rsd(f"3 c {orders[1]} 2 y_r", f"1 a {orders[0]} 2 x_r", "2 b 0 0 ROOT")
    assert brackets_of(load(tmp_path, content)._.rst_tree) == expected


@pytest.mark.parametrize(
    ("cells", "text"), [(('"""a"""', '"b,c"'), '"a" b,c'), (('"a"', "b"), '"a" b')]
)
def test_only_a_spreadsheets_quoting_is_undone(tmp_path, cells, text):
    assert load(tmp_path, rsd(f"1 {cells[0]} 0 0 ROOT", f"2 {cells[1]} 0 1 x_r")).text == text


def test_text_that_looks_quoted_round_trips(tmp_path):
    write(doc_from('[N:span "a""b"] [S:x c]'), tmp_path / "a.rsd")
    assert read(tmp_path / "a.rsd")[0].text == '"a""b" c'


def test_ids_are_numbers_however_they_are_typed(tmp_path):
    assert load(tmp_path, rsd("１ a 0 0 ROOT", "02 b 0 1 x_r", "10 c 1 2 x_r")).text == "a b c"


def test_the_written_columns(tmp_path):
    write(doc_from("[S:x a] [N:span [N:list b] [N:list c]]"), path := tmp_path / "a.rsd")
    assert path.read_text() == rsd("1 a 1 2 x_r", "2 b 0 0 ROOT", "3 c 0 2 list_m")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rsd("1 a 0 2 x_r", "2 b 0 1 x_r"), "line 1, EDU 1: .*cycle"),
        (rsd("1 a 0 0 ROOT", "2 b 0 7 x_r"), "line 2, EDU 2: its parent 7 is missing"),
        (rsd("1 a 0 0 ROOT", "1 b 0 1 x_r"), "line 2, EDU 1: duplicate id"),
        (rsd("1 a 0 0 ROOT", "2 b 0 1 _"), "line 2, EDU 2: .*no relation"),
        (rsd("1 a 0 x ROOT"), "line 1: the head 'x' is not a number"),
        (rsd("1 a 0 0 ROOT").replace("a", "a\tb"), "line 1: expected 10 .* found 11"),
    ],
)
def test_broken_files(tmp_path, content, message):
    with pytest.raises(RstError, match=rf"a\.rsd, {message}"):
        load(tmp_path, content)
