import json
import re

import pytest
import spacy
import typer
from spacy.language import Language
from strategies import doc_from

import spacy_rst
from spacy_rst import Node, RstError, read, write
from spacy_rst.cli.evaluate import evaluate

FIRST = "[N:span we left] [S:causal-cause [N:joint-list it rained] [N:joint-list and blew]]"
SECOND = "[S:causal-cause it rained] [N:span we left]"


@pytest.fixture
def gold(tmp_path):
    write(doc_from(FIRST), tmp_path / "gold/a.rs3")
    write(doc_from(SECOND), tmp_path / "gold/b.rs3")
    return tmp_path / "gold"


@pytest.fixture
def scores(capsys):
    def scores(gold, predicted, **options):
        evaluate(gold, str(predicted), as_json=True, **options)
        return json.loads(capsys.readouterr().out)

    return scores


def counts(score):
    return score["shared"], score["predicted"], score["gold"]


@Language.component("two_edu_parser")
def two_edu_parser(doc):
    assert doc._.rst_tree is None
    first, *rest = doc._.edus or [doc[:1], doc[1:]]
    if len(rest) == 1:
        parts = Node(first, (), "satellite", "causal-cause"), Node(rest[0], (), "nucleus", "span")
        doc._.rst_tree = Node(doc[:], parts)
    return doc


def test_two_folders_with_other_formats_and_segmentations(gold, tmp_path, scores):
    write(doc_from("[N:span we left] [S:causal-result it rained and blew]"), tmp_path / "p/a.dis")
    write(doc_from(SECOND), tmp_path / "p/b.json")
    result = scores(gold, tmp_path / "p")
    assert (result["documents"], result["classes"]) == (2, "prefix")
    assert counts(result["edus"]) == (4, 4, 5)
    assert counts(result["parseval"]["full"]) == (1, 2, 3)
    assert result["parseval"]["full_class"]["f1"] == 0.8
    assert counts(result["rst_parseval"]["span"]) == (4, 4, 6)
    assert counts(result["by_relation"]["causal-cause"]) == (1, 1, 2)
    assert counts(result["by_class"]["joint"]) == (0, 0, 1)


def test_documents_in_one_file_pair_by_id(gold, tmp_path, capsys):
    write(read(gold)[::-1], tmp_path / "all.jsonl")
    evaluate(gold, str(tmp_path / "all.jsonl"))
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["full", "100.0", "100.0", "100.0", "3"] in rows


def test_rst_dt_labels_get_their_own_classes(tmp_path, scores):
    files = tmp_path / "gold.dis", tmp_path / "system.dis"
    write(doc_from("[N:span a] [S:consequence-n-e b]"), files[0])
    write(doc_from("[N:span a] [S:Cause b]"), files[1])
    assert counts(scores(*files)["by_class"]["cause"]) == (1, 1, 1)
    assert scores(*files, classes="prefix")["parseval"]["full_class"]["f1"] == 0


@pytest.mark.parametrize(
    ("names", "brackets", "message"),
    [
        (["b.dis"], SECOND.replace("left", "lift"), "texts differ from gold EDU 2 .*'eft'.*'ift'"),
        (["c.dis"], SECOND, "no prediction"),
        (["b.dis", "b.rsd"], SECOND, "both .* match"),
    ],
)
def test_a_bad_pair_is_refused_and_the_rest_scored(
    gold, tmp_path, capsys, names, brackets, message
):
    write(doc_from(FIRST), tmp_path / "p/a.dis")
    for name in names:
        write(doc_from(brackets), tmp_path / "p" / name)
    with pytest.raises(typer.Exit):
        evaluate(gold, str(tmp_path / "p"))
    out, err = capsys.readouterr()
    assert out.startswith("Documents: 1 (1 skipped)")
    assert re.search(rf"b\.rs3: .*{message}", err)


def test_nothing_to_score(gold):
    with pytest.raises(RstError, match="No document could be scored"):
        evaluate(gold / "a.rs3", str(gold / "b.rs3"))
    with pytest.raises(RstError, match="needs a model"):
        evaluate(gold, str(gold), gold_edus=True)


def test_a_model_on_raw_text_and_on_gold_edus(gold, scores, monkeypatch):
    nlp = spacy.blank("xx")
    nlp.add_pipe("two_edu_parser")
    monkeypatch.setitem(vars(spacy_rst), "load", {"a_model": nlp}.get)
    raw = scores(gold / "b.rs3", "a_model")
    assert (counts(raw["edus"]), counts(raw["rst_parseval"]["full"])) == ((1, 2, 2), (0, 2, 2))
    assert scores(gold / "b.rs3", "a_model", gold_edus=True)["rst_parseval"]["full"]["f1"] == 1


def test_a_namesake_does_not_take_anothers_prediction(tmp_path, capsys):
    for name, brackets in (("gold/a/1", FIRST), ("gold/b/1", SECOND), ("p/b/1", SECOND)):
        write(doc_from(brackets), tmp_path / f"{name}.dis")
    with pytest.raises(typer.Exit):
        evaluate(tmp_path / "gold", str(tmp_path / "p"))
    assert capsys.readouterr().out.startswith("Documents: 1 (1 skipped)")


def test_a_missing_folder_is_not_taken_for_a_model(gold):
    with pytest.raises(FileNotFoundError):
        evaluate(gold, "no_such_folder/")


def test_a_model_that_builds_no_tree_is_told(gold, scores, monkeypatch):
    monkeypatch.setitem(vars(spacy_rst), "load", lambda name: spacy.blank("xx"))
    with pytest.warns(UserWarning, match="builds no tree"):
        assert scores(gold, "a_model", gold_edus=True)["parseval"]["span"]["f1"] == 0


def with_connective(word):
    doc = spacy.blank("en")("We left because it rained.")
    doc._.connectives = [doc[word : word + 1]]
    return doc


def test_connectives_are_scored_with_or_without_edus(tmp_path, scores, capsys):
    for name, word in (("gold/a", 2), ("gold/b", 2), ("p/a", 2), ("p/b", 3)):
        write(with_connective(word), tmp_path / f"{name}.tok")
    result = scores(tmp_path / "gold", tmp_path / "p")
    assert (counts(result["connectives"]), counts(result["edus"])) == ((1, 2, 2), (0, 0, 0))
    evaluate(tmp_path / "gold", str(tmp_path / "p"))
    assert capsys.readouterr().out.split()[-6:] == ["whole", "connectives", *["50.0"] * 3, "2"]


@Language.component("because_tagger")
def because_tagger(doc):
    assert not doc._.connectives
    doc._.connectives = [doc[token.i : token.i + 1] for token in doc if token.text == "because"]
    return doc


def test_a_model_never_sees_the_gold_connectives(tmp_path, scores, monkeypatch):
    nlp = spacy.blank("xx")
    nlp.add_pipe("because_tagger")
    monkeypatch.setitem(vars(spacy_rst), "load", lambda name: nlp)
    write(with_connective(3), tmp_path / "gold.tok")
    assert counts(scores(tmp_path / "gold.tok", "a_model")["connectives"]) == (0, 1, 1)


@pytest.fixture
def cause_and_reason(tmp_path):
    write(doc_from("[N:span a] [S:cause b]"), tmp_path / "a.dis")
    write(doc_from("[N:span a] [S:Begründung b]"), tmp_path / "b.dis")
    return tmp_path / "a.dis", tmp_path / "b.dis"


@pytest.mark.parametrize(
    "table",
    [
        "cause,why\nbegründung,why\n",
        "\ufeffRelation;Class;;\r\n;;;\r\nCause ; Why;;\r\nBEGRÜNDUNG;why;;",
        '# ours, of May\n"cause"\t"why"\n\nbegründung\twhy\n',
        "cause  why\nbegründung why",
    ],
)
def test_a_users_table_of_classes(cause_and_reason, tmp_path, scores, table):
    (tmp_path / "classes.csv").write_bytes(table.encode())
    result = scores(*cause_and_reason, classes=str(tmp_path / "classes.csv"))
    assert (result["classes"], counts(result["by_class"]["why"])) == ("classes.csv", (1, 1, 1))


def test_a_relation_that_the_table_lacks_is_its_own_class(cause_and_reason, tmp_path, scores):
    (tmp_path / "classes.csv").write_text("cause,why")
    with pytest.warns(UserWarning, match="its own class: begründung"):
        result = scores(*cause_and_reason, classes=str(tmp_path / "classes.csv"))
    assert list(result["by_class"]) == ["why", "begründung"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("why,cause\nwhy,reason", "line 2: 'why' is in both"),
        ("a,b\n\ncause,why,because", "line 3: expected a relation and its class"),
        ("cause,", "line 1: expected"),
        ("\n", "is empty"),
    ],
)
def test_a_faulty_table_is_refused(cause_and_reason, tmp_path, scores, table, message):
    (tmp_path / "classes.csv").write_text(table)
    with pytest.raises(RstError, match=message):
        scores(*cause_and_reason, classes=str(tmp_path / "classes.csv"))
    with pytest.raises(RstError, match="Unknown --classes"):
        scores(*cause_and_reason, classes="gum")


def test_a_qualifier_is_no_class(tmp_path, scores):
    write(doc_from("[N:span a] [S:e-elaboration b]"), tmp_path / "a.rs3")
    write(doc_from("[N:span a] [S:elaboration b]"), tmp_path / "b.rs3")
    assert list(scores(tmp_path / "a.rs3", tmp_path / "b.rs3")["by_class"]) == ["elaboration"]


def test_a_models_options_reach_it_and_are_refused_for_files(gold, scores, monkeypatch):
    def load(name, **settings):
        given.update(settings)
        return spacy.blank("xx")

    given, options = {}, {"lang": "de", "inventory": "pcc", "precise": True}
    monkeypatch.setitem(vars(spacy_rst), "load", load)
    with pytest.warns(UserWarning, match="builds no tree"):
        scores(gold, "a_model", gold_edus=True, **options)
    assert given == options
    with pytest.raises(RstError, match="--inventory needs a model"):
        scores(gold, gold, **options)
