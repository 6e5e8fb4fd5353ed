import numpy
import pytest
from spacy.strings import hash_string
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_rst.doc.annotations import update_meta
from spacy_rst.doc.words import Words
from spacy_rst.ml.gumdrop.features import Features
from spacy_rst.ml.gumdrop.table import Table, redundant


def features_of(text, **annotations):
    return Features(Words.of(Doc(Vocab(), words=text.split(" "), **annotations)))


def hashes(text):
    return [hash_string(value) for value in text.split(" ")]


@pytest.fixture
def parsed():
    return features_of(
        "If it rains we stay home",
        heads=[2, 2, 4, 4, 4, 4],
        deps=["mark", "nsubj", "advcl", "nsubj", "ROOT", "obj"],
        pos=["SCONJ", "PRON", "VERB", "PRON", "VERB", "NOUN"],
    )


def test_syntax(parsed):
    assert parsed["clause"].tolist() == hashes("B-advcl I-advcl E-advcl O O O")
    assert parsed["head_distance"].tolist() == [2, 1, 2, 1, 0, -1]
    assert parsed["depth"].tolist() == [2, 2, 1, 1, 0, 1]
    assert parsed["left_span"].tolist() == [0, 0, 2, 0, 4, 0]
    assert parsed["shares_right"].tolist() == [1, 0, 1, 0, 0, 0]
    assert [parsed["closest_left"][2], parsed["farthest_left"][2]] == hashes("nsubj mark")


def test_steps_lead_to_other_words(parsed):
    assert parsed["prev.word"].tolist() == [0, *hashes("if it rains we stay")]
    assert parsed["head.head.word"].tolist() == [*hashes("stay stay"), 0, 0, 0, 0]
    assert [parsed["opens.word"][0], parsed["closes.dep"][3]] == hashes("stay advcl")


def test_surface():
    doc = features_of('A " b ( C3 ) " ( naïve \n\n x')
    assert doc["quoted"].tolist() == [0, 0, 1, 1, 1, 1, 1, 0, 0, 0]
    assert doc["bracketed"].tolist() == [0, 0, 0, 0, 1, 1, 0, 0, 0, 0]
    assert (doc["vowels"][8], doc["consonants"][8], doc["digits"][4]) == (3, 2, 1)
    assert doc["paragraph_start"].nonzero()[0].tolist() == [0, 9]


@pytest.mark.parametrize(
    ("name", "genre"), [("GUM_bio_moe", "GUM_bio"), ("TERM34_ESP", "TERM"), ("maz-141", "maz")]
)
def test_genre_comes_from_the_name(name, genre):
    doc = features_of("a")
    update_meta(doc.doc, id=name)
    assert doc["genre"].tolist() == hashes(genre)


def test_redundancy_filter():
    fine, other = numpy.random.default_rng(0).integers(8, size=(2, 500)).astype(numpy.uint64)
    length = fine.astype(numpy.float32)
    columns = {"coarse": fine // 2, "fine": fine, "other": other, "constant": fine * 0}
    columns |= {"length": length, "twice": 2 * length, "free": other.astype(numpy.float32)}
    assert redundant(columns) == {"coarse", "constant", "twice"}


def test_a_rare_word_stands_as_its_tag():
    words = ["the"] * 40 + [f"n{i}" for i in range(20)] + [f"v{i}" for i in range(20)]
    doc = features_of(" ".join(words), pos=["DET"] * 40 + ["NOUN"] * 20 + ["VERB"] * 20)
    table = Table.fit(["word", "pos"], [doc], numpy.repeat([0, 0, 1], [40, 20, 20]), top_words=1)
    the, nouns, verbs = numpy.split(table.rows([doc])[:, 0], [40, 60])
    assert len({*the}) == len({*nouns}) == len({*verbs}) == 1
    assert the[0] < nouns[0] < verbs[0]
