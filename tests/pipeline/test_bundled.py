"""The weights that ship."""

import textwrap

import pytest
import spacy

import spacy_rst
from spacy_rst.pipeline.loading import MODELS, bundled_names

PARAGRAPHS = [
    "Library to open on Sundays",
    "The library will open on Sundays because students asked for it. If the trial goes well, "
    "the hours will stay.",
    "Staff welcomed the plan, although some worry about the cost.",
]
TEXT = "\n\n".join(PARAGRAPHS)


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("connective_tagger")
    nlp.add_pipe("rst_parser")
    return nlp


def outline(doc):
    return [(n.role, n.relation, n.score, n.span.text.split()) for n in doc._.rst_tree.walk()]


def test_it_finds_plain_discourse_relations(nlp):
    doc = nlp(TEXT)
    relations = {node.span.text: node.relation for node in doc._.rst_tree.walk()}
    assert relations[PARAGRAPHS[0]] == "organization-heading"
    assert relations["If the trial goes well,"] == "contingency-condition"
    assert [span.text for span in doc._.connectives] == ["because", "If", "although"]


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        "\n  " + TEXT.replace("\n\n", " \n \n\n").replace(". ", ".\u00a0 ") + "\n",
        "\n".join(PARAGRAPHS),
        "\n\n".join(textwrap.fill(paragraph, 30) for paragraph in PARAGRAPHS),
    ],
    ids=["crlf", "spaces", "a-line-each", "wrapped"],
)
def test_layout_changes_no_digit(nlp, text):
    assert outline(nlp(text)) == outline(nlp(TEXT))


@pytest.mark.parametrize(
    "text",
    ["x" * 5000, "no stop " * 600, "🙂 \x00\x1b[0m [SEP] <s> \u200b.", "\u200b", "\ufeffHello."],
    ids=["long-token", "no-punctuation", "controls", "invisible", "bom"],
)
def test_odd_text_gets_a_tree_and_stays_as_it_is(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert doc._.rst_tree.span.text == text.strip()


def test_batches_and_processes_change_no_digit(nlp):
    texts = [TEXT, *PARAGRAPHS, " ".join(PARAGRAPHS * 12)]
    alone = [outline(nlp(text)) for text in texts]
    assert [outline(doc) for doc in spacy_rst.load().pipe(texts)] == alone
    assert [outline(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=2)] == alone


def test_each_model_has_a_card_and_no_large_file():
    assert "en_rst_small" in bundled_names()
    for name in bundled_names():
        assert "non-commercial" in (MODELS / name / "README.md").read_text()
        assert sum(file.stat().st_size for file in (MODELS / name).rglob("*")) < 50e6
