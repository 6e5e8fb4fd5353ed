"""A parsed Doc is an ordinary Doc, and a copy never loses its annotations silently."""

import inspect
import pickle
import shutil
import warnings

import pytest
import spacy
import toy
from spacy.tokens import Doc, DocBin, Span, Token

import spacy_rst
from spacy_rst import RstError

TEXT = toy.TEXTS[1]


@pytest.fixture(scope="module", params=["loaded", "added", "saved by 0.1.0"])
def nlp(request, toy_model, tmp_path_factory):
    if request.param == "added":
        nlp = spacy.blank("en")
        nlp.add_pipe("rst_parser", config={"pretrained": str(toy_model)})
        return nlp
    if request.param == "loaded":
        return spacy.load(toy_model)
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(toy.ROOT / "tests/compatibility/stored-2/trained.zip", folder)
    return spacy_rst.load(folder)


def outcomes(owner, kind, arguments):
    """Use each public attribute and method, and return the type of its result or its error."""
    results = {}
    for name in (name for name in dir(kind) if not name.startswith("_")):
        try:
            value = getattr(owner, name)
            value = value(*arguments.get(name, ())) if inspect.isroutine(value) else value
            results[name] = type(list(value) if inspect.isgenerator(value) else value)
        except Exception as error:
            results[name] = type(error)
    return results


def everything(doc):
    other, span = doc[:2], doc[2:9]
    shared = {"similarity": [other], "char_span": [0, 2], "to_array": [["ORTH"]], "count_by": [65]}
    token = dict.fromkeys(["similarity", "is_ancestor"], (doc[0],)) | {"check_flag": [1]}
    whole = {"from_docs": [[doc, doc]], "has_annotation": ["SENT_START"]}
    with warnings.catch_warnings(action="ignore"):
        return [
            outcomes(doc, Doc, shared | whole),
            outcomes(span, Span, shared),
            outcomes(doc[3], Token, token),
        ]


def test_every_public_member_behaves_as_on_a_plain_doc(nlp):
    plain = spacy.blank("en")
    plain.add_pipe("sentencizer")
    parsed, expected = everything(nlp(TEXT)), everything(plain(TEXT))
    for results in (parsed, expected):
        del results[0]["noun_chunks_iterator"]
    assert parsed == expected
    assert (parsed[0]["has_vector"], parsed[1]["as_doc"], parsed[0]["from_docs"]) == (
        bool,
        Doc,
        Doc,
    )


def test_storing_and_joining_warn_of_nothing(nlp):
    doc = nlp(TEXT)
    with warnings.catch_warnings(action="error"):
        assert Doc.from_docs([doc, doc]).text == f"{TEXT} {TEXT}"
        assert pickle.loads(pickle.dumps(doc))._.rst_tree == doc._.rst_tree


def test_noun_chunks_work_as_before():
    doc = Doc(
        toy.ENGLISH.vocab,
        ["Ann", "left"],
        pos=["PROPN", "VERB"],
        heads=[1, 1],
        deps=["nsubj", "ROOT"],
    )
    foreign = spacy.blank("xx")("Ann left")
    for each in (doc, foreign):
        each._.edus = [each[:]]
    assert [chunk.text for chunk in doc.noun_chunks] == ["Ann"]
    with pytest.raises(NotImplementedError, match="E894"):
        list(foreign.noun_chunks)


def from_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab))


COPIES = {
    "from_json": lambda doc: Doc(doc.vocab).from_json(doc.to_json()),
    "from_docs": lambda doc: Doc.from_docs([doc, doc]),
    "stored from_docs": lambda doc: from_docbin(Doc.from_docs([doc, doc])),
    "as_doc": lambda doc: doc[:9].as_doc(),
    "as_doc with user data": lambda doc: doc[:].as_doc(copy_user_data=True),
    "as_doc of a stored EDU": lambda doc: from_docbin(doc)._.edus[1].as_doc(),
}
QUESTIONS = [
    *(lambda doc, name=name: doc._.get(name) for name in ("edus", "rst_tree", "connectives")),
    lambda doc: doc[0]._.edu,
    lambda doc: doc[:1]._.rst_node,
    lambda doc: spacy_rst.chunks(doc, 10),
    spacy_rst.render,
]


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_copy_without_annotations_says_so_until_it_is_parsed_again(nlp, copy, tmp_path):
    doc = copy(nlp(TEXT))
    for question in [*QUESTIONS, lambda doc: spacy_rst.write(doc, tmp_path / "a.json")]:
        with pytest.raises(RstError, match="Run the pipeline on it"):
            question(doc)
    assert nlp(doc)._.rst_tree.edus == doc._.edus != []


def test_a_copy_of_an_unparsed_doc_has_simply_no_annotations(nlp):
    doc = nlp.make_doc(TEXT)
    nlp(doc[:4].as_doc())
    assert (doc._.edus, doc[:4].as_doc()._.rst_tree) == ([], None)
