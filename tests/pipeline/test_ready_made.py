"""`nlp.add_pipe(...)` with a pretrained model, in someone else's pipeline."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import toy
from spacy.tokens import Doc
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
    assert (len(list(doc.sents)), doc.user_data) == (2, {})


def test_the_parser_finds_connectives_where_nothing_else_does(toy_model):
    nlp = host(toy_model)
    assert [row.connective for row in spacy_rst.relations(nlp(TEXT))] == ["because", None, "and"]
    doc = nlp.make_doc(TEXT)
    doc._.connectives = [doc[:1]]
    assert nlp(doc)._.connectives == [doc[:1]]
    nlp.add_pipe("connective_tagger", config={"pretrained": str(toy_model)})
    assert nlp.get_pipe("rst_parser")(nlp.make_doc(TEXT))._.connectives == []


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
    assert not nlp.get_pipe("rst_parser").pretrained.backbone._vectors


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


def test_a_sourced_component_works_in_its_new_pipeline(toy_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("rst_parser", source=host(toy_model))
    assert toy.outline(nlp(TEXT)) == toy.outline(toy.gold_docs()[0])
    assert len(list(nlp(TEXT).sents)) == 2


@pytest.mark.parametrize("ruler", ["entity_ruler", "future_entity_ruler"])
def test_a_later_ruler_does_not_cost_the_sentences(toy_model, ruler):
    nlp = host(toy_model)
    nlp.add_pipe(ruler).add_patterns([{"label": "ALL", "pattern": TEXT}])
    doc = nlp(TEXT)
    assert (len(list(doc.sents)), [entity.text for entity in doc.ents]) == (2, [TEXT])


def test_a_disabled_parser_does_not_cost_the_sentences(toy_model):
    nlp = host(toy_model)
    nlp.add_pipe("parser")
    nlp.disable_pipe("parser")
    assert len(list(nlp(TEXT).sents)) == 2


@pytest.mark.parametrize("factory", COMPONENTS)
def test_a_factory_gives_one_class(factory):
    configs = [{}, {"pretrained": None}]
    if factory != "rst_parser":
        members = {"one": {"@misc": "spacy_rst.FrequencyMember.v1"}}
        configs.append({"pretrained": None, "members": members})
    assert len({type(spacy.blank("en").add_pipe(factory, config=c)) for c in configs}) == 1


@pytest.mark.parametrize(
    ("factory", "model"),
    [
        ("rst_parser", {"voters": 2}),
        ("rst_parser", {"@architectures": "spacy_rst.PaperParser.v1"}),
        ("edu_segmenter", {"width": 8}),
        ("connective_tagger", {"tok2vec": {"upstream": "mine"}}),
    ],
)
def test_a_model_that_would_be_ignored_is_refused(factory, model):
    with pytest.raises(ValueError, match="set `pretrained` to null"):
        spacy.blank("en").add_pipe(factory, config={"model": model})


def test_a_pipeline_that_was_saved_with_an_ignored_model_still_opens(toy_model, tmp_path):
    host(toy_model).to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components.rst_parser.model.voters": 2})
    assert toy.outline(nlp(TEXT)) == toy.outline(toy.gold_docs()[0])


def test_a_folder_that_has_changed_is_loaded_again(toy_model, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    first = host(folder)
    assert "causal-cause" in {node.relation for node in first(TEXT)._.rst_tree.walk()}
    labels = folder / "rst_parser" / "cfg"
    labels.write_text(labels.read_text().replace("causal-cause", "causal-other"))
    assert "causal-other" in {node.relation for node in host(folder)(TEXT)._.rst_tree.walk()}


@pytest.mark.parametrize("factory", COMPONENTS)
def test_analyze_pipes_lists_what_a_component_sets(toy_model, factory):
    nlp = host(toy_model, factory)
    doc, analysis = nlp(TEXT), nlp.analyze_pipes()
    is_set = {
        "token.is_sent_start": doc.has_annotation("SENT_START"),
        "doc._.edus": doc._.edus,
        "doc._.connectives": doc._.connectives,
        "doc._.rst_tree": doc._.rst_tree,
    }
    assigns = analysis["summary"][factory]["assigns"]
    assert {name for name in is_set if is_set[name]} == is_set.keys() & set(assigns)
    assert analysis["problems"] == {factory: []}


def test_methods_for_training_say_that_the_component_is_ready_made(toy_model):
    parser = host(toy_model).get_pipe("rst_parser")
    with pytest.raises(RstError, match="ready-made"):
        parser.add_label("NS:cause")
    with pytest.raises(RstError, match="ready-made"):
        parser.predict([toy.ENGLISH(TEXT)])


def test_our_sentences_end_at_blocks_where_the_hosts_run_on(toy_model):
    nlp = host(toy_model, paragraphs="markdown")
    words = nlp.make_doc("# Bus\n\nWe left early\n\n- We walked\n- We buy bread")
    doc = Doc(
        nlp.vocab,
        [token.text for token in words],
        [bool(token.whitespace_) for token in words],
        heads=[0] * len(words),
        deps=["ROOT", *["dep"] * (len(words) - 1)],
    )
    blocks = [block.text for block in nlp(doc)._.blocks]
    assert len(list(doc.sents)) == 1
    assert [leaf.text for leaf in spacy_rst.sentence_tree(doc).edus] == blocks
    assert [span.text for span in spacy_rst.summarize(doc, 50)] == blocks[1:]
