import pytest
import spacy
from hypothesis import given
from strategies import docs_with_trees

from spacy_rst import RstError, annotations, write
from spacy_rst.annotations import get_meta
from spacy_rst.formats import disrpt
from spacy_rst.formats.source import Source

NLP = spacy.blank("xx")

PARSED = """\
# newdoc id = rain
1 We we PRON PRP Number=Plur 2 nsubj _ BeginSeg=Yes
2 left leave VERB VBD _ 0 root _ _
3 as as SCONJ IN _ 5 mark _ BeginSeg=Yes
4 it it PRON PRP _ 5 nsubj _ _
5 rained rain VERB VBD _ 2 advcl _ SpaceAfter=No
6 . . PUNCT . _ 2 punct _ _

1 # # SYM SYM _ 0 root _ BeginSeg=Yes

# newdoc id = sun
1 Sun sun NOUN NN _ 0 root _ BeginSeg=Yes

"""
CONNECTIVES = """\
# newdoc_id = talk
1 Even _ _ _ _ _ _ _ {begin}
2 so _ _ _ _ _ _ _ {inside}
3-4 it's _ _ _ _ _ _ _ _
3 it _ _ _ _ _ _ _ {outside}
4 's _ _ _ _ _ _ _ {outside}
4.1 is _ _ _ _ _ _ _ _
5 but _ _ _ _ _ _ _ {begin}

# newdoc_id = none
1 No _ _ _ _ _ _ _ {outside}
"""
CURRENT = {"begin": "Conn=B-conn", "inside": "Conn=I-conn", "outside": "Conn=O"}
OLD = {"begin": "Seg=B-Conn", "inside": "Seg=I-Conn", "outside": "_"}


def tabbed(text):
    lines = text.split("\n")
    return "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in lines)


def read(tmp_path, text, name="a.conll", **saving):
    (tmp_path / name).write_text(tabbed(text), **{"encoding": "utf-8", **saving})
    return disrpt.read(Source(tmp_path / name, NLP))


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize("label", ["BeginSeg=Yes", "Seg=B-seg", "Seg=B-Seg"])
@pytest.mark.parametrize("saving", [{}, {"encoding": "utf-8-sig"}, {"newline": "\r\n"}])
def test_reads_edus_sentences_and_syntax(tmp_path, label, saving):
    rain, sun = read(tmp_path, PARSED.replace("BeginSeg=Yes", label), **saving)
    assert texts(rain._.edus) == ["We left", "as it rained.", "#"]
    assert texts(rain.sents) == ["We left as it rained.", "#"]
    assert (rain[4].head.text, rain[4].dep_, rain[4].pos_) == ("left", "advcl", "VERB")
    assert annotations.CONNECTIVES.get(rain) is None
    assert get_meta(sun)["id"] == "sun"


@pytest.mark.parametrize("labels", [CURRENT, OLD])
def test_reads_connectives_past_multiword_tokens_and_empty_nodes(tmp_path, labels):
    talk, none = read(tmp_path, CONNECTIVES.format(**labels), "a.tok")
    assert talk.text == "Even so it's but"
    assert texts(talk._.connectives) == ["Even so", "but"]
    assert not talk.has_annotation("SENT_START")
    assert annotations.CONNECTIVES.get(none) == []
    assert talk._.edus == []


def test_a_file_survives_reading_and_writing(tmp_path):
    write(read(tmp_path, PARSED), tmp_path / "b.conll")
    assert (tmp_path / "b.conll").read_text() == tabbed(PARSED)


@pytest.mark.parametrize(
    ("given_label", "name", "label"),
    [
        ("BeginSeg=Yes", "b.conllu", "Seg=B-seg"),
        ("Seg=B-seg", "b.conll", "BeginSeg=Yes"),
        ("BeginSeg=Yes", "b.tok", "BeginSeg=Yes"),
        ("Seg=B-seg", "b.tok", "Seg=B-seg"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_spelling(tmp_path, given_label, name, label):
    write(read(tmp_path, PARSED.replace("BeginSeg=Yes", given_label)), tmp_path / name)
    assert (tmp_path / name).read_text().count(label) == 4


def test_paragraphs_and_connectives_survive(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    doc = nlp("We left.\n\nAs a result, it rained.")
    doc._.connectives = [doc[4:7]]
    write([doc], tmp_path / "a.conllu")
    (again,) = disrpt.read(Source(tmp_path / "a.conllu", NLP))
    assert again.text == doc.text
    assert texts(again._.connectives) == ["As a result"]


def test_other_tags_and_extra_roots_keep_the_sentence_whole(tmp_path):
    (doc,) = read(tmp_path, "1 a _ AD _ _ 0 root _ _\n2 b _ VV _ _ 0 root _ _\n")
    assert [token.tag_ for token in doc] == ["AD", "VV"]
    assert texts(doc.sents) == ["a b"]


def test_a_copy_changes_only_the_labels(tmp_path):
    text = CONNECTIVES.format(**CURRENT)
    docs = read(tmp_path, text, "a.tok")
    docs[0]._.connectives = docs[0]._.connectives[1:]
    expected = text.replace("Conn=B-conn", "Conn=O", 1).replace("Conn=I-conn", "Conn=O")
    assert disrpt.relabelled(Source(tmp_path / "a.tok", NLP), docs).decode() == tabbed(expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("VBD _ 0 root _ _", "VBD", "line 3: expected 10 tab-separated columns, found 5"),
        ("0 root _ _", "9 root _ _", "line 3: head '9'"),
        ("0 root _ _", "5 root _ _", "line 3: the heads form a cycle"),
        ("mark _ BeginSeg=Yes", "mark _ Seg=Yes", "line 4: unknown label 'Seg=Yes'"),
        ("4 it it PRON PRP _ 5 nsubj _ _\n", "", "line 5: token 5 follows token 3"),
        (PARSED, "\n", "holds no tokens"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, old, new, message):
    with pytest.raises(RstError, match=rf"a\.conll.*{message}"):
        read(tmp_path, PARSED.replace(old, new))


def test_another_encoding_is_refused(tmp_path):
    with pytest.raises(RstError, match="line 3: the text is not valid UTF-8"):
        read(tmp_path, PARSED.replace("left", "léft"), encoding="latin-1")


@given(doc=docs_with_trees(awkward=True))
def test_any_edus_survive(tmp_path_factory, doc):
    for name in ("a.tok", "a.conllu"):
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(b"".join(disrpt.serialize([doc], path.suffix[1:])))
        (again,) = disrpt.read(Source(path, NLP))
        assert [e.text.split() for e in again._.edus] == [e.text.split() for e in doc._.edus]
