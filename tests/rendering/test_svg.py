import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import spacy
from hypothesis import given
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import Node, RstError, render
from spacy_rst.rendering.svg import DOUBT


def drawn(source):
    return ElementTree.fromstring(render(source))


def edus(svg):
    """Each EDU's centre and text."""
    return [
        (int(group[0].get("x")), " ".join("".join(line.itertext()) for line in group))
        for group in svg.iterfind("{*}g[@class='rst-edu']")
    ]


def labels(svg):
    return svg.findall(".//{*}text[@class='rst-relation']")


@given(docs_with_trees(awkward=True))
def test_every_edu_and_relation_is_drawn_as_text(doc):
    svg = drawn(doc)
    assert ["".join(text.split()) for _, text in edus(svg)] == [
        "".join(edu.text.split()) for edu in doc._.edus
    ]
    relations = {node.relation for node in doc._.rst_tree.walk()} - {None, "span"}
    assert {label.text for label in labels(svg)} == relations


@pytest.mark.parametrize(
    ("tree", "satellite", "nucleus"),
    [("[S:cause a] [N:span b]", 0, 1), ("[N:span a] [S:cause b]", 1, 0)],
)
def test_arc_runs_from_satellite_to_nucleus(tree, satellite, nucleus):
    svg = drawn(doc_from(tree))
    arc = re.findall(r"\d+", svg.find("{*}path[@fill='none']").get("d"))
    assert int(arc[0]) == edus(svg)[satellite][0]
    assert int(arc[-2]) == pytest.approx(edus(svg)[nucleus][0], abs=10)


def test_right_to_left_text_starts_on_the_right():
    (first, _), (second, _) = edus(drawn(doc_from("[S:cause ירד גשם] [N:span נשארנו]")))
    assert first > second


def test_markup_and_control_characters_stay_text():
    svg = drawn(doc_from('[N:span <b>&amp; \x00] [S:"><script/> b]'))
    assert edus(svg)[0][1] == "<b>&amp; �"
    assert [label.text for label in labels(svg)] == ['"><script/>']


def test_connectives_are_marked_across_whitespace():
    doc = spacy.blank("en")("so\n\tthat we,  go")
    doc._.rst_tree = Node(doc[:])
    doc._.connectives = [doc[:3]]
    svg = drawn(doc)
    assert edus(svg)[0][1] == "so that we, go"
    assert [span.text for span in svg.iterfind(".//{*}tspan")] == ["so that"]


@pytest.mark.parametrize(("score", "doubtful"), [(0.0, True), (0.49, True), (0.5, False)])
def test_doubtful_relation_stands_out(score, doubtful):
    root = replace(doc_from("[N:span a] [S:cause b]")._.rst_tree, score=score)
    assert (labels(drawn(root))[0].get("fill") == DOUBT) == doubtful


def test_subtree_keeps_its_edu_numbers():
    doc = doc_from("[N:span a] [S:cause [N:list b] [N:list c]]")
    svg = drawn(doc._.rst_tree.children[1])
    assert [number.text for number in svg.iterfind("{*}text")] == ["2-3", "2", "3"]
    assert all(0 < x < int(svg.get("width")) for x, _ in edus(svg))


def test_nothing_to_draw():
    assert edus(drawn(Doc(VOCAB, [" "]))) == []
    with pytest.raises(RstError, match="no tree"):
        render(Doc(VOCAB, ["unparsed"]))
    with pytest.raises(RstError, match="not str"):
        render("some text")


def test_deep_tree_grows_linearly():
    small, large = render(deep_doc(501)), render(deep_doc(5001))
    assert len(edus(ElementTree.fromstring(large))) == 5001
    assert len(large) < 11 * len(small)
