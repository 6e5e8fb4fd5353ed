"""`nlp.add_pipe(...)` with a pretrained model, in someone else's pipeline."""

import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import toy
from spacy.training import Example
from spacy.util import ignore_error

import spacy_rst
from spacy_rst import RstError
from spacy_rst.ml.encoder.network import EncoderNetwork

COMPONENTS = ["ensemble_sentencer", "edu_segmenter", "connective_tagger", "rst_parser"]
TEXT = toy.TEXTS[0]


def host(model, *components, lang="en", **config):
    nlp = spacy.blank(lang)
    for component in components or ["rst_parser"]:
        nlp.add_pipe(component, config={"pretrained": str(model), **config})
    return nlp


def test_alone_it_gives_the_tree_of_the_whole_pipeline(toy_model):
    doc = host(toy_model)(TEXT)
    assert toy.outline(doc) == toy.outline(toy.gold_docs()[0])
    assert (len(list(doc.sents)), doc._.connectives, doc.user_data) == (2, [], {})


def test_four_components_share_one_encoder_pass(toy_model, monkeypatch):
    encoded, forward = [], EncoderNetwork.forward

    def counted(self, documents, run):
        encoded.extend(words.doc.text for words in documents)
        return forward(self, documents, run)

    monkeypatch.setattr(EncoderNetwork, "forward", counted)
    nlp = host(toy_model, *COMPONENTS)
    docs = list(nlp.pipe(toy.TEXTS, batch_size=2))
    assert sorted(encoded) == sorted(toy.TEXTS)
    assert [span.text for span in docs[0]._.connectives] == ["because", "and"]
    assert not nlp.get_pipe("rst_parser").backbone._vectors


@pytest.mark.parametrize("place", [{"first": True}, {"last": True}])
def test_a_tagger_parser_and_ner_keep_their_annotations(toy_model, place):
    nlp = spacy.blank("en")
    for name in ("tagger", "parser", "ner"):
        nlp.add_pipe(name, config={"min_action_freq": 1} if name == "parser" else {})
    size = len(nlp.make_doc(TEXT))
    gold = {"tags": ["X"] * size, "heads": [0] * size, "deps": ["ROOT", *["dep"] * (size - 1)]}
    example = Example.from_dict(nlp.make_doc(TEXT), {**gold, "entities": [(25, 41, "ACROSS")]})
    optimizer = nlp.initialize(lambda: [example])
    for _ in range(15):
        nlp.update([example], sgd=optimizer)

    def annotations(doc):
        return [(t.tag_, t.head.i, t.dep_, t.ent_type_, t.is_sent_start) for t in doc]

    before = annotations(nlp(TEXT))
    nlp.add_pipe("rst_parser", config={"pretrained": str(toy_model)}, **place)
    assert annotations(nlp(TEXT)) == before
    assert nlp(TEXT)._.rst_tree.children


def test_the_hosts_own_tensors_stay(toy_model):
    nlp = host(toy_model)
    doc = nlp(TEXT)
    doc._.trf_data = "the host's"
    assert nlp(doc)._.trf_data == "the host's"


@pytest.mark.parametrize("component", ["edu_segmenter", "rst_parser"])
@pytest.mark.parametrize(("overwrite", "count"), [(False, 2), (True, 4)])
def test_preset_edus_yield_only_to_overwrite(toy_model, component, overwrite, count):
    nlp = host(toy_model, component, overwrite=overwrite)
    doc = nlp.make_doc(TEXT)
    doc._.edus = [doc[:1], doc[1:]]
    assert len(nlp(doc)._.edus) == count


def test_the_paragraphs_setting_unwraps_hard_wrapped_text(toy_model):
    wrapped = TEXT.replace("road ", "road\n")
    assert host(toy_model, paragraphs="line_breaks")(wrapped)._.edus[2].text == "The road"
    assert host(toy_model, paragraphs="blank_lines")(wrapped)._.edus[2].text == "The road\nwas wet"
    with pytest.raises(RstError, match="Choose from: auto"):
        host(toy_model, paragraphs="wrapped")


def test_a_saved_or_pickled_pipeline_needs_no_other_file(toy_model, tmp_path):
    nlp = host(shutil.copytree(toy_model, tmp_path / "model"))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "model")
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert toy.outline(copy(TEXT)) == toy.outline(nlp(TEXT))


def test_initialize_keeps_the_weights_and_update_warns(toy_model):
    nlp = host(toy_model)
    optimizer = nlp.initialize()
    with pytest.warns(UserWarning, match="set `pretrained` to null"):
        nlp.update(toy.examples(nlp), sgd=optimizer)
    assert nlp.evaluate(toy.examples(nlp))["parseval_full"] == 1.0


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(RstError, match=r"no model 'en_rst_huge'.*en_rst_small"):
        host("en_rst_huge")(TEXT)


def test_english_weights_refuse_another_language(toy_model):
    with pytest.raises(RstError, match="for the language 'en', and this pipeline is for 'de'"):
        host(toy_model, lang="de")("Es regnet.")


def test_the_entry_points_import_nothing_heavy():
    program = (
        "import sys, spacy, spacy_rst.pipeline.factories;"
        "print([m for m in ('sklearn', 'xgboost', 'ctranslate2', 'transformers', 'lxml', 'nltk')"
        " if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_threads_may_be_the_first_to_use_it(toy_model, tmp_path):
    nlp = host(shutil.copytree(toy_model, tmp_path / "unloaded"))
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(nlp, toy.TEXTS))
    assert list(map(toy.outline, found)) == list(map(toy.outline, toy.gold_docs()))


def test_a_saved_host_serves_as_a_pretrained_model(toy_model, tmp_path):
    host(toy_model).to_disk(tmp_path)
    assert toy.outline(host(tmp_path)(TEXT)) == toy.outline(toy.gold_docs()[0])


def test_an_error_handler_may_let_the_doc_through(toy_model):
    nlp = host(toy_model, lang="de")
    nlp.set_error_handler(ignore_error)
    assert nlp("Es regnet.")._.rst_tree is None


def test_the_paragraphs_setting_reaches_the_components_before_it(toy_model):
    nlp = host(toy_model, paragraphs="blank_lines")
    nlp.add_pipe("edu_segmenter", config={"pretrained": str(toy_model)}, first=True)
    for pipeline in (nlp, spacy_rst.load(toy_model, paragraphs="blank_lines")):
        scores = [pipeline(t)._.rst_tree.score for t in (TEXT, TEXT.replace("road ", "road\n"))]
        assert scores[0] == scores[1]


def test_a_sourced_component_minds_its_new_pipeline(toy_model):
    nlp = spacy.blank("en")
    ours = nlp.add_pipe("rst_parser", source=host(toy_model))
    assert ours(nlp.make_doc(TEXT)).has_annotation("SENT_START")
    nlp.add_pipe("ner")
    assert not ours(nlp.make_doc(TEXT)).has_annotation("SENT_START")


def test_a_disabled_parser_does_not_cost_the_sentences(toy_model):
    nlp = host(toy_model)
    nlp.add_pipe("parser")
    nlp.disable_pipe("parser")
    assert len(list(nlp(TEXT).sents)) == 2
