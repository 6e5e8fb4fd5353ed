"""Figures in SVG."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import Node, RstError, render
from spacy_rst.doc.erst import SecondaryEdge, Signal
from spacy_rst.rendering.shapes import COLOURS

DOUBT = f"#{COLOURS['doubt']}"


def drawn(source, **options):
    return ElementTree.fromstring(render(source, **options))


def edus(svg):
    """Each EDU's centre and text."""
    return [
        (int(group[0].get("x")), " ".join("".join(line.itertext()) for line in group))
        for group in svg.iterfind("{*}g[@class='rst-edu']")
    ]


def labels(svg):
    return svg.findall(".//{*}text[@class='rst-relation']")


def arcs(svg):
    """The points of each."""
    paths = svg.iterfind("{*}path[@fill='none']")
    return [[(int(x), int(y)) for x, y in re.findall(r"(\d+) (\d+)", p.get("d"))] for p in paths]


def numbers(svg):
    return [number.text for number in svg.iterfind("{*}text")]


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
    (arc,) = arcs(svg)
    assert arc[0][0] == edus(svg)[satellite][0]
    assert arc[-1][0] == pytest.approx(edus(svg)[nucleus][0], abs=10)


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
    assert numbers(svg) == ["2-3", "2", "3"]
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


@pytest.mark.parametrize("width", [None, 300])
def test_each_of_two_satellites_on_one_side_has_its_label_on_its_own_arc(width):
    svg = drawn(doc_from("[S:far a] [S:near b] [N:span c] [S:close d] [S:remote e]"), width=width)
    centres = dict(zip(["far", "near", "nucleus", "close", "remote"], edus(svg), strict=True))
    for label in labels(svg):
        x, y = int(label.get("x")), int(label.get("y"))
        below = [arc for arc in arcs(svg) if min(arc)[0] <= x <= max(arc)[0] and arc[2][1] > y]
        arc = min(below, key=lambda arc: arc[2][1])
        assert arc[0][0] == centres[label.text][0]
        assert arc[-1][0] == pytest.approx(centres["nucleus"][0], abs=10)


def row_of(words, count):
    return doc_from(" ".join([f"[N:joint-list {words}]"] * count))


@pytest.mark.parametrize(
    ("width", "pixels"), [(500, 500), ("500", 500), ("12 CM", 454), ("5in", 480), ("page", 444)]
)
def test_width(width, pixels):
    assert int(drawn(row_of("it rained", 3), width=width).get("width")) == pixels


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("words", ["so", "an unexpectedly long unit " * 5, "Donaudampfschifffahrt"])
def test_ten_edus_fit_a_page_in_six_points_or_more(words):
    svg = drawn(row_of(words, 10), width="page")
    assert int(svg.get("width")) <= 605
    assert 13 * 0.75 * int(svg.get("width")) / int(svg.get("viewBox").split()[2]) >= 6


def test_too_many_edus_for_the_width_are_told_and_cut_no_word():
    for width in ("page", "8cm"):
        with pytest.warns(UserWarning, match="too many"):
            svg = drawn(row_of("unexpectedly", 30), width=width)
        assert {text for _, text in edus(svg)} == {"unexpectedly"}


@given(docs_with_trees(), st.data())
def test_a_range_shows_its_edus_and_the_relations_of_its_satellites(doc, data):
    spans = doc._.edus
    first, last = sorted(data.draw(st.tuples(*[st.integers(1, len(spans))] * 2)))
    svg = drawn(doc, edus=(first, last))
    assert [text for _, text in edus(svg)] == [edu.text for edu in spans[first - 1 : last]]
    start, end = spans[first - 1].start, spans[last - 1].end
    inside = [n for n in doc._.rst_tree.walk() if start <= n.span.start and n.span.end <= end]
    satellites = [n for n in inside if n.role == "satellite" and len(n.span) < end - start]
    assert {node.relation for node in satellites} <= {"".join(t.itertext()) for t in labels(svg)}


def test_an_arc_to_a_nucleus_outside_the_range_leaves_the_figure():
    doc = doc_from("[N:span [N:span a] [S:cause b]] [S:result [N:span [N:span c] [S:x d]] [S:y e]]")
    svg = drawn(doc, edus=(2, 3))
    assert numbers(svg) == ["1-5", "1-2", "2", "3-5", "3"]
    assert arcs(svg)[-1][-1][0] == 0


def test_no_doubt_and_no_colour():
    root = replace(doc_from("[N:span a] [S:cause b]")._.rst_tree, score=0.1)
    assert "dasharray" in render(root, color=False)
    assert set(re.findall(r"#\w+", render(root, color=False))) == {"#000000", "#ffffff"}
    assert render(root, doubt=False) == render(replace(root, score=None))


def test_signals_and_secondary_edges():
    doc = doc_from("[N:span we left] [S:cause [N:list as it rained] [N:list but blew]]")
    first, rest = doc._.rst_tree.children
    edge = SecondaryEdge(rest.children[1], first, "contrast")
    doc._.secondary_edges = [edge]
    doc._.signals = [
        Signal("dm", "dm", [doc[2:3]], rest),
        Signal("graphical", "layout", [], rest),
        Signal("dm", "dm", [doc[5:6]], edge=edge),
    ]
    svg = drawn(doc)
    assert [line.text for line in svg.find("{*}g[@class='rst-key']")] == [
        "Signals",
        "cause (2-3): dm “as”; graphical, layout",
        "contrast (3 to 1): dm “but”",
    ]
    assert [word.text for word in svg.iterfind(".//{*}tspan[@font-style]")] == ["as", "but"]
    assert (arcs(svg)[-1][0][0], arcs(svg)[-1][-1][0]) == (edus(svg)[2][0], edus(svg)[0][0])
    assert "Signals" not in render(doc, signals=False)
    assert not re.search("Signals|contrast", render(doc, edus=(2, 3)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "png"}, "Choose svg or latex"),
        *(({"width": width}, "wide") for width in (0, -3, "wide", float("nan"), 1e99, [])),
        *(({"edus": pair}, "from 1 to 2") for pair in ((0, 1), (2, 1), (1, 3))),
        *(({"edus": other}, "first and the last") for other in (2, "12", (1.0, 2), range(1, 3))),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(RstError, match=message):
        render(doc_from("[N:span a] [S:cause b]"), **options)
