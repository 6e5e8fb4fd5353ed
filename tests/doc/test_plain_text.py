import pytest
import spacy
from spacy.tokens import Span

from spacy_rst.doc.blocks import mark_paragraphs
from spacy_rst.doc.headings import get_headings
from spacy_rst.doc.plain_text import PlainText, hidden_extents

ENGLISH = spacy.blank("en")


def doc_of(text, paragraphs="markdown"):
    mark_paragraphs(doc := ENGLISH(text), paragraphs)
    return doc


def whole(doc):
    return PlainText(doc)(0, len(doc.text))


@pytest.mark.parametrize(
    ("text", "paragraphs", "seen"),
    [
        ("## Tea ##\n**Boil** [it](http://a.org).", "markdown", "Tea Boil it."),
        ("Pay ~~$5 *now*~~ $4 <!-- or less -->.", "markdown", "Pay $4 ."),
        ("10<sup>6</sup> cells", "markdown", "10^6 cells"),
        ("<p>One</p><p>Two</p>", "markdown", "One Two"),
        ("    a *b*\n\n<!-- c -->", "markdown", "a *b*"),
        ("| a |\n|-|\n| ~~b~~ *c* |", "markdown", "| a | |-| | *c* |"),
        ("Ask the Dept. of Tea.", "auto", "Ask the Dept. of Tea."),
        ("Do:\n• stop\n(a) wait", "auto", "Do: stop (a) wait"),
        ("[09:01] ana: tea\n[09:02] ben: yes", "auto", "tea yes"),
    ],
)
def test_the_text_is_what_a_reader_sees(text, paragraphs, seen):
    assert whole(doc_of(text, paragraphs)) == seen


@pytest.mark.parametrize("label", ["paragraph", "code"])
def test_what_looks_like_markup_in_a_block_that_was_set_is_text(label):
    doc = doc_of("> a\n> *b*", "blank_lines")
    assert whole(doc) == "a *b*"
    doc._.blocks = [Span(doc, 0, len(doc), label)]
    assert whole(doc) == "> a > *b*"


def test_the_hidden_extents_are_comments_and_struck_text():
    doc = doc_of("A <!-- b --> *c* ~~d ~~e~~~~ `~~f~~` <s>g</s>.\n\n[//]: # (h)\n")
    hidden = [doc.text[start:end] for start, end in hidden_extents(doc)]
    assert hidden == ["<!-- b -->", "~~d ~~e~~~~", "<s>g</s>", "[//]: # (h)"]
    assert hidden_extents(doc_of(doc.text, "auto")) == []


def test_a_title_has_no_markup_and_an_endnote_no_section():
    doc = doc_of("# *Tea* {#t}\n<!-- a -->\n## [Cups](#c) &amp; ~~pots~~ mugs\nPour\n\n[^1]: Ibid")
    assert [get_headings(block) for block in doc._.blocks[2:]] == [("Tea", "Cups & mugs"), ()]


def test_a_title_that_is_not_markdown_keeps_its_signs():
    doc = doc_of("# of cups in C #\n\nTwo", "blank_lines")
    doc._.blocks = [Span(doc, 0, 6, "heading_1")]
    assert get_headings(doc[-1:]) == ("# of cups in C #",)
    doc._.blocks = [Span(doc, 0, 3, "heading_1")]
    assert get_headings(doc[-1:]) == ("# of cups",)
