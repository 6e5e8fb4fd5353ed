"""Aligning two analyses of a text, and listing where they differ."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError
from spacy_rst.doc.annotations import TREE, set_flat_tree
from spacy_rst.evaluation.alignment import align
from spacy_rst.evaluation.differences import find_differences

TREE_A = "[N:span we left early] [S:cause [N:list the rain fell] [N:list the wind blew]]"


def differences(a, b):
    return find_differences(align(a, b))


def listed(a, b):
    a, b = (doc_from(side) if isinstance(side, str) else side for side in (a, b))
    return [
        (one.kind, a.text[one.a.start : one.a.end], b.text[one.b.start : one.b.end])
        for one in differences(a, b)
    ]


def test_labels_differ_but_not_by_case():
    other = "[S:Cause we left early] [N:span [N:joint the rain fell] [N:joint the wind blew]]"
    top, lower = differences(doc_from(TREE_A), doc_from(other))
    assert (top.kind, top.a.nuclearity, top.b.nuclearity) == ("nuclearity", "NS", "SN")
    assert (lower.kind, lower.a.relation, lower.b.relation) == ("relation", "list", "joint")
    assert (lower.a.edus, lower.a.split) == ((2, 3), len("we left early the rain fell "))
    assert listed(TREE_A, TREE_A.replace("cause", "CAUSE")) == []


def test_a_boundary_and_a_span_that_one_side_lacks():
    other = doc_from("[N:span we left early] [S:cause the rain fell the wind blew]")
    boundary, span = differences(other, doc_from(TREE_A))
    assert (boundary.kind, boundary.a.present, boundary.b.present) == ("boundary", False, True)
    assert (span.kind, span.a.edus, span.b.edus, span.b.relation) == (
        "span",
        (2, 2),
        (2, 3),
        "list",
    )


@pytest.mark.parametrize(
    ("old", "new"), [("early", "earlyt"), ("the rain", "he rain"), ("fell", "flel"), ("we", "We")]
)
def test_a_typo_is_the_only_difference_and_each_side_has_its_offsets(old, new):
    assert listed(TREE_A, TREE_A.replace(old, new)) == [("text", old.split()[0], new.split()[0])]


@given(docs_with_trees(min_edus=8), st.data())
def test_a_changed_added_or_dropped_letter_moves_no_boundary(doc, data):
    words = [token.text for token in doc]
    at = data.draw(st.integers(0, len(words) - 1))
    word, letter = words[at], data.draw(st.sampled_from("tseo."))
    words[at] = data.draw(st.sampled_from([word + letter, letter + word, word[1:] or "x"]))
    other = Doc(VOCAB, words)
    other._.edus = [other[edu.start : edu.end] for edu in doc._.edus]
    set_flat_tree(other, TREE.get(doc))
    assert {one.kind for one in differences(doc, other)} == {"text"}


def test_a_typo_hides_no_boundary_that_differs_by_one_character():
    a, b = '[N:span he said "] [S:x go hom]', '[N:span he said] [S:x " go home]'
    assert sorted(kind for kind, *_ in listed(a, b)) == ["boundary", "boundary", "text"]


def test_tokens_spaces_and_missing_layers_are_no_differences():
    doc = spacy.blank("en")(" we  left\n\nearly therain fell the wind blew\n")
    assert listed(TREE_A, doc) == []
    doc._.edus = [doc[:6], doc[6:8], doc[8:]]
    assert listed(TREE_A, doc) == []


def test_another_text_is_refused():
    with pytest.raises(RstError, match="not versions of one text"):
        listed(TREE_A, "[N:span we left early] [S:cause for quite another reason]")


def test_a_deep_tree():
    assert differences(deep_doc(2001), deep_doc(2001)) == []
