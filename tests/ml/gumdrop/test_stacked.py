import numpy
import pytest
import spacy
from spacy.training import Example

from spacy_rst import RstError
from spacy_rst.pipeline.stacking import with_syntax

SUBTREE = {"@misc": "spacy_rst.SubtreeMember.v1", "rounds": 20}


@spacy.registry.misc("test.Marks.v1")
class Marks:
    def fit(self, docs, labels, n_labels):
        assert not any(doc.doc._.edus for doc in docs)  # no member can copy the answer

    def predict(self, doc):
        starts = numpy.isin(doc.texts, ["because", "even", "when"]) | (doc["sentence_start"] > 0)
        return numpy.column_stack([~starts, starts])

    def to_bytes(self):
        return b""

    def from_bytes(self, data):
        pass


def segmenter(**members):
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter", config={"pretrained": None, "model": None, "members": members})
    return nlp


@pytest.fixture(scope="module")
def nlp(toy):
    nlp = segmenter(subtree=SUBTREE, own={"@misc": "test.Marks.v1"})
    nlp.initialize(lambda: [Example(nlp.make_doc(d.text), d) for d in toy("train", nlp)])
    return nlp


def test_a_users_member_stacks_on_any_parsers_syntax(nlp, toy):
    loaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for pipeline in (nlp, loaded):
        gold = toy("dev", pipeline)[0]
        doc = pipeline(with_syntax(gold))
        assert [edu.text for edu in doc._.edus] == [edu.text for edu in gold._.edus]


def test_preset_edus_and_blank_docs_pass_through(nlp):
    doc = nlp.make_doc("Cats sleep when dogs run.")
    doc._.edus = [doc[:1], doc[1:]]
    assert [len(edu) for edu in nlp(doc)._.edus] == [1, 5]
    assert nlp("")._.edus == nlp(" \n")._.edus == []


def test_a_member_that_needs_syntax_says_so(nlp):
    with pytest.raises(RstError, match=r"'subtree' needs a dependency parse.*udpipe_parser"):
        nlp("Cats sleep when dogs run.")


def test_training_without_gold_is_refused():
    nlp = segmenter(subtree=SUBTREE)
    with pytest.raises(RstError, match="no positive label"):
        nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("Cats sleep."), {})])


def test_members_and_a_pretrained_model_exclude_each_other():
    with pytest.raises(RstError, match="set `pretrained` to null"):
        spacy.blank("en").add_pipe("edu_segmenter", config={"members": {"subtree": SUBTREE}})


def test_a_stack_without_a_head_has_none_to_weigh(nlp, toy):
    examples = [Example(with_syntax(doc), doc) for doc in toy("dev", nlp)]
    with pytest.raises(RstError, match="no head to weigh"):
        nlp.get_pipe("edu_segmenter").weigh_head(examples)
