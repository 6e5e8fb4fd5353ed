import numpy
import pytest
import srsly
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_rst import RstError
from spacy_rst.doc.words import Words
from spacy_rst.evaluation.word_labels import f_score
from spacy_rst.ml.gumdrop.features import Features
from spacy_rst.ml.gumdrop.metalearners import METALEARNERS
from spacy_rst.ml.gumdrop.protocols import binary
from spacy_rst.ml.gumdrop.stack import Stack
from spacy_rst.ml.gumdrop.tasks import SENTENCES

VOCAB = Vocab()


class Hinted:
    """Right about nine words in ten, on any document."""

    def fit(self, docs, labels, n_labels):
        pass

    def predict(self, doc):
        return binary(0.1 + 0.8 * doc.doc.user_data["hints"])

    def to_bytes(self):
        return b""

    def from_bytes(self, data):
        pass


class Memoriser(Hinted):
    """Perfect on the documents it was trained on, and guessing on others."""

    def fit(self, docs, labels, n_labels):
        self.seen = {doc.doc.text: gold for doc, gold in zip(docs, labels, strict=True)}

    def predict(self, doc):
        return binary(self.seen.get(doc.doc.text, doc.doc.user_data["guesses"]))


def corpus(size, seed=0):
    """The words say nothing about the labels."""
    rng = numpy.random.default_rng(seed)
    docs, labels = [], []
    for _ in range(size):
        doc = Doc(VOCAB, words=[f"w{number}" for number in rng.integers(9, size=80)])
        gold, guesses = rng.integers(2, size=(2, 80))
        doc.user_data.update(hints=gold ^ (rng.random(80) < 0.1), guesses=guesses)
        docs.append(Features(Words.of(doc)))
        labels.append(gold)
    return docs, labels


def score(stack, member="stack"):
    docs, labels = corpus(5, seed=1)
    return f_score(labels, [stack.opinions(doc)[member].argmax(1) for doc in docs])


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("metalearner", METALEARNERS)
def test_the_stack_does_not_trust_a_memoriser(metalearner, copies):
    docs, labels = corpus(11)
    stack = Stack(SENTENCES, {"a": Memoriser(), "b": Hinted()}, metalearners=[metalearner])
    stack.fit(docs * copies, labels * copies)
    assert score(stack, "a") < 0.6
    assert score(stack) > score(stack, "b") - 0.02 > 0.85


def test_without_folds_it_would_trust_the_memoriser():
    docs, labels = corpus(11)
    stack = Stack(SENTENCES, {"a": Memoriser(), "b": Hinted()}, metalearners=["xgboost"])
    stack.fit(docs, labels)
    stack.fit_metalearner(docs, labels, [stack.member_outputs(doc) for doc in docs])
    assert score(stack) < 0.6


def test_a_useless_head_loses_its_weight_on_held_out_documents():
    stack = Stack(SENTENCES, {"b": Hinted()})
    stack.fit(*corpus(5))
    docs, labels = corpus(10, seed=2)
    heads = [binary(doc.doc.user_data["guesses"]) for doc in docs]

    def blended():
        blends = [stack.opinions(doc, head)["stack"] for doc, head in zip(docs, heads, strict=True)]
        return f_score(labels[5:], [rows.argmax(1) for rows in blends[5:]])

    assert blended() < 0.6
    stack.fit_head(docs[:5], labels[:5], heads[:5])
    assert blended() > 0.85


def test_dev_chooses_the_metalearner(monkeypatch):
    class Contrary:
        def fit(self, table, labels, n_labels):
            pass

        def predict(self, table):
            return -table[:, :2]

    monkeypatch.setitem(METALEARNERS, "contrary", Contrary)
    stack = Stack(SENTENCES, {"a": Hinted(), "b": Hinted()}, metalearners=["contrary", "xgboost"])
    docs, labels = corpus(3, seed=3)
    stack.fit(*corpus(5), (docs, labels))
    assert stack.chosen == "xgboost"
    stack.fit(*corpus(5), (docs, [1 - gold for gold in labels]))
    assert stack.chosen == "contrary"


def test_bad_training_data():
    stack = Stack(SENTENCES, {"b": Hinted()})
    docs, labels = corpus(5)
    with pytest.raises(RstError, match=r"at least 5 different training documents.* are 4"):
        stack.fit(docs[:4], labels[:4])
    with pytest.raises(RstError, match="no positive label"):
        stack.fit(docs, [gold * 0 for gold in labels])
    masked = Features(Words.of(Doc(VOCAB, words=["___"] * 80)))
    with pytest.raises(RstError, match="1 of the 6 training documents is masked"):
        stack.fit([*docs, masked], [*labels, labels[0]])
    with pytest.raises(RstError, match="untrained"):
        stack.opinions(docs[0])


def test_bad_members():
    class Short(Hinted):
        def predict(self, doc):
            return super().predict(doc)[1:]

    with pytest.raises(RstError, match="'x' lacks fit"):
        Stack(SENTENCES, {"x": object()})
    with pytest.raises(RstError, match=r"'x' answered with shape \(79, 2\)"):
        Stack(SENTENCES, {"x": Short()}).fit(*corpus(5))
    with pytest.raises(RstError, match="Unknown metalearner 'svm'"):
        Stack(SENTENCES, {"x": Hinted()}, metalearners=["svm"])


def test_a_stack_from_a_later_release_is_refused():
    with pytest.raises(RstError, match="format version 2"):
        Stack(SENTENCES, {"b": Hinted()}).from_bytes(srsly.msgpack_dumps({"version": 2}))
