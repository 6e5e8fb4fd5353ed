"""Trees as indented text."""

from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from

from spacy_rst.rendering.terminal import draw_tree


def test_shows_role_relation_numbers_and_text():
    doc = doc_from("[S:cause [N:list it rained] [N:list it blew]] [N:span we left]")
    assert draw_tree(doc).splitlines() == [
        "[1-3]",
        "├─ S cause [1-2]",
        "│  ├─ N list [1] it rained",
        "│  └─ N list [2] it blew",
        "└─ N [3] we left",
    ]


def test_control_characters_never_reach_the_terminal():
    doc = doc_from("[N:span \x1b[2Jgone] [S:\x07bell \x9bx]")
    assert draw_tree(doc).splitlines()[1:] == ["├─ N [1] �[2Jgone", "└─ S �bell [2] �x"]


def test_edus_without_a_tree_are_listed():
    doc = Doc(VOCAB, ["a", "\n", "b", "c"])
    assert draw_tree(doc) == ""
    doc._.edus = [doc[:3], doc[3:]]
    assert draw_tree(doc) == "[1] a b\n[2] c"


def test_lines_of_a_deep_tree_stay_short():
    lines = draw_tree(deep_doc(5001)).splitlines()
    assert len(lines) == 10_001
    assert max(map(len, lines)) < 120
    assert lines[-1] == "+4992 " + "   " * 7 + "└─ S elaboration [5001] unit 5000"
