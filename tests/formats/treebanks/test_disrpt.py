import pytest
import spacy
from hypothesis import given
from strategies import docs_with_trees

from spacy_rst import RstError, write
from spacy_rst.doc import annotations
from spacy_rst.doc.annotations import get_meta
from spacy_rst.formats.source import Source
from spacy_rst.formats.treebanks import disrpt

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
        ("3 as", "3-9 as _ _ _ _ _ _ _ _\n3 as", "line 4: the words 3-9 do not follow"),
        ("mark _ BeginSeg=Yes", "mark _ Seg=Yes", "line 4: unknown label 'Seg=Yes'"),
        ("4 it it PRON PRP _ 5 nsubj _ _\n", "", "line 5: token 5 follows token 3"),
        (PARSED, "\n", "holds no tokens"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, old, new, message):
    with pytest.raises(RstError, match=rf"a\.conll.*{message}"):
        read(tmp_path, PARSED.replace(old, new))


@pytest.mark.parametrize(
    ("head", "message"), [("9", "head '9' is not in the sentence"), ("5", "the heads form a cycle")]
)
def test_broken_syntax_costs_only_itself(tmp_path, head, message):
    text = PARSED.replace("0 root _ _", f"{head} root _ _")
    with pytest.warns(UserWarning, match=rf"a\.conll, line 3: {message}.*without its syntax"):
        docs = read(tmp_path, text)
    assert texts(docs[0]._.edus) == ["We left", "as it rained.", "#"]
    assert texts(docs[0].sents) == ["We left as it rained.", "#"]
    write(docs, tmp_path / "b.conll")
    assert (tmp_path / "b.conll").read_text() == tabbed(text)


def test_a_tok_file_may_have_nine_columns_and_count_from_zero(tmp_path):
    (doc,) = read(tmp_path, "0 Aber _ _ _ _ _ _ Seg=B-Conn\n1 nein _ _ _ _ _ _ _\n", "a.tok")
    assert (doc.text, texts(doc._.connectives)) == ("Aber nein", ["Aber"])


LISTED = "1 Chove {0} {1}\n2 na {0} {2}\n3 em {0} {3}\n4 a {0} _\n5 serra {0} {4}\n"
RANGED = "1 Chove {0} {1}\n2-3 na {0} _\n2 em {0} {2}\n3 a {0} _\n4 serra {0} {3}\n"


@pytest.mark.parametrize("marked", [("BeginSeg=Yes", "_"), ("_", "BeginSeg=Yes")])
def test_the_task_labels_syntactic_words_where_a_tok_file_lists_contractions(tmp_path, marked):
    blank, begin = "_ _ _ _ _ _ _", "BeginSeg=Yes"
    files = {
        "a.conll": lambda last: RANGED.format(blank, begin, begin, last),
        "a.tok": lambda last: LISTED.format(blank, begin, *marked, last),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(tabbed(content("_")))
        (doc,) = disrpt.read_words(source := Source(tmp_path / name, NLP))
        assert texts(doc._.edus) == ["Chove", "em a serra"]
        doc._.edus = [doc[:1], doc[1:3], doc[3:]]
        assert disrpt.relabelled(source, [doc]).decode() == tabbed(content(begin))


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
