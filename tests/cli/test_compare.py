import csv
import json
from collections import Counter

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from strategies import deep_doc, doc_from

from spacy_rst import RstError, write
from spacy_rst.cli.compare import compare
from spacy_rst.cli.evaluate import evaluate
from spacy_rst.evaluation.agreement import agreement

ANN = {
    "rain": "[N:span we left] [S:cause [N:list it rained] [N:list and it blew]]",
    "bus": "[S:cause @bus was late] [N:span [N:span we walked] [S:purpose to be warm]]",
}
BOB = {
    "rain": "[N:span we left] [S:reason it rained and it blew]",
    "bus": "[N:span @bus was late] [S:result [N:span we walked] [S:purpose to be warm]]",
}


@pytest.fixture
def folders(tmp_path):
    for annotator, trees in (("ann", ANN), ("bob", BOB)):
        for name, brackets in trees.items():
            write(doc_from(brackets), tmp_path / annotator / f"{name}.rs3")
    return tmp_path / "ann", str(tmp_path / "bob")


@pytest.fixture
def report(capsys):
    def report(*sides, command=compare, **options):
        command(*sides, as_json=True, **options)
        return json.loads(capsys.readouterr().out)

    return report


def test_the_totals_are_evaluates_and_the_sum_of_the_documents(folders, report):
    result = report(*folders)
    assert report(*folders, command=evaluate).items() <= result.items()
    by_document = {row["document"]: row["parseval"]["span"]["f1"] for row in result["by_document"]}
    assert by_document == {"bus": 1, "rain": pytest.approx(2 / 3)}


def test_agreement_on_a_worked_example(folders, report):
    kappas = {name: row["kappa"] for name, row in report(*folders)["agreement"].items()}
    # The gaps of "bus", then of "rain"; the spans that both have.
    boundaries = "0010100" + "010100", "0010100" + "010000"
    assert kappas["boundaries"] == pytest.approx(cohen_kappa_score(*map(list, boundaries)))
    assert kappas["nuclearity"] == cohen_kappa_score(["SN", "NS", "NS"], ["NS", "NS", "NS"])
    relations = ["cause", "purpose", "cause"], ["result", "purpose", "reason"]
    assert kappas["relation"] == pytest.approx(cohen_kappa_score(*relations))


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), max_size=30))
def test_kappa_is_scikit_learns_or_undefined(pairs):
    kappa = agreement(Counter(pairs))["kappa"]
    if len({label for pair in pairs for label in pair}) < 2:
        assert kappa is None
    else:
        assert kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_it_prints_each_difference_with_its_text_and_the_confusions(folders, capsys):
    compare(*folders)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    at = lines.index("relation: A [1-3] NS cause; B [1-2] NS reason")
    assert lines[at + 1 : at + 4] == [
        "we left || it rained and it blew",
        "boundary: A [2-3] has one; B [2] has none",
        "it rained || and it blew",
    ]
    assert {"nuclearity SN NS 1", "relation cause reason 1"} <= set(lines)


def test_a_corrected_typo_changes_no_score(folders, report, tmp_path):
    before = report(*folders)
    write(doc_from(BOB["rain"].replace("left", "leftt")), tmp_path / "bob/rain.rs3")
    after = report(*folders)
    (typo,) = (one for one in after["differences"] if one["kind"] == "text")
    assert (typo["a"]["text"], typo["b"]["text"]) == ("left", "leftt")
    assert {**after, "differences": 0} == {**before, "differences": 0}


def test_what_cannot_be_paired_is_named_and_the_rest_compared(folders, tmp_path):
    write(doc_from("[N:span quite another] [S:cause text]"), tmp_path / "bob/rain.rs3")
    write(doc_from(BOB["bus"]), tmp_path / "bob/extra.rs3")
    (tmp_path / "ann/broken.rs3").write_text("<rst>")
    with pytest.raises(typer.Exit):
        compare(*folders, output=tmp_path / "report.json")
    result = json.loads((tmp_path / "report.json").read_text())
    assert [row["document"] for row in result["left_out"]] == ["broken.rs3", "rain", "extra"]
    assert result["documents"] == 1
    assert str(tmp_path) not in json.dumps(result)


def test_csv_holds_the_chosen_table_and_no_formula(folders, tmp_path):
    def rows(**options):
        compare(*folders, output=tmp_path / "out.csv", **options)
        return list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))

    assert [row["kind"] for row in rows()] == ["nuclearity", "relation", "boundary", "span"]
    assert rows()[0]["A text"] == "'@bus was late || we walked to be warm"
    assert [row["span"] for row in rows(table="documents")] == ["100.0", "66.7"]
    assert rows(table="agreement")[1]["kappa"] == "0.000"


def test_a_bad_output_is_refused_before_the_work(folders, tmp_path):
    write(doc_from(BOB["bus"]), tmp_path / "bob/more.json")
    for options, message in (
        ({"output": tmp_path / "bob/more.json"}, "is an input"),
        ({"output": tmp_path / "x.rs3"}, "must end in"),
        ({"output": tmp_path / "x.csv", "table": "all"}, "Unknown --table"),
        ({"table": "documents"}, "Name one with -o"),
    ):
        with pytest.raises(RstError, match=message):
            compare(*folders, **options)


def test_text_does_not_drive_the_terminal(tmp_path, capsys):
    write(doc_from("[N:span a\x1b[2J] [S:x\x1b b]"), tmp_path / "a.json")
    write(doc_from("[N:span a\x1b[2J] [S:y b]"), tmp_path / "b.json")
    compare(tmp_path / "a.json", str(tmp_path / "b.json"))
    out = capsys.readouterr().out
    assert "a�[2J" in out
    assert "\x1b" not in out


@pytest.mark.filterwarnings("ignore")
def test_the_quotes_of_a_deep_tree_stay_short(tmp_path, report):
    write(deep_doc(300), tmp_path / "a.dis")
    (tmp_path / "b.dis").write_text((tmp_path / "a.dis").read_text().replace("elaboration", "x"))
    found = report(tmp_path / "a.dis", str(tmp_path / "b.dis"))["differences"]
    assert len(found) == 299
    assert max(len(one["a"]["text"]) for one in found) < 200


def test_a_page_names_the_sides_by_what_tells_their_paths_apart(folders, tmp_path):
    compare(folders[0] / "bus.rs3", f"{folders[1]}/bus.rs3", output=tmp_path / "both.html")
    page = (tmp_path / "both.html").read_text(encoding="utf-8")
    assert "<title>ann and bob</title>" in page
    assert "we walked" in page


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("{}_ann", "{}_bob"), ("{}", "{}.parsed"), ("{}-\u00e9t\u00e9-1", "{}-e\u0301te\u0301-1")],
)
def test_files_pair_across_an_annotators_name_and_decomposed_letters(
    tmp_path, report, ours, theirs
):
    for folder, pattern, trees in (("a", ours, ANN), ("b", theirs, BOB)):
        for name, brackets in trees.items():
            write(doc_from(brackets), tmp_path / folder / f"{pattern.format(name)}.rs3")
    result = report(tmp_path / "a", str(tmp_path / "b"))
    assert (result["documents"], result["left_out"]) == (2, [])
