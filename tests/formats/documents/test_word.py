"""Word files."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from office_files import NAMESPACES, blocks, part, relationships, texts, zipped

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*nearly all the text is in tables")
PROSE = "The hirer must leave the hall clean, because the next group arrives early. " * 2


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("word") / "a.docx"

    def read(body, **others):
        parts = {f"word/{name}.xml": part(f"w:{name}", xml) for name, xml in others.items()}
        document = part("w:document", f"<w:body>{body}</w:body>")
        return blocks(zipped(path, {"word/document.xml": document, **parts}))

    return read


def val(name, value):
    return f'<w:{name} w:val="{value}"/>'


def r(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def p(content, settings=""):
    """The content is text, unless it starts with a tag."""
    runs = content if content.startswith("<") else r(content)
    return f"<w:p><w:pPr>{settings}</w:pPr>{runs}</w:p>"


def style(key, name, content=""):
    return f'<w:style w:styleId="{key}">{val("name", name)}{content}</w:style>'


def listed(number, level=0):
    return f"<w:numPr>{val('ilvl', level)}{val('numId', number)}</w:numPr>"


def definition(key, *levels, more=""):
    """Each level is its format, its text and any further settings."""
    inner = "".join(
        f'<w:lvl w:ilvl="{at}">{val("start", 1)}{val("numFmt", form)}{val("lvlText", text)}'
        f"{''.join(rest)}</w:lvl>"
        for at, (form, text, *rest) in enumerate(levels)
    )
    return f'<w:abstractNum w:abstractNumId="{key}">{more}{inner}</w:abstractNum>' + num(key, key)


def num(number, key, overrides=""):
    return f'<w:num w:numId="{number}">{val("abstractNumId", key)}{overrides}</w:num>'


def row(*cells, settings=""):
    inner = "".join(f"<w:tc>{cell if cell.startswith('<') else p(cell)}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{settings}</w:trPr>{inner}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def sign(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field(instruction, result, nested=""):
    code = f"<w:r><w:instrText> {instruction} </w:instrText></w:r>{nested}"
    return f"{sign('begin')}{code}<w:ins>{sign('separate')}</w:ins>{result}{sign('end')}"


RAISED, LOWERED = val("vertAlign", "superscript"), val("vertAlign", "subscript")


@pytest.mark.parametrize(
    ("runs", "seen"),
    [
        (r("x", "<w:vanish/>") + r("y", "<w:strike/>") + r("z", "<w:dstrike/>"), ""),
        (r("x", val("vanish", "false")) + r("y", "<w:webHidden/>"), "xy"),
        (r("x", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), "x"),
        (f"<w:del>{r('5')}</w:del><w:ins>{r('9')}<w:del>{r('0')}</w:del></w:ins>", "9"),
        (f"<w:moveFrom>{r('x')}</w:moveFrom><w:moveTo>{r('y')}</w:moveTo>", "y"),
        ("<w:r><w:cr/><w:t>x</w:t><w:tab/><w:t>y</w:t><w:br/></w:r>", "\nx y\n"),
        ("<w:r><w:noBreakHyphen/><w:t>x</w:t><w:softHyphen/></w:r>", "-x"),
        (r("10") + r("-", RAISED) + r("6", RAISED) + r(" H") + r("2", LOWERED), "10⁻⁶ H₂"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:sym w:char="zz"/></w:r>', "≥"),
        (r("m", '<w:rFonts w:ascii="Symbol"/>') + r("g"), "μg"),
        (field("IF", r("yes"), nested=field("MERGEFIELD x", r("secret"))), "yes"),
        (f'<w:fldSimple w:instr="DATE">{r("May")}</w:fldSimple>', "May"),
        (field("NOTEREF x", r("2", RAISED)), ""),
        (sign("begin") + r("x"), "x"),
        (
            f"<w:sdt><w:sdtPr>{val('alias', 'y')}</w:sdtPr>"
            f"<w:sdtContent>{r('x')}</w:sdtContent></w:sdt>",
            "x",
        ),
        (
            f"<w:r><w:ruby><w:rt>{r('yama')}</w:rt>"
            f"<w:rubyBase>{r('mountain')}</w:rubyBase></w:ruby></w:r>",
            "mountain",
        ),
        (
            "<w:r><mc:AlternateContent><mc:Choice><w:symEx/></mc:Choice><mc:Fallback><w:t>😊</w:t>"
            "</mc:Fallback></mc:AlternateContent></w:r>",
            "😊",
        ),
        (
            '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/>'
            f"{val('listEntry', 'x')}{val('listEntry', 'y')}"
            "</w:ddList></w:ffData></w:fldChar></w:r>" + sign("end"),
            "y",
        ),
    ],
)
def test_runs_give_what_a_reader_sees(read, runs, seen):
    assert read(p(r("A") + runs + r("B"))) == [("paragraph", f"A{seen}B")]


def test_a_comment_stays_out_whatever_the_letters(read):
    body = p("Tea", val("pStyle", "Heading1")) + p(
        r("Cafe\u0301.") + '<w:r><w:commentReference w:id="0"/></w:r>'
    )
    found = read(body, comments=f'<w:comment w:id="0">{p("Private.")}</w:comment>')
    assert found == [("heading_1", "Tea"), ("paragraph", "Cafe\u0301.")]


def test_styles_hide_text_and_may_form_a_circle(read):
    styles = style("A", "Guidance", "<w:rPr><w:vanish/></w:rPr>" + val("basedOn", "B"))
    styles += style("B", "Tip", val("basedOn", "A"))
    body = p(r("Fill in.") + "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>", val("pStyle", "B"))
    body += p(r("Kept") + r(" tip", val("rStyle", "B")))
    body += p(r("Shown", val("vanish", 0)), val("pStyle", "A"))
    assert texts(read(body, styles=styles)) == ["Kept", "Shown"]


def test_styles_and_outline_levels_give_the_kinds(read):
    kinds = {
        "heading 2": "heading_2",
        "Überschrift 3": "heading_3",
        "Title": "heading_1",
        "caption": "caption",
        "Intense Quote": "quote",
        "HTML Preformatted": "code",
        "Body Text": "paragraph",
    }
    styles = "".join(style(at, name) for at, name in enumerate(kinds))
    styles += style("own", "Mine", val("basedOn", 0)) + style("sub", "Subtitle", val("basedOn", 2))
    styles += style(
        "toc", "TOC Heading", f"{val('basedOn', 0)}<w:pPr>{val('outlineLvl', 9)}</w:pPr>"
    )
    body = "".join(p("Rain", val("pStyle", key)) for key in [*range(7), "own", "sub", "toc"])
    found = read(body + p("Rain", val("outlineLvl", 3)), styles=styles)
    more = ["heading_2", "paragraph", "paragraph", "heading_4"]
    assert [label for label, _ in found] == [*kinds.values(), *more]


def test_clauses_are_not_headings(read):
    numbering = definition(1, ("decimal", "%1."), ("decimal", "%1.%2", val("pStyle", "Heading2")))
    styles = style("Heading2", "heading 2", f"<w:pPr><w:numPr>{val('numId', 1)}</w:numPr></w:pPr>")
    body = p("Terms.", val("pStyle", "Heading1") + listed(1))
    body += p("The hirer must pay:", val("pStyle", "Heading2") + listed(0))
    body += p("The hirer must pay in May.", val("pStyle", "Heading2"))
    body += p("the rent; and", val("pStyle", "Heading2"))
    body += (
        p("The hirer must pay in May.", val("outlineLvl", 1)) + p("(a)\tTyped.") + p("- A dash.")
    )
    assert read(body, styles=styles, numbering=numbering) == [
        ("heading_1", "1. Terms."),
        ("heading_2", "The hirer must pay:"),
        ("item_2", "1.1 The hirer must pay in May."),
        ("item_2", "1.2 the rent; and"),
        ("paragraph", "The hirer must pay in May."),
        ("item_1", "(a) Typed."),
        ("paragraph", "- A dash."),
    ]


def test_items_have_the_numbers_that_a_reader_sees(read):
    levels = ("upperRoman", "%1."), ("lowerLetter", "(%2)"), ("decimal", "%1.%2.%3", "<w:isLgl/>")
    numbering = definition(1, *levels, more=val("styleLink", "Law"))
    numbering += definition(2, ("bullet", "\uf0b7"), ("bullet", "o"))
    numbering += definition(3, more=val("numStyleLink", "Law"))
    numbering += num(4, 1, f'<w:lvlOverride w:ilvl="0">{val("startOverride", 9)}</w:lvlOverride>')
    items = [(1, 0), (1, 1), (1, 1), (1, 2), (2, 0), (2, 1), (3, 0), (1, 1), (4, 0), (4, 0)]
    found = read("".join(p("x", listed(*item)) for item in items), numbering=numbering)
    markers = ["I.", "(a)", "(b)", "1.2.1", "•", "◦", "II.", "(a)", "IX.", "X."]
    assert found == [
        (f"item_{level + 1}", f"{marker} x")
        for (_, level), marker in zip(items, markers, strict=True)
    ]


def test_a_huge_number_costs_nothing(read):
    start = f'<w:lvlOverride w:ilvl="0">{val("startOverride", 10**11)}</w:lvlOverride>'
    numbering = definition(1, ("lowerLetter", "%1)")) + num(2, 1, start)
    assert texts(read(p("x", listed(2)), numbering=numbering)) == ["100000000000) x"]


def test_a_deleted_paragraph_mark_joins_and_is_not_counted(read):
    gone = listed(1) + "<w:rPr><w:del/></w:rPr>"
    body = p("We left ", gone) + p(f"<w:del>{r('Old.')}</w:del>", gone) + p("early.", listed(1))
    body += p("Last", gone) + table(row("a", "b"), row("c", "d", settings="<w:del/>"))
    found = read(body, numbering=definition(1, ("decimal", "%1.")))
    assert found == [("item_1", "1. We left early."), ("paragraph", "Last"), ("table", "a\tb")]


def test_notes_come_last_without_marks_and_only_if_their_marks_are_seen(read):
    def mark(key, look="", kind="footnote"):
        return f'<w:r><w:rPr>{look}</w:rPr><w:{kind}Reference w:id="{key}"/></w:r>'

    typed = '<w:r><w:footnoteReference w:customMarkFollows="1" w:id="4"/><w:t>*</w:t></w:r>'
    body = r("In 1931") + mark(1, RAISED) + f"<w:del>{mark(2)}</w:del>" + mark(3, "<w:vanish/>")
    body = p(body + typed + mark(1, kind="endnote") + mark(1) + r(" it shut.")) + p("End.")
    start = r("*", val("rStyle", "FootnoteReference"))
    notes = "".join(
        f'<w:footnote w:id="{n}">{p(start + r(f" N{n}."))}</w:footnote>' for n in range(5)
    )
    found = read(body, footnotes=notes, endnotes=f'<w:endnote w:id="1">{p("E.")}</w:endnote>')
    assert texts(found) == ["In 1931 it shut.", "End.", "N1.", "N4.", "E."]
    assert [label for label, _ in found[2:]] == ["note"] * 3


@pytest.mark.parametrize(
    ("content", "warning"),
    [('<w:r><w:footnoteReference w:id="1"/></w:r>', "footnotes"), ("<w:altChunk/>", "embedded")],
)
def test_what_cannot_be_read_is_named(read, content, warning):
    with pytest.warns(UserWarning, match=warning):
        assert texts(read(p(r("Kept.") + content))) == ["Kept."]


def test_a_text_box_comes_once_after_its_paragraph(read):
    def drawing(text, hidden=0):
        box = f"<w:txbxContent>{p(text)}</w:txbxContent>"
        return f'<w:drawing><wp:anchor><wp:docPr hidden="{hidden}"/>{box}</wp:anchor></w:drawing>'

    both = f"<mc:Choice>{drawing('Box.')}</mc:Choice><mc:Fallback>{drawing('Box.')}</mc:Fallback>"
    runs = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent>{drawing('Hidden.', 1)}</w:r>"
    assert texts(read(p(r("We ") + runs + r("left.")))) == ["We left.", "Box."]


def test_equations_keep_their_meaning(read):
    def m(name, *content):
        return f"<m:{name}>{''.join(content)}</m:{name}>"

    x, two, total = (m("r", m("t", text)) for text in ("x", "2", "a+b"))
    square = m("oMath", m("sSup", m("e", x), m("sup", two)))
    half = m("oMath", m("f", m("num", total), m("den", two)), f"<w:del>{x}</w:del>")
    power = m("sSup", m("e", two), m("sup", x))
    choose = m("f", m("fPr", '<m:type m:val="noBar"/>'), m("num", x), m("den", two))
    assert texts(read(p(m("oMath", power, x, m("d", m("e", choose)))))) == ["2^(x)x(x¦2)"]
    assert read(p(r("Take ") + square + r(", so") + m("oMathPara", half)) + p(square)) == [
        ("paragraph", "Take x², so"),
        ("formula", "((a+b)/2)"),
        ("formula", "x²"),
    ]


def test_a_table_of_data_is_one_block_and_keeps_its_columns(read):
    wide = f"<w:tcPr>{val('gridSpan', 2)}</w:tcPr>{p('Both')}"
    nested = table(row("x", "y"), row("z", "w"))
    body = table(row(wide, "C", settings="<w:tblHeader/>"), row(p("1") + p("2"), "", nested))
    assert read(body) == [("table", "Both\t\tC\n1 2\t\tx y z w")]


def test_prose_in_a_layout_table_is_prose(read):
    data = table(row("a", "b"), row("c", "d"))
    body = table(row(p("News", val("pStyle", "Heading1")) + data))
    body += table(row("1.", PROSE), row("2.", PROSE))
    assert [label for label, _ in read(body)] == ["heading_1", "table", *["paragraph"] * 4]


def test_a_table_of_contents_is_one_table(read):
    lines = "".join(p(f"{title}\t{page}", val("pStyle", "TOC1")) for title, page in ["A1", "B2"])
    body = lines + p("Text.") + p(field("TOC", r("C\t3")))
    assert read(body) == [("table", "A\t1\nB\t2"), ("paragraph", "Text."), ("table", "C\t3")]


def test_a_strict_file_whose_parts_have_other_names(tmp_path):
    strict = {**NAMESPACES, "w": "http://purl.oclc.org/ooxml/wordprocessingml/main"}
    body = f"<w:body>{p('Rain', val('pStyle', 'a'))}{p(r('x', '<w:vanish/>'))}</w:body>"
    parts = {
        "_rels/.rels": relationships((1, "officeDocument", "/word/document2.xml")),
        "word/_rels/document2.xml.rels": relationships((1, "styles", "../looks.xml")),
        "word/document2.xml": part("w:document", body, strict),
        "looks.xml": part("w:styles", style("a", "heading 1"), strict),
    }
    assert blocks(zipped(tmp_path / "a.docx", parts)) == [("heading_1", "Rain")]


def test_no_entity_is_expanded(tmp_path):
    (tmp_path / "secret").write_text("Secret")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    document = entity + part("w:document", "<w:p><w:r>&e;<w:t>Kept.&e;</w:t></w:r></w:p>")
    assert texts(blocks(zipped(tmp_path / "a.docx", {"word/document.xml": document}))) == ["Kept."]


MARKUP = "# ## * ** - + 1. 2) > ``` ~~~ --- === | _x_ [a](b) [^1]: <b> <!-- --> &amp; $$ \\ %1"
WORDS = st.lists(
    st.sampled_from([*MARKUP.split(), "rain", "cafe\u0301", "Ω", "雨"]), min_size=1, max_size=6
)
LINES = WORDS.map(" ".join)
SETTINGS = {
    "paragraph": "",
    "quote": val("pStyle", "Quote"),
    "caption": val("pStyle", "Caption"),
    **{f"heading_{level}": val("pStyle", f"Heading{level}") for level in range(1, 7)},
    **{f"item_{level + 1}": listed(1, level) for level in range(3)},
}
UNSEEN = ["", r("no", "<w:vanish/>"), f"<w:del>{r('no')}</w:del>", field("XE no", "")]
ROWS = st.lists(st.tuples(LINES, LINES), min_size=1, max_size=3).map(
    lambda rows: [("A", "B"), *rows]
)


@st.composite
def written_blocks(draw):
    """Return a block's label, its text and its XML, with unseen runs inside its words."""
    if (label := draw(st.sampled_from([*SETTINGS, "table"]))) == "table":
        rows = draw(ROWS)
        xml = table(*(row(*(p(r(cell)) for cell in cells)) for cells in rows))
        return label, "\n".join(map("\t".join, rows)), xml
    text = draw(LINES)
    cut = draw(st.integers(0, len(text)))
    runs = r(text[:cut]) + draw(st.sampled_from(UNSEEN)) + f"<w:ins>{r(text[cut:])}</w:ins>"
    return label, "• " * label.startswith("item") + text, p(runs, SETTINGS[label])


@given(st.lists(written_blocks(), min_size=1, max_size=8))
def test_a_random_structure_comes_back_with_its_words_and_blocks(read, written):
    numbering = definition(1, *[("bullet", "\uf0b7")] * 3)
    found = read("".join(xml for *_, xml in written), numbering=numbering)
    assert found == [(label, text) for label, text, _ in written]


def test_a_drop_cap_is_the_first_letter_of_its_word(read):
    cap = p(r("T", val("position", -10)), '<w:framePr w:dropCap="drop" w:lines="3"/>')
    assert texts(read(cap + p("he mill shut.") + p("End."))) == ["The mill shut.", "End."]


def test_a_symbol_field_has_no_result_and_shows_its_character(read):
    code = (
        '<w:r><w:instrText>SYMBOL 109</w:instrText><w:instrText> \\f "Symbol"</w:instrText></w:r>'
    )
    assert texts(read(p(r("5 ") + sign("begin") + code + sign("end") + r("g")))) == ["5 μg"]


def test_two_line_breaks_end_a_paragraph(read):
    runs = r("One.") + "<w:r><w:br/><w:br/></w:r>" + r("Two") + "<w:r><w:br/></w:r>" + r("lines.")
    assert read(p(runs)) == [("paragraph", "One."), ("paragraph", "Two\nlines.")]
