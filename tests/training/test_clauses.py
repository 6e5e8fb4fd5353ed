"""Sentences and EDUs from Universal Dependencies treebanks."""

from itertools import pairwise

import pytest
import toy

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.steps.convert_languages import convert_languages
from spacy_rst.cli.steps.convert_ud import convert_ud
from spacy_rst.doc.annotations import CONNECTIVES, LANGUAGE, TREE
from spacy_rst.training.corpora.ud import read_sentences

# Each word is FORM/UPOS/HEAD/DEPREL. A "+" after it says that no space follows.
BECAUSE = (
    "We/PRON/2/nsubj left/VERB/0/root because/SCONJ/5/mark it/PRON/5/nsubj rained/VERB/2/advcl+ "
    "./PUNCT/2/punct"
)
RELATIVE = (
    "Der/DET/2/det Hund/NOUN/8/nsubj+ ,/PUNCT/6/punct der/PRON/6/nsubj dort/ADV/6/advmod "
    "bellt/VERB/2/acl:relcl+ ,/PUNCT/6/punct beißt/VERB/0/root+ ./PUNCT/8/punct"
)
VERB_LAST = (
    "Ali/PROPN/5/nsubj yağmur/NOUN/3/nsubj yağdığı/VERB/5/obl için/ADP/3/case kaldı/VERB/0/root"
)
UNSPACED = "雨/NOUN/3/nsubj+ が/ADP/1/case+ 降れ/VERB/5/advcl+ ば/SCONJ/3/mark+ 休む/VERB/0/root+ 。/PUNCT/5/punct+"  # noqa: E501


def conllu(*sentences):
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, head, relation = word.removesuffix("+").split("/")
            misc = "SpaceAfter=No" if word.endswith("+") else "_"
            lines.append(f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}")
        lines.append("")
    return "\n".join(lines) + "\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def edus_in(path):
    [sentence] = read_sentences(path)
    return [sentence.text[a:b].strip() for a, b in pairwise([*sentence.edu_starts, None])]


@pytest.mark.parametrize(
    ("sentence", "edus"),
    [
        (BECAUSE, ["We left", "because it rained."]),
        (RELATIVE, ["Der Hund,", "der dort bellt,", "beißt."]),
        (VERB_LAST, ["Ali yağmur yağdığı için", "kaldı"]),
        (UNSPACED, ["雨が降れば", "休む。"]),
        (
            "But/CCONJ/6/cc if/SCONJ/4/mark it/PRON/4/nsubj rains/VERB/6/advcl we/PRON/6/nsubj "
            "stay/VERB/0/root",
            ["But if it rains", "we stay"],
        ),
        (
            "Ann/PROPN/5/nsubj (/PUNCT/3/punct+ 31/NUM/1/appos+ )/PUNCT/3/punct left/VERB/0/root",
            ["Ann", "(31)", "left"],
        ),
        (
            "We/PRON/2/nsubj wash/VERB/0/root and/CCONJ/4/cc dry/VERB/2/conj cups/NOUN/4/obj",
            ["We wash and dry cups"],
        ),
        (
            "We/PRON/2/nsubj want/VERB/0/root to/PART/4/mark buy/VERB/2/xcomp bread/NOUN/4/obj",
            ["We want to buy bread"],
        ),
    ],
)
def test_a_sentence_is_cut_at_its_clauses(sentence, edus, tmp_path):
    assert edus_in(write(tmp_path / "a.conllu", conllu(sentence))) == edus


def test_a_contraction_is_written_whole(tmp_path):
    text = conllu(
        "Salió/VERB/0/root a/ADP/4/mark el/DET/4/det ver/VERB/1/advcl llover/VERB/4/xcomp"
    ).replace("2\ta\t", "2-3\tal" + "\t_" * 8 + "\n2\ta\t")
    assert edus_in(write(tmp_path / "a.conllu", text)) == ["Salió", "al ver llover"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t5\tmark", "\t9\tmark", "line 3: the head '9' is not a word"),
        ("\t5\tmark", "\t_\tmark", "line 3: the head '_' is not a word"),
        ("\t2\tadvcl", "\t4\tadvcl", "line 3: this word's heads run in a circle"),
        ("\tSCONJ\t_", "\tSCONJ", "line 3: expected 10 tab-separated columns"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(old, new, message, tmp_path):
    write(tmp_path / "ud" / "de_good.conllu", conllu(RELATIVE))
    write(tmp_path / "ud" / "en_bad.conllu", conllu(BECAUSE).replace(old, new))
    with pytest.raises(RstError, match=f"en_bad.conllu, {message}"):
        convert_ud(str(tmp_path / "ud"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_treebank_with_masked_words_is_refused(tmp_path):
    write(tmp_path / "ud" / "en_masked.conllu", "1\t_\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n")
    with pytest.raises(RstError, match="masked"):
        convert_ud(str(tmp_path / "ud"), tmp_path / "out")


def test_the_documents_teach_sentences_and_edus_and_nothing_else(tmp_path):
    write(tmp_path / "ud/UD_Japanese-Own/ja_own-ud-train.conllu", conllu(*[UNSPACED] * 20))
    write(tmp_path / "ud/UD_Japanese-Own/ja_own-ud-test.conllu", conllu(BECAUSE))
    write(tmp_path / "ud/ja_pud.conllu", conllu(BECAUSE))
    write(tmp_path / "ud/qzz_unknown.conllu", conllu(BECAUSE))
    convert_ud(str(tmp_path / "ud"), tmp_path / "out")
    written = sorted(path.name for path in (tmp_path / "out/train").iterdir())
    assert written == ["ja_own.spacy", "qzz_unknown.spacy"]
    [doc] = spacy_rst.read(tmp_path / "out/train/ja_own.spacy")
    assert [sentence.text.strip() for sentence in doc.sents] == ["雨が降れば休む。"] * 18
    assert [edu.text for edu in doc._.edus] == ["雨が降れば", "休む。"] * 18
    assert " " not in doc.text
    assert (TREE.get(doc), CONNECTIVES.get(doc), LANGUAGE.get(doc)) == (None, None, "ja")


def test_a_language_with_a_treebank_in_the_default_inventory_takes_no_clauses(tmp_path):
    gum = toy.write_gold(tmp_path / "gum", toy.gold_docs()[:1])
    spacy_rst.write(toy.gold_docs()[1], gum / "train.spacy")
    spacy_rst.write(toy.gold_docs()[2], gum / "test.spacy")
    for name, sentence in (("en_own", BECAUSE), ("de_own", RELATIVE)):
        write(tmp_path / "ud" / f"{name}.conllu", conllu(sentence))
    convert_ud(str(tmp_path / "ud"), tmp_path / "clauses")
    (tmp_path / "rst").mkdir()
    convert_languages(str(tmp_path / "rst"), tmp_path / "out", gum, clauses=tmp_path / "clauses")
    texts = [doc.text for doc in spacy_rst.read(tmp_path / "out/train.spacy")]
    assert texts == [toy.TEXTS[1], "Der Hund, der dort bellt, beißt."]
