"""The steps that fit the chunker's and the summariser's weights."""

import json
from importlib.resources import files

import pytest
import srsly
from flat_docs import flat_doc
from spacy.tokens import DocBin

from spacy_rst import RstError
from spacy_rst.cli.steps import fit_chunker, fit_summarizer, run_step
from spacy_rst.doc.annotations import update_meta
from spacy_rst.extracts.salience import WordFeatures
from spacy_rst.extracts.topics import BreakFeatures
from spacy_rst.training.extracts import read_summaries, without_headings

SECTIONS = {
    "Bees": ["Bees make honey.", "The bees store honey in wax.", "Honey feeds the bees in winter."],
    "Ships": ["Ships carry cargo.", "Cranes load cargo onto ships.", "Old ships spill cargo."],
    "Stars": ["Stars burn hydrogen.", "Big stars burn hydrogen fast.", "Stars then lack hydrogen."],
}
ESSAY = "\n\n".join(part for title, body in SECTIONS.items() for part in (title, *body))
NEWS = "The bridge closed. Engineers found cracks in the bridge. Engineers ate lunch. Rain fell."
CONLLU = """\
# newdoc id = GUM_news_bridge
# meta::summary1 = (model) Engineers closed the bridge.
# meta::summary2 = The bridge worries engineers.
"""


@pytest.fixture
def flat_model(monkeypatch):
    """Stands in for any model, and gives each text a flat tree."""
    for step in (fit_chunker, fit_summarizer):
        monkeypatch.setattr(step, "load", lambda name: flat_doc)


@pytest.fixture
def texts(tmp_path):
    srsly.write_jsonl(tmp_path / "texts.jsonl", [{"text": ESSAY}, {"text": "Only a title"}])
    return tmp_path / "texts.jsonl"


@pytest.fixture
def gum(tmp_path):
    (tmp_path / "dep").mkdir()
    (tmp_path / "dep" / "GUM_news_bridge.conllu").write_text(CONLLU)
    doc = flat_doc(NEWS)
    update_meta(doc, id="GUM_news_bridge")
    DocBin(docs=[doc]).to_disk(tmp_path / "train.spacy")
    return tmp_path


@pytest.mark.parametrize(
    ("name", "features"), [("chunker", BreakFeatures), ("summarizer", WordFeatures)]
)
def test_the_package_holds_a_weight_for_each_feature(name, features):
    weights = json.loads(files("spacy_rst.extracts").joinpath(f"{name}.json").read_text())
    assert tuple(weights) == features._fields


def test_headings_go_and_leave_their_places():
    text = "Title\n\nOne two.\n\nThree:\n\nPart\n\nSubpart\n\n\n\nFour.\n\nEnd\n\n"
    assert without_headings(text) == ("One two.\n\nThree:\n\nFour.\n\n", {len("Onetwo.Three:")})


def test_the_chunker_learns_that_sections_start_where_cohesion_drops(flat_model, texts, capsys):
    output = texts.with_name("chunker.json")
    fit_chunker.fit_chunker(texts, output, ["one", "another"])
    assert BreakFeatures(**srsly.read_json(output)).cohesion < -1
    assert "16 examples, 4 of them positive" in capsys.readouterr().out


def test_summaries_are_read_without_their_authors(gum):
    summaries = ["Engineers closed the bridge.", "The bridge worries engineers."]
    assert list(read_summaries(gum, gum / "train.spacy")) == [(NEWS, summaries)]


def test_the_summariser_learns_that_repeated_words_matter(flat_model, gum):
    fit_summarizer.fit_summarizer(gum, gum / "train.spacy", gum / "summarizer.json", "any")
    assert WordFeatures(**srsly.read_json(gum / "summarizer.json")).sentences_with_it > 0.5


def test_a_step_runs_from_its_arguments_with_a_bundled_model(texts, monkeypatch):
    output = texts.parent / "new folder" / "chunker.json"
    monkeypatch.setattr("sys.argv", ["fit_chunker", str(texts), str(output), "en_rst_small"])
    monkeypatch.setattr("warnings.showwarning", None)  # `run_step` replaces it
    with pytest.raises(SystemExit, match="0"):
        run_step(fit_chunker.fit_chunker)
    assert tuple(srsly.read_json(output)) == BreakFeatures._fields


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("not JSON", "line 1: expected a JSON object"),
        ("[]", "line 1: expected a JSON object"),
        ('{"body": "Yes."}', "line 1: expected a JSON object"),
        ('{"text": 3}', "line 1: expected a JSON object"),
        ("", "0 positive and 0 negative"),
        (json.dumps({"text": "No heading.\n\nNone at all."}), "0 positive and 1 negative"),
    ],
)
def test_texts_that_cannot_be_used_leave_the_old_weights(flat_model, texts, line, message):
    texts.write_text(line)
    (output := texts.with_name("chunker.json")).write_text("old")
    with pytest.raises(RstError, match=message):
        fit_chunker.fit_chunker(texts, output, ["any"])
    assert output.read_text() == "old"


def test_the_data_is_never_overwritten(texts, gum):
    with pytest.raises(RstError, match="is an input"):
        fit_chunker.fit_chunker(texts, texts, ["any"])
    with pytest.raises(RstError, match="is an input"):
        fit_summarizer.fit_summarizer(gum, gum / "train.spacy", gum / "train.spacy", "any")
