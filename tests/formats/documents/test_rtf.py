"""RTF files."""

import pytest
from office_files import blocks, texts

from spacy_rst.errors import RstError

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*nearly all the text is in tables")
HEAD = (
    r"{\rtf1\ansi\ansicpg1250\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial Cyr;}"
    r"{\f2\fcharset128 Mincho;}{\f3\fcharset2{\*\panose 05}Symbol;}{\f4\fcharset177 David;}}"
    r"{\colortbl;\red0;}{\stylesheet{\ql Normal;}{\s1\b heading 1;}{\s2\outlinelevel1 Mine;}"
    r"{\s3 caption;}{\*\cs9\v Tip;}}{\info{\title Private}}"
)


@pytest.fixture
def read(tmp_path):
    def read(body):
        (tmp_path / "a.rtf").write_bytes(f"{HEAD}{body}}}".encode("latin-1"))
        return blocks(tmp_path / "a.rtf")

    return read


@pytest.mark.parametrize(
    ("content", "seen"),
    [
        (r"{\deleted 500}{\revised 900}{\mvf x}", "900"),
        (r"\v x\v0 y\strike z\plain {\cs9 tip}", "y"),
        (r"{\*\atnid AB}{\*\atnauthor A B}\chatn{\*\annotation\pard\plain Private.\par}", ""),
        (r"{\header\pard Ltd\par}{\footerf 1}{\*\unknown x}{\xe{index}}", ""),
        (r"\'e8{\f1\'e8}{\f2\'93\'fa\'95\\}{\f3 m}{\rtlch\af4\'e0}", "čи日表μא"),
        (r"\u8364\'80x\uc2\u26085\'93\'fa{\uc0\u233 y}\uc1\u-10179?\u-8694?", "€x日éy😊"),
        (r"{\upr{?}{\*\ud{\u937?}}}", "Ω"),
        ("\\{\\\\\\}\\_\\-\\~\\emdash x\r\ny\\line ", "{\\}- —xy\n"),
        (r"10{\super 6}\sub 2\nosupersub {\up6 3}", "10⁶₂³"),
        (r'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt link}}', "link"),
        (r'{\field{\*\fldinst SYMBOL 179 \\f "Symbol" \\s 12}{\fldrslt\f3}}', "≥"),
        (r"{\pict\bin3 }{}0a0b}{\object{\*\objdata 01}{\result x}}", "x"),
        (r"{\deleted x\par}", ""),
        (r"{\mmath{\*\moMath{\msSup{\me{\mr x}}{\msup{\mr 2}}}}{\mmathPict x}}", "x²"),
        ("{" * 5000 + "x" + "}" * 5000, "x"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_groups_give_what_a_reader_sees(read, content, seen):
    assert read(f"A{content}B") == [("paragraph", f"A{seen}B")]


def test_kinds_of_paragraph(read):
    body = r"\pard\s1{\listtext 1.\tab}Rain\par\pard\s2 Snow\par\pard\s3 A mill.\par"
    body += r"{\listtext\pard\plain\f3\'b7\tab}\pard\ls1\ilvl1 One\par{\pntext a)\tab}\pard Two\par"
    assert read(body + "\\pard # Text\\\nEnd") == [
        ("heading_1", "1. Rain"),
        ("heading_2", "Snow"),
        ("caption", "A mill."),
        ("item_2", "• One"),
        ("item_1", "a) Two"),
        ("paragraph", "# Text"),
        ("paragraph", "End"),
    ]


def test_notes_and_boxes_leave_the_sentence_whole(read):
    note = r"{\super\chftn{\*\footnote\pard\plain{\super\chftn} One.}}"
    typed = r"{\super 7}{\footnote{\super 7} Two.}{\deleted{\footnote\plain No.}}"
    box = r"{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt Box.\par}}{\shprslt Box.}}"
    assert read(rf"10{{\super 6}}{note} cells{typed}{box} grew.\par") == [
        ("paragraph", "10⁶ cells grew."),
        ("paragraph", "Box."),
        ("note", "One."),
        ("note", "Two."),
    ]


def test_tables_with_a_deleted_row_and_a_nested_table(read):
    inner = r"\pard\intbl\itap2 x\nestcell y\nestcell{\*\nesttableprops\nestrow}{\nonesttables\par}"
    body = (
        r"Before.\par\trowd\trhdr\pard\intbl a\cell b\par c\cell\row{\deleted no\cell no\cell\row}"
    )
    body += rf"\trowd d\cell{inner}\pard\intbl\cell\row\pard After."
    assert texts(read(body)) == ["Before.", "a\tb c\nd\tx y", "After."]


@pytest.mark.parametrize(
    ("body", "cause"),
    [("{Text", "cut short"), (r"\ansicpg7 x", "code page, 7,"), (r"{\footnote" * 200, "nested")],
    ids=["cut", "code page", "deep"],
)
def test_the_cause_is_named(read, body, cause):
    with pytest.raises(RstError, match=cause):
        read(body)


def test_text_after_the_end_is_reported(read):
    with pytest.warns(UserWarning, match="the rest is not read"):
        assert texts(read("Kept.} Lost.")) == ["Kept."]


def test_a_drop_cap_is_the_first_letter_of_its_word(read):
    body = r"\pard\dropcapli3\dropcapt1{\dn10 T\par}\pard he mill shut.\par End."
    assert texts(read(body)) == ["The mill shut.", "End."]
