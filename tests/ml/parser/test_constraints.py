from itertools import accumulate, combinations, pairwise

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from scripted import Scripted
from spacy.tokens import Doc, Span
from strategies import VOCAB, brackets_of, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError
from spacy_rst.doc.blocks import mark_paragraphs
from spacy_rst.ml.parser.constraints import Constraints, finished_subtrees
from spacy_rst.ml.parser.decoding import decode
from spacy_rst.ml.parser.labels import Labels
from spacy_rst.ml.parser.layout_brackets import brackets_over
from spacy_rst.ml.parser.transitions import Action, Bracket, State, tree_of
from spacy_rst.tree.flat import from_flat

LABELS = Labels(["NN:list", "NN:other", "NS:cause", "SN:heading", "SN:condition"])
RICHER = Labels([*LABELS.index, "NN:same-unit", "NS:condition", "NS:background", "SN:background"])
ENGLISH = spacy.blank("en")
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
    (parse,) = decode(classifier, labels, brackets=[constraints.brackets])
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


def segmented(marked, paragraphs="auto"):
    """A Doc with an EDU for each stretch between two "|" or line breaks."""
    mark_paragraphs(doc := ENGLISH(marked.replace("|", "")), paragraphs)
    edges = accumulate(map(len, marked.replace("\n", "\n|").split("|")), initial=0)
    extents = [(a, a + len(doc.text[a:b].rstrip())) for a, b in pairwise(edges)]
    doc._.edus = [doc.char_span(a, b, alignment_mode="expand") for a, b in extents if a < b]
    return doc


def nodes_of(doc, seed):
    root = parsed(doc, seed=seed, labels=RICHER)
    return {" ".join(node.span.text.split()): node for node in root.walk()}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("paragraphs", ["auto", "markdown"])
@pytest.mark.parametrize(
    ("lead_in", "condition"),
    [
        ("We leave |if:", "if: - a - b"),
        ("We leave |unless the man |who came:", "unless the man who came: - a - b"),
        ("We leave only if:", "- a - b"),
    ],
)
def test_the_condition_is_the_list(lead_in, condition, paragraphs, seed):
    nodes = nodes_of(segmented(f"Hi.\n\nSorry. |{lead_in}\n\n- a\n- b\n\nBye.", paragraphs), seed)
    assert (nodes[condition].role, nodes[condition].relation) == ("satellite", "condition")
    assert brackets_of(nodes["- a - b"]) == "[N:list - a] [N:list - b]"
    assert {f"{start}{lead_in.replace('|', '')} - a - b" for start in ("", "Sorry. ")} <= set(nodes)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("lead_in", ["If it stops:", "Take these |if you go:", "To go, |do this:"])
def test_a_lead_in_that_does_not_dangle_joins_its_list_whole(lead_in, seed):
    nodes = nodes_of(segmented(f"Hi.\n\n{lead_in}\n- a\n- b\n\nBye."), seed)
    whole = lead_in.replace("|", "")
    assert {whole, "- a - b", f"{whole} - a - b"} <= set(nodes)


@pytest.mark.parametrize("seed", range(4))
def test_a_list_within_a_list_has_its_own_condition(seed):
    nodes = nodes_of(segmented("Go |when:\n(a) ill |if:\n(i) hot\n(ii) cold\n(b) old"), seed)
    assert nodes["if: (i) hot (ii) cold"].relation == "condition"
    assert "when: (a) ill if: (i) hot (ii) cold (b) old" in nodes


@pytest.mark.parametrize("paragraphs", ["auto", "markdown"])
@pytest.mark.parametrize("seed", range(4))
def test_a_sentence_around_a_list_is_a_subtree(seed, paragraphs):
    text = "Hi.\n\nIf he\n\n(a) lies, or\n\n(b) steals,\n\nwe sue.\n\nBye."
    condition = "If he (a) lies, or (b) steals,"
    assert {condition, f"{condition} we sue."} <= set(nodes_of(segmented(text, paragraphs), seed))


def test_other_blocks_of_plain_text_constrain_nothing():
    assert Constraints(segmented("One. |Two.\n\n- a\n- b\n\nThree.")).brackets == []


def test_an_edu_may_run_across_blocks_that_were_only_detected():
    doc = ENGLISH("Go if:\n- a\n- b\n\nBye.")
    doc._.edus = [doc[:6], doc[6:]]
    assert len(parsed(doc).children) == 2


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("is_stored", [False, True])
def test_a_quoted_message_is_never_the_nucleus(is_stored, seed):
    doc = segmented("From: a@b.org\nSubject: c\n\n> Why?\n\nSo.\n\nBye.\n\nAna wrote:\n> Go. |Now.")
    doc._.edus = [doc[: doc._.edus[1].end], *doc._.edus[2:]]
    doc._.blocks = doc._.blocks if is_stored else None
    nodes = nodes_of(doc, seed)
    for part in ("From: a@b.org Subject: c", "> Why?", "Ana wrote: > Go. Now."):
        assert nodes[part].role == "satellite"
    assert nodes["> Why? So. Bye."].role == nodes["So. Bye."].role == "nucleus"


@pytest.mark.parametrize("seed", range(4))
def test_notes_at_the_end_are_the_satellite_of_all_sections(seed):
    labels = ["heading_1", "paragraph", "heading_2", "paragraph", "note", "note", "code"]
    children = parsed(doc_with(labels), seed=seed).children
    assert [(child.role, child.span.text) for child in children] == [
        ("nucleus", "w0 w1 w2 w3"),
        ("satellite", "w4 w5 w6"),
    ]


LINES = ["a |if:", "b |c", "- d:", "  - e", "(a) f |if:", "> g:", "> - h", "# i", "[^1]: j", "", ""]


@given(st.lists(st.sampled_from(LINES), max_size=12), st.sampled_from(["auto", "markdown"]))
def test_any_layout_gives_a_tree_that_holds_all_its_brackets(lines, paragraphs):
    doc = segmented("\n".join(["z", *lines]), paragraphs)
    edus, nodes = doc._.edus, {(n.span.start, n.span.end) for n in parsed(doc).walk()}
    assert nodes >= {(edus[b.start].start, edus[b.end - 1].end) for b in Constraints(doc).brackets}
