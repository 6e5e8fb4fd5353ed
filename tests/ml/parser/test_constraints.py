from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import Scripted
from spacy.tokens import Doc, Span
from strategies import VOCAB, brackets_of, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError
from spacy_rst.ml.parser.constraints import Constraints, brackets_over, finished_subtrees
from spacy_rst.ml.parser.decoding import decode
from spacy_rst.ml.parser.labels import Labels
from spacy_rst.ml.parser.transitions import Action, Bracket, State, tree_of
from spacy_rst.tree.flat import from_flat

LABELS = Labels(["NN:list", "NN:other", "NS:cause", "SN:heading", "SN:condition"])
KINDS = [f"heading_{level}" for level in (1, 2, 4)] + ["item_1", "item_2", "item_4"]
KINDS += ["paragraph", "paragraph_1", "code_2", "table", "front_matter"]


def all_trees(size, brackets=()):
    """The extents of each tree that legal moves build. No path may end before its tree does."""
    trees, paths = [], [()]
    while paths:
        path, state, built = paths.pop(), State(size, brackets), set()
        for action in path:
            state.apply(action)
            built.add((state.starts[-1], state.queue_front))
        moves = [action for action in (Action.SHIFT, Action.NN) if state.legal[action]]
        paths += [(*path, action) for action in moves]
        if not moves:
            assert len(path) == 2 * size - 1
            trees.append(frozenset(built))
    return trees


def parsed(doc, kept=(), seed=0, labels=LABELS):
    constraints, edus = Constraints(doc, kept), doc._.edus
    classifier = Scripted([len(edus)], relations=[0] * len(labels.index), seed=seed)
    (parse,) = decode(classifier, labels, pool_reduces=True, brackets=[constraints.brackets])
    return from_flat(constraints.with_kept(tree_of(parse)), edus)


def doc_with(labels, edus_each=1):
    doc = Doc(VOCAB, [f"w{i}" for i in range(len(labels) * edus_each)])
    doc._.edus = [doc[i : i + 1] for i in range(len(doc))]
    doc._.blocks = [Span(doc, i * edus_each, (i + 1) * edus_each, k) for i, k in enumerate(labels)]
    return doc


@pytest.mark.parametrize("size", range(1, 6))
def test_legal_moves_build_exactly_the_trees_that_hold_the_brackets(size):
    free = all_trees(size)
    wide = [sorted(extent for extent in tree if extent[1] > extent[0] + 1) for tree in free]
    choices = {c for extents in wide for n in range(size) for c in combinations(extents, n)}
    for extents in choices:
        built = all_trees(size, [Bracket(*extent) for extent in (*extents, (0, 1))])
        assert len(built) == len(set(built))
        assert set(built) == {tree for tree in free if tree.issuperset(extents)}


@given(st.lists(st.sampled_from(KINDS), min_size=1, max_size=12), st.integers(0, 99))
def test_any_blocks_give_a_tree_that_holds_each_block_and_section(labels, seed):
    root = parsed(doc_with(labels, edus_each=2), seed=seed)
    nodes = {(node.span.start / 2, node.span.end / 2): node for node in root.walk()}
    assert nodes.keys() >= {bracket[:2] for bracket in brackets_over(labels)}
    headings = [(i, label) for i, label in enumerate(labels) if label.startswith("heading")]
    for start, label in headings:
        end = next((i for i, other in headings if i > start and other <= label), len(labels))
        assert (start, end) in nodes
        if end > start + 1:
            heading = nodes[start, end].children[0]
            assert heading is nodes[start, start + 1]
            assert (heading.role, heading.relation) == ("satellite", "heading")


@pytest.mark.parametrize("seed", range(5))
def test_lists_nest_as_written_and_their_items_are_nuclei(seed):
    labels = ["paragraph", "item_1", "item_2", "item_2", "paragraph_1", "item_1", "paragraph"]
    nodes = {node.span.text: node for node in parsed(doc_with(labels), seed=seed).walk()}
    assert brackets_of(nodes["w2 w3"]) == "[N:list w2] [N:list w3]"
    items = nodes["w1 w2 w3 w4 w5"].children
    assert [(item.span.text, item.relation) for item in items] == [
        ("w1 w2 w3 w4", "list"),
        ("w5", "list"),
    ]


def test_a_model_that_lacks_a_brackets_labels_uses_its_own():
    doc = doc_with(["heading_1", "paragraph"])
    assert brackets_of(parsed(doc, labels=Labels(["SN:title"]))) == "[S:title w0] [N:span w1]"
    assert brackets_of(parsed(doc, labels=Labels(["NS:cause"]))) == "[N:span w0] [S:cause w1]"


def test_an_edu_that_crosses_into_a_block_is_named():
    doc = doc_with(["heading_1", "paragraph", "paragraph"])
    doc._.edus = [doc[:2], doc[2:]]
    with pytest.raises(RstError, match=r"The EDU 'w0 w1' .* into the block 'w1'"):
        Constraints(doc)


@given(docs_with_trees(min_edus=2), st.integers(0, 99), st.data())
def test_kept_subtrees_stay_as_they_are_whatever_the_blocks(doc, seed, data):
    kept = [part for child in doc._.rst_tree.children for part in child.children or [child]]
    labels = st.sampled_from(KINDS)
    doc._.blocks = [Span(doc, edu.start, edu.end, data.draw(labels)) for edu in doc._.edus]
    nodes = {(node.span.start, node.span.end): node for node in parsed(doc, kept, seed).walk()}
    for node in kept:
        assert nodes[node.span.start, node.span.end].children == node.children


def test_the_finished_subtrees_are_those_below_unattached():
    doc = doc_from("[N:unattached [N:list a] [N:list b] [N:list c]] [N:unattached d]")
    assert {node.span.text for node in finished_subtrees(doc._.rst_tree)} == {"a b c", "d"}
    assert finished_subtrees(None) == []


def test_a_whole_tree_is_kept_at_any_depth():
    doc = deep_doc(1500)
    assert parsed(doc, finished_subtrees(doc._.rst_tree)) == doc._.rst_tree
