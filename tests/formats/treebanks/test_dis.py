import pytest
from strategies import brackets_of, doc_from

from spacy_rst import RstError, read, write

RST_DT = """( Root (span 1 9)
  ( Nucleus (leaf 1) (rel2par span) (text _!Prices fell :-( <P>_!) )//TT_ERR
  ( Satellite (span 2 3) (rel2par consequence-n)
    (Nucleus
      (leaf 2)
      (rel2par List)
      (text _!a) shops shut_!))
    ( Nucleus (leaf 3) (rel2par List) (text _!and left._!) )
  )
)
"""
MEGA_DT = """(Root (span 1 3)
(Satellite (leaf 1) (rel2par span) (text _!good food ._!))
(Nucleus (span 2 3) (rel2par span)
(Nucleus (leaf 2) (rel2par span) (text _!we came_!))
(Nucleus (leaf 3) (rel2par span) (text _!and ate ._!))))
"""
INSTR_DT = """( Root (span 1 2)
( Satellite (leaf 1) (rel2par goal:act) (text <EDU><s>To open it,</EDU>) )
( Nucleus (leaf 2) (rel2par goal:act) (text _!<EDU> pull (hard). </s></EDU>_!) ) )
( Root (leaf 3) (text <EDU>Done.</s></EDU>) )
"""


def load(tmp_path, content, name="a.dis"):
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    path.write_text(content)
    return read(path)[0]


def sentences(doc):
    return [sentence.text.strip() for sentence in doc.sents]


def test_rst_dt(tmp_path):
    doc = load(tmp_path, RST_DT)
    assert doc.text == "Prices fell :-(\n\na) shops shut and left."
    assert brackets_of(doc._.rst_tree) == (
        "[N:span Prices fell :-(] [S:consequence-n [N:List a) shops shut] [N:List and left.]]"
    )


def test_instr_dt(tmp_path):
    doc = load(tmp_path, INSTR_DT)
    assert brackets_of(doc._.rst_tree) == (
        "[N:unattached [S:goal:act To open it,] [N:span pull (hard).]] [N:unattached Done.]"
    )
    assert sentences(doc) == ["To open it, pull (hard).", "Done."]


def test_mega_dt_with_a_sentence_file(tmp_path):
    (tmp_path / "sentences").mkdir()
    (tmp_path / "sentences/1.out").write_text("Good food.\nWe came and ate.\n")
    doc = load(tmp_path, MEGA_DT, "discourse/1.out.dis")
    assert doc._.rst_tree.nuclearity == "SN"
    assert sentences(doc) == ["good food .", "we came and ate ."]
    (tmp_path / "sentences/1.out").write_text("Another text.\n")
    with pytest.warns(UserWarning, match="sentences are not used"):
        assert not load(tmp_path, MEGA_DT, "discourse/1.out.dis").has_annotation("SENT_START")


def test_mega_dt_with_a_merge_file(tmp_path):
    rows = [(0, 1, 1), (0, 1, 1), (1, 2, 2), (1, 3, 2)]
    lines = [f"{s}\t1\tw\tw\tNN\troot\t0\tO\t(NN w)\t{edu}\t{p}\n\n" for s, edu, p in rows]
    (tmp_path / "1.out.merge").write_text("".join(lines))
    doc = load(tmp_path, MEGA_DT, "1.out.dis")
    assert doc.text == "good food .\n\nwe came and ate ."
    assert sentences(doc) == ["good food .", "we came and ate ."]


def test_the_written_layout(tmp_path):
    write(doc_from("[N:span a] [S:cause b]"), path := tmp_path / "a.dis")
    assert path.read_text().splitlines() == [
        "( Root (span 1 2)",
        "  ( Nucleus (leaf 1) (rel2par span) (text _!a_!) )",
        "  ( Satellite (leaf 2) (rel2par cause) (text _!b_!) )",
        ")",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RST_DT[:-2], "line 1: unbalanced brackets"),
        (RST_DT + ")", "line 11: unbalanced brackets"),
        (RST_DT.replace(" )//", "//"), "line 2: unbalanced brackets"),
        (RST_DT.replace(" )//", "))//"), "line 3: unbalanced brackets"),
        (RST_DT.replace("<P>_!", ""), "line 2: .*no closing mark"),
        (RST_DT.replace("left._!", ""), "line 8: cannot read"),
        (RST_DT.replace("(rel2par span)", ""), "line 2: .*no rel2par"),
        (RST_DT.replace("Nucleus", "Satellite"), "line 3: .*no nucleus"),
        (RST_DT.replace("(text _!and left._!)", ""), "line 8: .*neither text"),
        (INSTR_DT.replace("EDU", "edu"), "line 2: cannot read"),
        ("Plain text", "line 1: cannot read"),
    ],
)
def test_broken_files(tmp_path, content, message):
    with pytest.raises(RstError, match=rf"a\.dis, {message}"):
        load(tmp_path, content)
