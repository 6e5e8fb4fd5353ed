import pickle

import pytest
import spacy
from spacy.tokens import Doc

from spacy_rst import RstError
from spacy_rst.doc.words import Words
from spacy_rst.ml.gumdrop.features import Features


@pytest.fixture(scope="module")
def nlp(udpipe_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("udpipe_tagger", config={"path": udpipe_path})
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("udpipe_parser", config={"path": udpipe_path})
    return nlp


def test_it_parses_the_docs_own_sentences(nlp):
    doc = nlp("\n Cats sleep when\ndogs run.\n\nOwls sing.")
    assert [s.text.split()[-1] for s in doc.sents] == ["run.", "sing."]
    run = doc[6]
    assert (run.text, run.pos_, run.dep_, run.head.text) == ("run", "VERB", "advcl", "sleep")
    assert Features(Words.of(doc))["udpipe_start"].nonzero()[0].tolist() == [0, 6]


def test_the_tagger_notes_its_sentences_without_setting_them(nlp):
    doc = nlp.get_pipe("udpipe_tagger")(nlp.make_doc("Cats sleep. Dogs run. Owls sing."))
    assert Features(Words.of(doc))["udpipe_start"].nonzero()[0].tolist() == [0, 3, 6]
    assert not doc.has_annotation("SENT_START")


def test_the_users_tags_and_syntax_are_kept(nlp):
    tagged = nlp(Doc(nlp.vocab, ["Cats", "sleep"], pos=["X", "X"]))
    assert [(t.pos_, t.dep_) for t in tagged] == [("X", "nsubj"), ("X", "ROOT")]
    parsed = nlp(Doc(nlp.vocab, ["Cats", "sleep"], heads=[0, 0], deps=["ROOT", "odd"]))
    assert parsed[1].dep_ == "odd"


def test_a_sentence_of_5000_tokens_stays_one_sentence(nlp):
    doc = nlp("cats sleep " * 2500)
    assert len(list(doc.sents)) == 1
    assert doc.has_annotation("DEP", require_complete=True)


@pytest.mark.parametrize("text", ["", " \n", "a\0b 😀 " + "x" * 5000])
def test_odd_texts(nlp, text):
    assert nlp(text).text == text


def test_it_can_be_sent_to_another_process(nlp):
    nlp("Cats sleep.")
    assert pickle.loads(pickle.dumps(nlp))("Cats sleep.")[0].dep_ == "nsubj"


def test_a_missing_or_damaged_model_is_named(tmp_path):
    (tmp_path / "bad.udpipe").write_text("hello")
    for path, message in [
        (str(tmp_path / "no.udpipe"), r"no UDPipe model at .*no\.udpipe"),
        (str(tmp_path / "bad.udpipe"), r"bad\.udpipe is not a UDPipe 1 model"),
        (None, "No UDPipe model is installed for the language 'xx'"),
    ]:
        nlp = spacy.blank("xx")
        nlp.add_pipe("udpipe_tagger", config={"path": path})
        with pytest.raises(RstError, match=message):
            nlp("Cats sleep.")


def test_the_parser_needs_sentences(nlp):
    with pytest.raises(RstError, match="udpipe_parser needs sentences"):
        nlp("Cats sleep.", disable=["sentencizer"])
