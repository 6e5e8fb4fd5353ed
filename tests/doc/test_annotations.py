import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from strategies import VOCAB, brackets_of, deep_doc, doc_from, docs_with_trees

from spacy_rst import Node, RstError
from spacy_rst.doc.annotations import get_meta, update_meta
from spacy_rst.doc.record import RECORD_KEY
from spacy_rst.tree.node import leaves

COPIES = {
    "docbin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    ),
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
}


def plain(*words):
    return Doc(Vocab(), list(words or "abcd"))


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
@given(doc=docs_with_trees(awkward=True))
def test_the_record_survives(copy, doc):
    doc._.connectives = [doc[0:1]]
    update_meta(doc, id="x")
    other = copy(doc)
    assert other._.rst_tree == doc._.rst_tree
    assert other._.rst_tree.span.doc is other
    assert (texts(other._.connectives), get_meta(other)) == ([doc[0].text], {"id": "x"})
    other._.edus = other._.edus
    assert other._.rst_tree is not None
    other._.edus = None
    assert doc._.rst_tree is not None


def test_a_deep_tree_survives():
    doc = deep_doc(5001)
    assert COPIES["docbin"](doc)._.rst_tree == doc._.rst_tree


@given(docs_with_trees(min_edus=2), st.data())
def test_any_merge_leaves_a_valid_tree(doc, data):
    start = data.draw(st.integers(0, len(doc) - 2))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start : data.draw(st.integers(start + 2, len(doc)))])
    root = doc._.rst_tree
    assert " ".join(texts(doc._.edus)) == doc.text
    assert [leaf.span for leaf in leaves(root)] == doc._.edus
    assert COPIES["docbin"](doc)._.rst_tree == root
    doc._.edus = doc._.edus
    assert doc._.rst_tree == root
    doc._.rst_tree = root
    assert doc._.rst_tree == root


def test_a_token_merged_across_edus_goes_to_the_first():
    doc = doc_from("[N:span a b] [S:x [N:l c] [N:l d e]]")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    assert brackets_of(doc._.rst_tree) == "[N:span a b c d] [S:x e]"


def test_an_unparsed_doc():
    doc = plain()
    assert (doc._.edus, doc._.rst_tree, doc._.connectives) == ([], None, [])


def test_edus_are_sorted_and_trimmed():
    doc = plain("\n", "a", "\n\n", "b")
    doc._.edus = [doc[3:], doc[:3]]
    assert texts(doc._.edus) == ["a", "b"]


def test_new_edus_drop_the_tree_and_no_tree_keeps_the_edus():
    doc = doc_from("[N:span a b] [S:x c]")
    doc._.edus = [doc[:1], doc[1:]]
    assert doc._.rst_tree is None
    doc = doc_from("[N:span a b] [S:x c]")
    doc._.rst_tree = None
    assert texts(doc._.edus) == ["a b", "c"]


@pytest.mark.parametrize(
    ("extents", "message"),
    [
        ([(0, 3), (2, 4)], "overlap"),
        ([(0, 4), (0, 4)], "overlap"),
        ([(0, 4), (1, 2)], "overlap"),
        ([(0, 1), (2, 4)], "No EDU covers 'b'"),
        ([(0, 3)], "No EDU covers 'd'"),
        ([(0, 4), (4, 4)], "holds no text"),
    ],
)
def test_bad_edus_change_nothing(extents, message):
    doc = doc_from("[N:span a b] [S:x c d]")
    with pytest.raises(RstError, match=message):
        doc._.edus = [doc[start:end] for start, end in extents]
    assert brackets_of(doc._.rst_tree) == "[N:span a b] [S:x c d]"


def test_edus_must_be_spans_of_the_doc():
    doc = plain()
    for wrong in ([plain()[:]], ["a b c d"], doc[:], 3):
        with pytest.raises(RstError, match="Span"):
            doc._.edus = wrong


@pytest.mark.parametrize(
    ("children", "message"),
    [
        ([(0, 4, "nucleus", "span")], "one child"),
        ([(0, 2, "satellite", "x"), (2, 4, "satellite", "x")], "no nucleus"),
        ([(0, 2, "nucleus", None), (2, 4, "satellite", "x")], "no relation"),
        ([(0, 2, "nucleus", " "), (2, 4, "satellite", "x")], "no relation"),
        ([(0, 2, "nucleus", "x", "high"), (2, 4, "nucleus", "x")], "probability"),
        ([(0, 2, "nucleus", "x", float("inf")), (2, 4, "nucleus", "x")], "probability"),
        ([(0, 2, "root", "x"), (2, 4, "nucleus", "x")], "role"),
        ([(2, 4, "nucleus", "x"), (0, 2, "nucleus", "x")], "out of order"),
    ],
)
def test_bad_trees(children, message):
    doc = plain()
    with pytest.raises(RstError, match=message):
        doc._.rst_tree = Node(doc[:], [Node(doc[a:b], (), *labels) for a, b, *labels in children])


def test_a_tree_is_made_of_nodes_over_spans():
    doc = plain()
    for wrong in (Node(doc[:], [doc[:2], doc[2:]]), Node(doc)):
        with pytest.raises(RstError, match="Each Node takes a Span"):
            doc._.rst_tree = wrong


def test_a_record_from_a_later_release_is_refused():
    doc = Doc(VOCAB, ["a"])
    doc._.edus = [doc[:]]
    doc.spans[RECORD_KEY].attrs["version"] = 99
    with pytest.raises(RstError, match="Upgrade"):
        _ = doc._.edus
