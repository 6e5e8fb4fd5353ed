from itertools import pairwise

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import Node, RstError, chunks

TREE = "[S:heading a] [N:span [N:span [N:span b] [S:cause c]] [S:evidence [N:span d] [S:means e]]]"


def cut(brackets, limit, **options):
    return "|".join(chunk.text for chunk in chunks(doc_from(brackets), limit, **options))


@pytest.mark.parametrize(
    ("limit", "expected"),
    [(5, "a b c d e"), (4, "a|b c d e"), (3, "a|b c|d e"), (1, "a|b|c|d|e")],
)
def test_cuts_at_the_highest_boundaries(limit, expected):
    assert cut(TREE, limit) == expected


def test_small_chunk_joins_a_neighbour_with_room():
    assert cut(TREE, 3, minimum=2) == "a b c|d e"
    assert cut(TREE, 4, minimum=2) == "a|b c d e"


def test_list_items_share_chunks_even_in_a_binary_tree():
    tree = "[N:list a] [N:list [N:list b] [N:list [N:list c] [N:list d]]]"
    assert cut(tree, 2) == "a b|c d"


def test_long_edu_is_cut_between_tokens():
    assert cut("[N:span a b c d e] [S:cause f]", 2) == "a b|c d|e|f"


def test_offsets_point_into_the_text():
    text = "  One two\n\nthree   four. "
    doc = spacy.blank("en")(text)
    doc._.rst_tree = Node(doc[:])
    found = chunks(doc, 8, size=lambda span: len(span.text))
    assert [text[c.start_char : c.end_char] for c in found] == ["One two", "three", "four."]


def test_token_over_the_limit_is_named():
    with pytest.raises(RstError, match=r"'enormous' at character 2 has size 8.*limit of 5"):
        cut("[N:span a] [S:cause enormous]", 5, size=lambda span: len(span.text))


@given(docs_with_trees(), st.integers(1, 12), st.integers(0, 12))
def test_chunks_fit_and_cover_the_text(doc, limit, minimum):
    found = chunks(doc, limit, minimum=minimum)
    assert all(len(chunk) <= limit for chunk in found)
    assert [token.i for chunk in found for token in chunk] == list(range(len(doc)))
    for span in (node.span for node in doc._.rst_tree.flatten().walk()):
        assert len(span) > limit or not any(span.start < c.start < span.end for c in found)
    for left, right in pairwise(found):
        assert min(len(left), len(right)) >= minimum or len(left) + len(right) > limit


def test_blank_doc_and_bad_limit():
    assert chunks(Doc(VOCAB), 10) == []
    with pytest.raises(RstError, match="`limit` must be a number"):
        cut(TREE, -1)


def test_deep_tree_is_measured_in_linear_work():
    measured = []

    def size(span):
        measured.append(len(span))
        return len(span)

    doc = deep_doc(5001)
    assert sum(map(len, chunks(doc, 10, minimum=10, size=size))) == len(doc)
    assert sum(measured) < 20 * len(doc)
