import json

import pytest
import spacy
from strategies import doc_from

import spacy_rst
from spacy_rst import RstError
from spacy_rst.doc.erst import SecondaryEdge, Signal, connective_signals, keeping_annotations
from spacy_rst.tree.node import Node, join, leaves

NLP = spacy.blank("en")


def rain(score=None):
    doc = NLP("We stayed in because it rained and it was cold")
    both = [Node(span, (), "nucleus", "joint-list") for span in (doc[3:6], doc[6:])]
    cause = join(both, "satellite", "causal-cause", score)
    doc._.rst_tree = join([Node(doc[:3], (), "nucleus", "span"), cause], score=score)
    doc._.connectives = [doc[3:4], doc[6:7]]
    return doc


def annotated():
    doc = rain()
    stayed, _, cold = leaves(doc._.rst_tree)
    edge = SecondaryEdge(cold, stayed, "causal-cause")
    doc._.secondary_edges = [edge]
    doc._.signals = [
        Signal("dm", "dm", [doc[3:4]], doc._.rst_tree.children[1], status="gold"),
        Signal("semantic", "repetition", [doc[4:5], doc[7:9]], cold),
        Signal("graphical", "layout", edge=edge),
    ]
    return doc


def outline(doc):
    return [
        (s.type, [span.text for span in s.tokens], (s.node or s.edge.source).span.text, s.status)
        for s in doc._.signals
    ], [(e.source.span.text, e.target.span.text, e.relation) for e in doc._.secondary_edges]


@pytest.mark.parametrize("name", ["doc.json", "doc.spacy"])
def test_signals_and_edges_are_stored(tmp_path, name):
    spacy_rst.write(annotated(), tmp_path / name)
    [copy] = spacy_rst.read(tmp_path / name)
    assert outline(copy) == outline(annotated())
    assert outline(copy)[0][1] == ("semantic", ["it", "it was"], "and it was cold", None)


def test_json_counts_nodes_in_pre_order_and_reports_what_points_at_nothing(tmp_path):
    path = tmp_path / "doc.json"
    spacy_rst.write(annotated(), path)
    record = json.loads(path.read_text())
    assert record["secondary_edges"] == [{"source": 4, "target": 1, "relation": "causal-cause"}]
    assert [(s["node"], s["edge"]) for s in record["signals"]] == [(2, None), (4, None), (None, 0)]
    record["signals"][0]["node"] = 99
    record["signals"][1]["tokens"][0]["end"] = 999
    path.write_text(json.dumps(record))
    with pytest.warns(UserWarning) as caught:
        [doc] = spacy_rst.read(path)
    assert [f"signals[{n}]" in str(w.message) for n, w in enumerate(caught)] == [True, True]
    assert [signal.type for signal in doc._.signals] == ["graphical"]


def test_json_keeps_the_rest_if_one_points_at_a_space_or_above_several_roots(tmp_path):
    path = tmp_path / "doc.json"
    spacy_rst.write(doc_from("[N:unattached Title] [N:unattached [N:span go] [S:cause so]]"), path)
    record = json.loads(path.read_text()) | {"version": 2}
    record["secondary_edges"] = [{"source": n, "target": 3, "relation": "cause"} for n in (0, 1)]
    record["signals"] = [
        {"node": node, "type": "dm", "subtype": "dm", "tokens": [{"start": start, "end": end}]}
        for node, start, end in [(0, 9, 11), (4, 5, 6), (4, 9, 11)]
    ]
    path.write_text(json.dumps(record))
    with pytest.warns(UserWarning, match="'Title go so.*.* points at nothing") as caught:
        [doc] = spacy_rst.read(path)
    assert len(caught) == 3
    assert outline(doc) == ([("dm", ["so"], "so", None)], [("Title", "go", "cause")])


def test_a_new_tree_drops_them_and_new_edges_drop_only_their_own_signals():
    doc = annotated()
    doc._.rst_tree = doc._.rst_tree
    doc._.connectives = []
    assert len(doc._.signals) == 3
    doc._.secondary_edges = None
    assert [signal.type for signal in doc._.signals] == ["dm", "semantic"]
    doc = annotated()
    doc._.edus = [doc[:]]
    assert (doc._.signals, doc._.secondary_edges, len(doc._.connectives)) == ([], [], 2)


def test_they_follow_merged_tokens():
    doc = annotated()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[5:7])
    assert outline(doc)[1] == [("it was cold", "We stayed in", "causal-cause")]
    assert len(doc._.signals) == 3


def test_what_is_set_is_checked():
    doc, other = annotated(), annotated()
    node = doc._.rst_tree.children[1]
    for signals, message in [
        (Signal("dm", "dm", (), node), "list of"),
        ([Signal("dm", "dm")], "either"),
        ([Signal("dm", "", (), node)], "subtype"),
        ([Signal("dm", "dm", [other[:1]], node)], "of this Doc"),
        ([Signal("dm", "dm", (), other._.rst_tree)], "of this Doc"),
        ([Signal("dm", "dm", (), Node(doc[:2]))], "no node over"),
        ([Signal("dm", "dm", edge=SecondaryEdge(node, doc._.rst_tree, "x"))], "Set those first"),
    ]:
        with pytest.raises(RstError, match=message):
            doc._.signals = signals
    with pytest.raises(RstError, match="to itself"):
        doc._.secondary_edges = [SecondaryEdge(node, node, "joint-list")]
    assert outline(doc) == outline(other)


@pytest.mark.parametrize("name", ["doc.json", "doc.spacy"])
def test_only_a_predicted_tree_takes_its_connectives_for_signals(tmp_path, name):
    assert rain()._.signals == []
    spacy_rst.write(rain(score=0.5), tmp_path / name)
    [doc] = spacy_rst.read(tmp_path / name)
    assert doc._.signals == connective_signals(doc)
    assert {s.tokens[0].text: s.node.relation for s in doc._.signals}["and"] == "joint-list"
    doc._.signals = []
    assert doc._.signals == []


def test_a_finished_tree_keeps_the_signals_of_its_subtrees():
    doc = annotated()
    with keeping_annotations(doc):
        doc._.rst_tree = join(doc._.rst_tree.children, score=0.5)
    assert outline(doc) == outline(annotated())


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("[S:condition If it rains] [N:span we stay]", {"If": "condition"}),
        ("[S:concession it rained] [N:span but we left]", {"but": "concession"}),
        ("[S:ursache Weil es regnet] [N:span bleiben wir]", {"Weil": "ursache"}),
        ("[N:disjunction either go] [N:disjunction stay]", {"either": "disjunction"}),
        (
            "[N:contrast we like it] [N:contrast [S:condition but if it rains] [N:span we stay]]",
            {"but": "contrast", "if": "condition"},
        ),
        ("[N:span we left] [S:cause it was so very cold and wet]", {}),
        ("[N:unattached Title] [N:unattached [N:span but we left] [S:cause it rained]]", {}),
    ],
)
def test_each_connective_goes_to_the_relation_that_it_marks(brackets, expected):
    doc = doc_from(brackets)
    words = ("if", "but", "weil", "either", "and")
    doc._.connectives = [doc[t.i : t.i + 1] for t in doc if t.text.lower() in words]
    assert {s.tokens[0].text: s.node.relation for s in connective_signals(doc)} == expected
