"""The parser finishes a file from rstWeb, and keeps all that the annotator has decided."""

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from rstweb import Session
from strategies import brackets_of, deep_doc, doc_from, docs_with_trees

import spacy_rst
from spacy_rst import RstError, SecondaryEdge, Signal, dumps, loads
from spacy_rst.doc.annotations import RELATIONS, TREE
from spacy_rst.doc.internal_layers import KEEP_TREE
from spacy_rst.formats.treebanks.inventory import used_relations
from spacy_rst.pipeline.kept_inventory import kept_inventory
from spacy_rst.tree.inventory import GUM, Inventory
from spacy_rst.tree.partial import is_finished, without_doubts

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")
IN_GUM = {
    ("S", "cause"): "causal-cause",
    ("S", "contrast"): "adversative-antithesis",
    ("N", "contrast"): "adversative-contrast",
}
PARTIAL = "[N:unattached [N:span We stayed in] [S:{} as it rained .]] [N:unattached Then we left .]"


@pytest.fixture(scope="module")
def finish():
    nlp = spacy_rst.load("en_rst_small")

    def finish(doc):
        doc = loads(doc, "rs4", nlp=nlp)[0] if isinstance(doc, str) else doc
        KEEP_TREE.set(doc, True)
        return nlp.get_pipe("rst_parser")(nlp.get_pipe("transformer")(doc))

    return finish


def decisions(session, among):
    """What a file says, read from its XML alone, and with nodes named by their EDUs `among` some.

    Returns its relations, each with its two sides, then its signals and its secondary edges.
    """
    numbers = {segment.get("id"): n for n, segment in enumerate(session.segments)}

    def own(element):
        parts = [whole(nucleus) for nucleus in session.nuclei(element)]
        return frozenset({numbers.get(element.get("id"))} & among).union(*parts)

    def whole(element):
        return own(element).union(*map(whole, session.dependents(element)))

    def head(element):
        nuclei = list(filter(whole, session.nuclei(element)))
        return min(map(head, nuclei)) if nuclei else numbers.get(element.get("id"), -1)

    elements, relations = session.elements, set()
    for element in elements.values():
        if element.get("relname", "span") != "span":
            parent = elements[element.get("parent")]
            is_nucleus = element in session.nuclei(parent)
            if not is_nucleus or len(session.nuclei(parent)) > 1:  # see `lone_member` for the rest
                sides = whole(element), own(parent), head(element), head(parent)
                relations.add((element.get("relname"), is_nucleus, *sides))
    edges = {
        edge.get("id"): (edge.get("relname"), *(own(elements[edge.get(end)]) for end in ends))
        for edge in session.xml.iter("secedge")
        for ends in [("source", "target")]
    }
    signals = {
        (edges.get(source) or head(elements[source]), signal.get("subtype"), signal.get("tokens"))
        for signal in session.xml.iter("signal")
        for source in [signal.get("source")]
        if source in edges or own(elements[source])
    }
    return relations, signals, set(edges.values())


def trees_of(session):
    """The numbers of the EDUs of each of a file's trees."""
    trees, elements = {}, session.elements
    for number, element in enumerate(session.segments):
        while element.get("parent"):
            element = elements[element.get("parent")]
        trees.setdefault(element, set()).add(number)
    return list(trees.values())


@settings(max_examples=100)
@given(doc=docs_with_trees(min_edus=2), data=st.data())
def test_every_decision_that_is_left_in_the_file_is_in_the_result(finish, doc, data):
    tree = TREE.get(doc)
    names = [
        IN_GUM.get(pair, pair[1]) for pair in zip(tree["roles"], tree["relations"], strict=True)
    ]
    TREE.set(doc, {**tree, "relations": names})
    nodes = list(doc._.rst_tree.walk())
    ends = data.draw(st.lists(st.permutations([n for n in nodes if not n.children]), max_size=2))
    doc._.secondary_edges = [SecondaryEdge(*leaves[:2], "mode-means") for leaves in ends]
    owners = [{"node": node} for node in nodes[1:] if node.relation != "span"]
    owners += [{"edge": edge} for edge in doc._.secondary_edges]
    words = st.integers(0, len(doc) - 1).map(lambda start: [doc[start : start + 1]])
    doc._.signals = [Signal("own", f"s{n}", data.draw(words), **o) for n, o in enumerate(owners)]
    session = Session(dumps(doc, "rs4"))
    for splits in data.draw(st.lists(st.booleans(), min_size=1, max_size=5)):
        long = [segment for segment in session.segments if " " in segment.text]
        attached = [element for element in session.elements.values() if element.get("parent")]
        if splits and long:
            segment = data.draw(st.sampled_from(long))
            session.split(segment, data.draw(st.integers(1, segment.text.count(" "))))
        elif attached:
            session.detach(data.draw(st.sampled_from(attached)))
    finished = finish(session.text())
    assert is_finished(finished._.rst_tree)
    result = Session(dumps(finished, "rs4"))
    assert [s.text for s in result.segments] == [s.text for s in session.segments]
    assert len(trees_of(result)) == 1
    for edus in trees_of(session):  # a node may grow by loose parts, and by nothing else
        (relations, signals, edges), kept = decisions(session, edus), decisions(result, edus)
        assert {each for each in relations if each[2]} <= kept[0]
        assert signals <= kept[1]
        assert edges == kept[2]
    assert sorted(session.signalled()) == sorted(result.signalled())


def split_list():
    session = Session(
        dumps(
            doc_from(
                "[S:context-background [N:joint-list We planted beans .] "
                "[N:joint-list They planted corn .]] [N:span The town paid for it .]"
            ),
            "rs4",
        )
    )
    session.split(session.segment("They"), 2)
    return session


def test_a_loose_half_is_read_beside_its_first_half_and_written_back_loose():
    [doc] = loads(split_list().text(), "rs4")
    assert "[N:joint-list [N:span They planted] [S:unattached corn .]]" in brackets_of(
        doc._.rst_tree
    )
    again = Session(dumps(doc, "rs4"))
    assert decisions(again, {0, 1, 2, 3}) == decisions(split_list(), {0, 1, 2, 3})
    assert "unattached" not in again.text()
    assert len(spacy_rst.relations(doc)) == 2


def test_the_half_of_the_last_edu_joins_its_sentence_and_not_the_whole_text(finish):
    session = split_list()
    session.split(session.segment("The town"), 3)
    assert finish(session.text())._.rst_tree.children[1].span.text == "The town paid for it ."


def test_a_loose_clause_joins_its_own_sentence_and_a_loose_sentence_a_whole_subtree():
    session = Session(
        dumps(
            doc_from(
                "[N:list [N:span a] [S:cause b .]] [N:list c .] [N:list [S:cause d ,] [N:span e .]]"
            ),
            "rs3",
        )
    )
    session.detach(session.segment("c"))
    session.detach(session.segment("d"))
    assert brackets_of(loads(session.text(), "rs3")[0]._.rst_tree) == (
        "[N:list [N:span [N:span a] [S:cause b .]] [S:unattached c .]] "
        "[N:list [S:unattached d ,] [N:span e .]]"
    )


def test_an_edge_on_a_group_survives_a_split_inside_it(finish):
    [doc] = loads(split_list().text(), "rs4")
    doc._.secondary_edges = [SecondaryEdge(*doc._.rst_tree.children, "causal-cause")]
    [edge] = finish(dumps(doc, "rs4"))._.secondary_edges
    assert edge.source.span.text == "We planted beans . They planted corn ."


def test_a_deep_tree_with_every_edu_split_is_read():
    session = Session(dumps(deep_doc(1100), "rs3"))
    for name, segment in enumerate(session.segments, 9_000):
        segment.addnext(half := segment.makeelement("segment", id=str(name)))
        segment.text, half.text = segment.text.split()
    relations = [node.relation for node in loads(session.text(), "rs3")[0]._.rst_tree.walk()]
    assert relations.count("elaboration") == 1099


def with_header(relation, satellite, multinuclear):
    doc = doc_from(PARTIAL.format(relation))
    RELATIONS.set(doc, Inventory.of(satellite, multinuclear))
    return dumps(doc, "rs4")


def test_a_tree_is_finished_with_the_relations_that_its_file_declares(finish):
    own = Inventory.of(["Causal-Cause", "Mode-Means", "mine"], ["Joint-Disjunction"])
    doc = finish(with_header("Causal-Cause", own.satellite, own.multinuclear))
    assert is_finished(doc._.rst_tree)
    assert used_relations(doc) <= own == RELATIONS.get(doc)


@pytest.mark.parametrize("multinuclear", ["liste", "same-unit"])
def test_a_foreign_inventory_is_refused_with_both_named(finish, multinuclear):
    with pytest.raises(RstError, match=rf"\(grund, {multinuclear}\).* GUM \(adversative"):
        finish(with_header("grund", ["grund"], [multinuclear]))


def test_a_whole_tree_stays_in_its_own_inventory(finish):
    doc = finish(dumps(doc_from("[N:span We stayed in] [S:grund as it rained .]"), "rs4"))
    assert brackets_of(doc._.rst_tree) == "[N:span We stayed in] [S:grund as it rained .]"
    assert RELATIONS.get(doc).names == {"grund", "joint"}


def test_the_file_chooses_among_a_models_inventories():
    offered = {"": GUM, "pcc": Inventory.of(["reason", "cause"], ["list"])}
    assert kept_inventory(doc_from(PARTIAL.format("reason")), offered) == ("pcc", None)
    assert kept_inventory(doc_from(PARTIAL.format("causal-cause")), offered) == ("", None)
    assert kept_inventory(spacy.blank("en")("No tree."), offered) == ("", None)


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.9, 0.9, 0.9], "[N:l [N:span a] [S:x b]] [N:l [S:y c] [N:span d]]"),
        ([0.1, 0.5, 0.9], "[N:? [N:span a] [S:x b]] [N:? [S:y c] [N:span d]]"),
        ([0.9, 0.9, 0.1], "[N:? [N:span a] [S:x b]] [N:? c] [N:? d]"),
        ([None, None, 0.1], "[N:l [N:span a] [S:x b]] [N:l [S:? c] [N:span d]]"),
    ],
)
def test_doubtful_nodes_are_undone_and_an_annotators_stay(scores, expected):
    doc = doc_from("[N:l [N:span a] [S:x b]] [N:l [S:y c] [N:span d]]")
    root, left, right = scores
    TREE.set(doc, {**TREE.get(doc), "scores": [root, left, None, None, right, None, None]})
    assert brackets_of(without_doubts(doc._.rst_tree, 0.5)) == expected.replace("?", "unattached")


def lone_member(detached):
    """A pair of alternatives, of which one has been detached. The other has a signal."""
    doc = doc_from(
        "[N:span We had a plan .] [S:mode-means [N:joint-disjunction We sang] "
        "[N:joint-disjunction then danced .]] [S:causal-result All clapped .]"
    )
    [kept] = (n for n in doc._.rst_tree.children[1].children if detached not in n.span.text)
    doc._.signals = [Signal("own", "mark", [kept.span[:1]], node=kept)]
    session = Session(dumps(doc, "rs4"))
    session.detach(session.segment(detached))
    session.detach(session.segment("All"))
    return session


@pytest.mark.parametrize("detached", ["We sang", "then"])
def test_a_multinuclear_group_of_one_member_keeps_its_relation(finish, detached):
    converted = dumps(loads(lone_member(detached).text(), "rs4")[0], "rs4")
    assert converted.count('relname="joint-disjunction"') == 1
    assert Session(converted).segment(detached).get("parent") is None
    doc = finish(converted)
    assert (
        "[S:mode-means [N:joint-disjunction We sang] [N:joint-disjunction then danced .]]"
        in brackets_of(doc._.rst_tree)
    )
    assert doc._.signals[0].node.relation == "joint-disjunction"


def test_a_group_of_one_member_with_nothing_loose_beside_it_is_reported():
    session = lone_member("then")
    session.segment("then").attrib.update({"parent": "1", "relname": "mode-manner"})
    with pytest.warns(UserWarning, match="Dropped.*multinuclear groups with one member"):
        dumps(loads(session.text(), "rs4")[0], "rs4")
