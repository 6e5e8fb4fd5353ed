"""The four components, as they are in a trained pipeline."""

import os

import numpy
import pytest
import spacy
import torch
import toy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import Adam, fix_random_seed

from spacy_rst import RstError
from spacy_rst.ml.parser.slots import TorchClassifier

HEADS = ["ensemble_sentencer", "edu_segmenter", "connective_tagger", "rst_parser"]


@pytest.fixture(scope="module")
def nlp(toy_model):
    return spacy.load(toy_model)


@pytest.mark.parametrize("key", ["sentence_f", "edu_f", "connective_f", "parseval_full"])
def test_each_head_overfits_the_toy_treebank(nlp, key):
    assert nlp.evaluate(toy.examples(nlp))[key] == 1.0


def test_heads_train_on_any_tok2vec():
    nlp = spacy.blank("en")
    settings = {"width": 32, "depth": 2, "embed_size": 200, "window_size": 1, "maxout_pieces": 2}
    tok2vec = {
        "@architectures": "spacy.HashEmbedCNN.v2",
        **{"subword_features": True, "pretrained_vectors": None, **settings},
    }
    for head in ("edu_segmenter", "rst_parser"):
        nlp.add_pipe(head, config={"pretrained": None, "model": {"tok2vec": tok2vec, "width": 32}})
    fix_random_seed(0)
    examples, optimizer = toy.examples(nlp), Adam(0.01)
    nlp.initialize(lambda: examples)
    for _ in range(50):
        nlp.update(examples, sgd=optimizer)
    assert nlp.evaluate(examples)["parseval_full"] == 1.0


def test_a_result_does_not_depend_on_its_batch(nlp):
    texts = [*toy.TEXTS, "", " ".join(toy.TEXTS * 9), "\n", toy.TEXTS[0]]
    assert [doc.to_bytes() for doc in nlp.pipe(texts)] == [nlp(text).to_bytes() for text in texts]


def test_one_edu_gives_one_node(nlp):
    tree = nlp("bread")._.rst_tree
    assert (tree.span.text, tree.children, tree.role) == ("bread", (), "root")


def test_scores_are_probabilities(nlp):
    assert all(0 < node.score <= 1 for node in nlp(toy.TEXTS[1])._.rst_tree.walk())


def test_a_gold_tree_is_replaced_and_its_edus_are_kept(nlp):
    doc = nlp.make_doc(toy.TEXTS[0])
    doc._.edus = [doc[:1], doc[1:]]
    assert [node.span.text for node in nlp(doc)._.rst_tree.children] == ["We", doc[1:].text]
    assert nlp(toy.gold_docs()[0])._.rst_tree.score is not None


def test_preset_sentence_starts_are_kept_and_the_rest_filled_in(nlp):
    doc = nlp.make_doc(toy.TEXTS[0])
    doc[2].is_sent_start = True
    assert [sentence[0].text for sentence in nlp(doc).sents] == ["We", "early", "The"]


def test_a_syntax_tree_keeps_its_sentences(nlp):
    words = [token.text for token in nlp.make_doc(toy.TEXTS[0])]
    doc = Doc(nlp.vocab, words, heads=[0] * len(words), deps=["dep"] * len(words))
    assert len(list(nlp(doc).sents)) == 1


def test_a_listener_without_its_transformer_says_so(nlp):
    with pytest.raises(RstError, match="source that pipeline's `transformer`"):
        nlp(toy.TEXTS[0], disable=["transformer"])
    alone = spacy.blank("en")
    alone.add_pipe("edu_segmenter", config={"pretrained": None})
    with pytest.raises(RstError, match="Put it earlier"):
        alone.initialize(lambda: toy.examples(alone))


def test_a_listener_with_another_transformer_says_so(nlp, toy_encoder, toy_gold):
    other = load_model_from_config(toy.config(toy_encoder, toy_gold), auto_fill=True)
    other.initialize(lambda: toy.examples(other))
    encoded = other.get_pipe("transformer")(nlp.make_doc(toy.TEXTS[0]))
    with pytest.raises(RstError, match="another transformer"):
        nlp.get_pipe("edu_segmenter")(encoded)


def test_the_parser_without_edus_says_so(nlp):
    with pytest.raises(RstError, match="Put an `edu_segmenter` before"):
        nlp(toy.TEXTS[0], disable=["edu_segmenter"])


@pytest.mark.parametrize("head", HEADS)
def test_an_untrained_head_says_what_it_needs(head):
    nlp = spacy.blank("en")
    nlp.add_pipe(head, config={"pretrained": None})
    bare = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in toy.TEXTS]
    with pytest.raises(RstError, match=r"No training document has (a )?gold"):
        nlp.initialize(lambda: bare)
    with pytest.raises(RstError, match="no weights yet"):
        nlp(toy.gold_docs()[0])


def test_documents_with_no_gold_or_no_text_do_not_stop_training(toy_model):
    nlp = spacy.load(toy_model)
    bare = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in ("", " ", "We left.")]
    for batch in ([bare[0]], [bare[1]], bare):
        assert not any(nlp.update(batch, sgd=nlp.create_optimizer()).values())
    assert nlp.update([*bare, *toy.examples(nlp)], sgd=nlp.create_optimizer())["edu_segmenter"] > 0


def stock_pipeline(toy_encoder, tok2vec):
    nlp = spacy.blank("en")
    stock = {"@architectures": "spacy-transformers.TransformerModel.v3", "name": str(toy_encoder)}
    nlp.add_pipe("transformer", config={"model": stock})
    for head in ("edu_segmenter", "rst_parser"):
        nlp.add_pipe(head, config={"pretrained": None, "model": {"tok2vec": tok2vec, "width": 32}})
    fix_random_seed(0)
    examples, optimizer = toy.examples(nlp), Adam(0.003)
    nlp.initialize(lambda: examples)
    for _ in range(50):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_heads_train_on_the_stock_transformer_through_its_own_listener(toy_encoder):
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    nlp = stock_pipeline(toy_encoder, listener)
    assert nlp.evaluate(toy.examples(nlp))["parseval_span"] == 1.0
    with pytest.raises(RstError, match=r"spacy-transformers\.TransformerListener"):
        stock_pipeline(toy_encoder, {"@architectures": "spacy_rst.Listener.v1"})


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_keeps_its_threads_until_it_parses(nlp):
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    if not (child := os.fork()):
        kept = torch.get_num_threads()
        nlp(toy.TEXTS[0])
        os._exit(10 * kept + torch.get_num_threads())
    torch.set_num_threads(before)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 21


def test_parsing_decides_as_learning_does(nlp):
    parser = nlp.get_pipe("rst_parser")
    doc = nlp(toy.TEXTS[1], disable=["doc_cleaner"])
    host = parser.model.predict([parser.training_input(Example(doc, doc))])
    voter = parser.model.shims[0].network.voters[0]
    learning = TorchClassifier(host.slots, [torch.from_numpy(host.tables[0])], [voter.decider])
    foci = numpy.array([[0, 1, 2, 0, 1], [0, 2, 5, 1, 3]])
    for ours, theirs in zip(host(foci), learning(foci), strict=True):
        torch.testing.assert_close(ours.float(), theirs, atol=1e-4, rtol=0)
