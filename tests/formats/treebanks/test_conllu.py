"""CoNLL-U is kept whole, gives GUM's trees, and numbers the tokens of .rels."""

import os
import sys
import warnings

import pytest
from strategies import brackets_of, doc_from

from spacy_rst import RstError, read, write

SPANISH = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
# newdoc id = mar
# sent_id = 1
# text = Voy al mar, y tú.
1 Voy ir VERB _ _ 0 root 0:root Gloss=go|BeginSeg=Yes
2-3 al _ _ _ _ _ _ _ _
2 a a ADP _ _ 4 case 4:case _
3 el el DET _ _ 4 det 4:det _
4 mar mar NOUN _ _ 1 obl 1:obl _
5 , , PUNCT _ _ 7 punct 7:punct _
6 y y CCONJ _ _ 7 cc 7.1:cc BeginSeg=Yes
7 tú tú PRON _ _ 1 conj 7.1:nsubj SpaceAfter=No
7.1 vas ir VERB _ _ _ _ 1:conj _
8 . . PUNCT _ _ 1 punct 1:punct _

# newpar id = p2
1-2 Dámelo _ _ _ _ _ _ _ SpaceAfter=No
1 Da dar VERB _ _ 0 root _ BeginSeg=Yes
2 melo yo PRON _ _ 1 obj _ BeginSeg=Yes
3 ! ! PUNCT _ _ 1 punct _ _

"""
GUM = """\
# newdoc id = rain
1-2 We're _ _ _ _ _ _ _ _
1 We _ _ _ _ _ _ _ Discourse=ROOT:1:0|Entity=(1)
2 're _ _ _ _ _ _ _ _
3 wet _ _ _ _ _ _ _ _
4 as _ _ _ _ _ _ _ Discourse=causal-cause:2->1:0:dm-as-4-gold+sem-lxchn-3,5-_
5 rain _ _ _ _ _ _ _ _
6 fell _ _ _ _ _ _ _ _

1 So _ _ _ _ _ _ _ Discourse=joint-list_m:3->1:1:_;causal-result:3->1:0:1:orp-so-7-gold
2 be _ _ _ _ _ _ _ _
3 it _ _ _ _ _ _ _ _

"""
TREE = "[N:joint-list [N:span We're wet] [S:causal-cause as rain fell]] [N:joint-list So be it]"


def tabbed(text):
    return "\n".join(row if row[:1] == "#" else row.replace(" ", "\t") for row in text.split("\n"))


def load(tmp_path, text):
    (tmp_path / "a.conllu").write_text(tabbed(text), "utf-8")
    return read(tmp_path / "a.conllu")[0]


def written(doc, path):
    write(doc, path)
    return path.read_text("utf-8")


def test_the_text_is_the_surface_text(tmp_path):
    doc = load(tmp_path, SPANISH)
    assert doc.text == "Voy al mar, y tú.\n\nDámelo!"
    assert [edu.text for edu in doc._.edus] == ["Voy al mar,", "y tú.", "Dámelo!"]
    assert [(token.lemma_, token.head.text) for token in (doc[1], doc[-1])] == [
        ("a", "mar"),
        ("!", "Dámelo"),
    ]


def test_the_text_comment_gives_the_spaces_however_it_is_spaced_itself(tmp_path):
    rows = "1 a _ _ _ _ _ _ _ _\n2 = _ _ _ _ _ _ _ _\n3 b _ _ _ _ _ _ _ _\n"
    above = "#\n#text=a= b\n# text_en = a=b\n0.1 x _ _ _ _ _ _ _ _\n"
    assert load(tmp_path, above + rows).text == "a= b"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_gives_an_id_that_can_be_written(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.conllu")
    path.write_text(tabbed("1 Hi _ _ _ _ _ _ _ _\n"))
    assert written(read(path), tmp_path / "b.conllu").startswith("# newdoc id = caf\ufffd\n")


@pytest.mark.parametrize("text", [SPANISH, GUM])
def test_a_copy_has_the_same_lines_also_through_a_docbin(tmp_path, text):
    with warnings.catch_warnings(action="error"):
        write(load(tmp_path, text), tmp_path / "a.spacy")
        assert written(read(tmp_path / "a.spacy"), tmp_path / "b.conllu") == tabbed(text)


def test_only_what_was_changed_is_written_anew(tmp_path):
    doc = load(tmp_path, SPANISH)
    doc[2].lemma_, doc[3].head = "océano", doc[0]
    doc._.edus = [doc[:1], doc[1:7], doc[8:]]
    expected = SPANISH.replace("mar mar", "mar océano").replace("7 punct", "1 punct")
    expected = expected.replace(":case _", ":case BeginSeg=Yes").replace(
        ":cc BeginSeg=Yes", ":cc _"
    )
    assert written(doc, tmp_path / "b.conllu") == tabbed(expected)


def test_a_sentence_with_merged_tokens_is_numbered_anew_and_the_others_stay(tmp_path):
    doc = load(tmp_path, SPANISH)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    with pytest.warns(UserWarning, match="loses its DEPS"):
        text = written(doc, tmp_path / "b.conllu")
    assert text.endswith(tabbed(SPANISH.partition("\n\n")[2]))
    assert "2-3\tal" in text and "7.1" not in text
    assert [t.text for t in read(tmp_path / "b.conllu")[0]] == [t.text for t in doc]


def test_a_tok_file_numbers_the_syntactic_words_through(tmp_path):
    doc = load(tmp_path, SPANISH)
    with pytest.warns(UserWarning, match="Dropped.*comments"):
        rows = [row.split("\t") for row in written(doc, tmp_path / "a.tok").splitlines()[1:-1]]
    assert [row[0] for row in rows] == "1 2-3 2 3 4 5 6 7 8 9-10 9 10 11".split()  # noqa: SIM905
    assert [row[1] for row in rows if "BeginSeg" in row[9]] == ["Voy", "y", "Da", "melo"]
    assert read(tmp_path / "a.tok")[0].text == "Voy al mar, y tú. Dámelo!"


def test_discourse_gives_the_tree_its_signals_and_edges(tmp_path):
    doc = load(tmp_path, GUM)
    assert brackets_of(doc._.rst_tree) == TREE
    assert [(s.type, s.subtype, [span.text for span in s.tokens]) for s in doc._.signals] == [
        ("dm", "dm", ["as"]),
        ("semantic", "lexical_chain", ["wet", "rain"]),
        ("orphan", "orphan", ["So"]),
    ]
    [edge] = doc._.secondary_edges
    assert (edge.source.span.text, edge.target.span.text) == ("So be it", "We're wet as rain fell")


def test_discourse_follows_the_doc(tmp_path):
    doc = load(tmp_path, GUM)
    doc._.signals = doc._.signals[1:]
    assert written(doc, tmp_path / "b.conllu") == tabbed(GUM.replace("dm-as-4-gold+", ""))
    doc._.edus = [doc[:6], doc[6:]]
    write(doc, tmp_path / "b.conllu")
    [copy] = read(tmp_path / "b.conllu")
    assert (len(copy._.edus), copy._.rst_tree) == (2, None)


def test_a_broken_tree_leaves_the_edus(tmp_path):
    with pytest.warns(UserWarning, match=r"a\.conllu, line 6: its parent 9 is missing.*no tree"):
        doc = load(tmp_path, GUM.replace("2->1", "2->9"))
    assert (len(doc._.edus), doc._.rst_tree) == (3, None)


def test_rels_has_a_row_a_relation_and_a_pair_of_units_once(tmp_path):
    header, *rows = written(load(tmp_path, GUM), tmp_path / "a.rels").splitlines()
    assert dict(zip(header.split("\t"), rows[0].split("\t"), strict=True)) == {
        **{"doc": "rain", "unit1_toks": "1-3", "unit2_toks": "4-6", "dir": "1<2"},
        **{"unit1_txt": "We 're wet", "u1_raw": "We're wet", "rel_type": "explicit"},
        **dict.fromkeys(["unit2_txt", "u2_raw"], "as rain fell"),
        **dict.fromkeys(["s1_toks", "s2_toks"], "1-6"),
        **dict.fromkeys(["unit1_sent", "unit2_sent"], "We 're wet as rain fell"),
        **{"orig_label": "causal-cause", "label": "causal"},
    }
    assert [row.split("\t")[-1] for row in rows] == ["causal", "conjunction"]
    with pytest.raises(RstError, match="a table of DISRPT relations"):
        read(tmp_path / "a.rels")
    assert len(read(tmp_path)) == 1


@pytest.mark.filterwarnings("ignore:DISRPT has no label")
def test_rels_chains_nuclei_and_joins_an_interrupted_unit(tmp_path):
    split = "[N:same-unit [N:span a] [S:elaboration b]] [N:same-unit c]"
    doc = doc_from(f"[S:heading h] [N:span [N:list {split}] [N:list d] [N:list e]]")
    rows = [row.split("\t") for row in written(doc, tmp_path / "a.rels").splitlines()[1:]]
    assert [(row[3], row[11], row[4], row[13]) for row in rows] == [
        ("h", "1>2", "a <*> c", "heading"),
        ("a <*> c", "1<2", "b", "elaboration"),
        ("a <*> c", "1<2", "d", "list"),
        ("d", "1<2", "e", "list"),
    ]
