import pytest
from strategies import doc_from

import spacy_rst
from spacy_rst import RstError, read, write
from spacy_rst.cli.render import render


@pytest.fixture
def bank(tmp_path):
    rain = "[N:span we left] [S:cause [N:list it rained] [N:list it blew]]"
    write(doc_from(rain), tmp_path / "bank/rain.rs3")
    write(doc_from("[S:cause it was late] [N:span we ran]"), tmp_path / "bank/late.rs3")
    return tmp_path / "bank"


@pytest.mark.parametrize(("name", "format"), [("f.svg", "svg"), ("f.TEX", "latex")])
def test_the_command_writes_what_the_function_draws(bank, tmp_path, name, format):
    render(bank, tmp_path / name, document="rain", edus="2-3", width="8cm", color=False)
    (doc,) = read(bank / "rain.rs3")
    expected = spacy_rst.render(doc, format=format, edus=(2, 3), width="8cm", color=False)
    assert (tmp_path / name).read_text(encoding="utf-8") == expected


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("f.png", {}, "must end in .svg or .tex"),
        ("f.svg", {}, "several, such as late and rain"),
        ("f.svg", {"document": "snow"}, "no document named 'snow'"),
        ("f.svg", {"document": "late", "edus": "1-3"}, "late: There are no EDUs 1-3"),
        ("f.svg", {"edus": "1..3"}, "such as 3-12"),
    ],
)
def test_a_refusal_writes_nothing(bank, tmp_path, name, options, message):
    with pytest.raises(RstError, match=message):
        render(bank, tmp_path / name, **options)
    assert not (tmp_path / name).exists()
