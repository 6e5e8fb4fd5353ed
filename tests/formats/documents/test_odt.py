"""OpenDocument texts."""

import pytest
from office_files import blocks, part, texts, zipped

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*nearly all the text is in tables")
BASE = "urn:oasis:names:tc:opendocument:xmlns"
NAMES = {name: f"{BASE}:{name}:1.0" for name in ("office", "text", "style", "table", "svg")}
NAMES |= {"draw": f"{BASE}:drawing:1.0", "xlink": "http://www.w3.org/1999/xlink"}


def style(name, look="", family="text", parent=""):
    settings = f'style:name="{name}" style:family="{family}" style:parent-style-name="{parent}"'
    return f"<style:style {settings}><style:text-properties {look}/></style:style>"


def number(kind, level, settings):
    return f'<text:{kind} text:level="{level}" {settings}/>'


STYLES = "".join(
    [
        style("Hidden", 'text:display="none"'),
        style("Tip", parent="Hidden"),
        style("Struck", 'style:text-line-through-style="solid"'),
        style("Up", 'style:text-position="super 58%"'),
        style("Down", 'style:text-position="-33% 58%"'),
        style("Level", 'style:text-position="0% 100%"'),
        style("Guidance", 'text:display="none"', "paragraph"),
        style("Figure", family="paragraph", parent="Caption"),
        '<text:list-style style:name="L">',
        number("list-level-style-number", 1, 'style:num-format="1" style:num-suffix="."'),
        number("list-level-style-number", 2, 'style:num-format="a" text:display-levels="2"'),
        number("list-level-style-bullet", 3, 'text:bullet-char="–"'),
        "</text:list-style><text:outline-style>",
        number("outline-level-style", 1, 'style:num-format=""'),
        number("outline-level-style", 2, 'style:num-format="I" style:num-list-format="%2%."'),
        "</text:outline-style>",
    ]
)


@pytest.fixture
def read(tmp_path):
    def read(body, others=()):
        automatic = style("P1", family="paragraph", parent="Title")
        content = f"<office:automatic-styles>{automatic}</office:automatic-styles>"
        content += f"<office:body><office:text>{body}</office:text></office:body>"
        common = part("office:document-styles", f"<office:styles>{STYLES}</office:styles>", NAMES)
        parts = {
            "content.xml": part("office:document-content", content, NAMES),
            "styles.xml": common,
        }
        return blocks(zipped(tmp_path / "a.odt", parts | dict(others)))

    return read


def tag(name, *content, **settings):
    prefix = name.partition(":")[0]
    given = "".join(
        f' {prefix}:{key.replace("_", "-")}="{value}"' for key, value in settings.items()
    )
    return f"<{name}{given}>{''.join(content)}</{name}>"


def p(*content, style="Standard"):
    return tag("text:p", *content, style_name=style)


def span(style, text):
    return tag("text:span", text, style_name=style)


@pytest.mark.parametrize(
    ("content", "seen"),
    [
        (span("Tip", "x" + span("Level", "y")) + span("Struck", "z"), ""),
        (span("Up", "2") + span("Level", "x") + span("Down", "2"), "²x₂"),
        (tag("office:annotation", p("Private.")) + tag("office:annotation-end"), ""),
        (tag("text:s", c=10**11) + "x\n  y<text:tab/>z<text:line-break/>", " x y z\n"),
        (tag("text:hidden-text", "x", is_hidden="true") + tag("text:title", "y"), "y"),
        (tag("text:variable-set", "x", display="none") + tag("text:date", "May"), "May"),
        (tag("draw:frame", "\n", tag("draw:image"), tag("svg:title", "A picture")), ""),
    ],
)
def test_spans_give_what_a_reader_sees(read, content, seen):
    assert read(p("A", content, "B")) == [("paragraph", f"A{seen}B")]


def test_hidden_paragraphs_and_sections_and_deletions_stay_out(read):
    deleted = tag("text:changed-region", tag("text:deletion", p("500")), id="d")
    inserted = tag("text:changed-region", tag("text:insertion"), id="i")

    def changed(key, text):
        return (
            tag("text:change-start", change_id=key) + text + tag("text:change-end", change_id=key)
        )

    body = tag("text:tracked-changes", deleted, inserted) + p("Fill in.", style="Guidance")
    body += tag("text:section", p("Secret."), display="none")
    body += p(tag("text:hidden-paragraph", is_hidden="true"), "Secret.")
    assert texts(read(body + p("Pay ", changed("d", "500"), changed("i", "900")))) == ["Pay 900"]


def test_kinds_of_paragraph(read):
    body = p("Mills", style="P1") + tag("text:h", "Rain", outline_level=1)
    body += tag("text:h", "Snow", outline_level=2) + p("A mill.", style="Figure")
    body += p("if x:", style="Preformatted_20_Text")
    body += p(tag("text:s", c=2), "go()", style="Preformatted_20_Text")
    assert read(body) == [
        ("heading_1", "Mills"),
        ("heading_1", "Rain"),
        ("heading_2", "I. Snow"),
        ("caption", "A mill."),
        ("code", "if x:\n  go()"),
    ]


def test_lists_count_continue_and_start_again(read):
    def item(*content, **settings):
        return tag("text:list-item", *content, **settings)

    inner = tag("text:list", item(p("b"), tag("text:list", item(p("c")))))
    body = tag("text:list", item(p("a"), p("more"), inner), style_name="L")
    body += tag("text:list", item(p("d")), style_name="L", continue_numbering="true")
    body += tag("text:list", item(p("e")), item(p("f"), start_value=7), style_name="L")
    assert read(body) == [
        ("item_1", "1. a"),
        ("paragraph_1", "more"),
        ("item_2", "1.a b"),
        ("item_3", "– c"),
        *(("item_1", text) for text in ("2. d", "1. e", "7. f")),
    ]


def test_notes_boxes_and_formulas_leave_the_sentence_whole(read):
    note = tag("text:note", tag("text:note-citation", "1"), tag("text:note-body", p("Or 1932.")))
    box = tag("draw:frame", tag("draw:text-box", p("Box.")))
    formula = tag("draw:frame", '<draw:object xlink:href="./Object 1"/>')
    math = "<math><semantics><msup><mi>x</mi><mn>2</mn></msup>"
    math += "<annotation>x^2</annotation></semantics></math>"
    body = p("In 1931", note, box, " it was ", formula, ".") + p("End.")
    assert read(body, {"Object 1/content.xml": math}) == [
        ("paragraph", "In 1931 it was x²."),
        ("paragraph", "Box."),
        ("paragraph", "End."),
        ("note", "Or 1932."),
    ]


def test_a_table_keeps_its_columns_and_its_repeats_are_bounded(read):
    def cell(text, repeats=1):
        return tag("table:table-cell", p(text), number_columns_repeated=repeats)

    first = tag(
        "table:table-row", cell("a"), tag("table:covered-table-cell", p("no")), cell("b", 2)
    )
    second = tag("table:table-row", cell("c"), cell("", 10**9), number_rows_repeated=10**9)
    with pytest.warns(UserWarning, match="repeat too often"):
        assert read(tag("table:table", first, second)) == [("table", "a\t\tb\tb\nc")]
