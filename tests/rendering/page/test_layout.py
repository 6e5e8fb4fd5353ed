"""Markdown and converted documents, as they were written."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from office_files import part, relationships, zipped
from spacy.lang.en import English

import spacy_rst
from spacy_rst.rendering.page import render_page

expect = pytest.importorskip("playwright.sync_api").expect

MANUAL = """\
# 🚋 Trams {#top}

See [the **map** because it *helps*](http://x.test/a) or `ls` &amp; go to https://y.test/b.
It takes ~~ten~~ two hours[^n] with <your-ticket>.  \n![A *red* tram](https://x.test/t.png)

| Line | Runs |
|---|--:|
| `a\\|b` | **often** |

3. One
3. Two
   - [x] Three

   ```sh
     ride # now
   ```
3. Four

<table><tr><th>Stop<td>Mill <b>Road</b></table>

[^n]: We wait because it rains.

[unused]: https://z.test
"""


def texts(page, selector):
    return page.locator(f"article {selector}").all_inner_texts()


def links(page):
    script = "all => all.map(a => [a.textContent, a.href])"
    return page.locator("article a").evaluate_all(script)


def test_markdown_reads_like_its_page(show, markdown):
    page = show(markdown(MANUAL))
    assert texts(page, "h2") == ["🚋 Trams"]
    assert texts(page, "p.words")[0] == (
        "See the map because it helps or ls & go to https://y.test/b. "
        "It takes ten two hoursn with <your-ticket>.\nA red tram"
    )
    assert links(page) == [
        ["the map", "http://x.test/a"],
        [" ", "http://x.test/a"],
        ["because it helps", "http://x.test/a"],
        ["https://y.test/b", "https://y.test/b"],
    ]
    assert [texts(page, tag) for tag in ("strong:not(.main)", "em", "del", "code", "pre")] == [
        ["map", "often", "Road"],
        ["helps"],
        ["ten"],
        ["ls", "a|b"],
        ["  ride # now"],
    ]
    assert texts(page, "th p") == ["Line", "Runs", "Stop"]
    assert texts(page, "td p") == ["a|b", "often", "Mill Road"]
    assert texts(page, "li > .marker") == ["3.", "4.", "•", "5."]
    assert texts(page, "ol ul p") == ["☑ Three"]
    assert "z.test" not in page.content()


def test_clauses_can_be_chosen_inside_all_of_it(show, markdown):
    page = show(markdown(MANUAL))
    for words in ("often", "ten", "Three", "because it rains", "ride # now"):
        page.locator(".clause").get_by_text(re.compile(rf"\b{words}\b")).click()
        expect(page.locator("#card.pinned .side").first).to_contain_text(words)
    page.locator(".clause", has_text="it helps").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#card.pinned .side").first).to_contain_text("because it helps")
    page.get_by_label("Note n").click()
    expect(page.locator(":focus")).to_have_text("We wait")
    page.get_by_role("link", name="Outline").click()
    expect(page.locator(".row del")).to_have_text("ten")


def test_html_is_never_run_and_only_web_and_mail_addresses_are_links(show, markdown):
    doc = markdown(
        "[a](javascript:alert(1)) [b](file:///x) [c](../d.md) [e](mailto:e@x.test) <ftp://f.test>\n"
        '<a href=" JaVaScRiPt:alert(1)" onclick="alert(1)">g</a> <a href="https://h.test">h</a>\n'
        '<img src="https://x.test/i.png" onerror="alert(1)" alt="i"> <!-- secret -->\n'
        "<span hidden>secret</span>\n\n<script>secret()</script>\n\n[//]: # (secret)\n\n"
        '<iframe src="https://x.test"></iframe><style>p { color: secret }</style>\n'
    )
    html = render_page([("doc", doc)], title="t")
    assert "secret" not in html
    page = show(html)
    assert links(page) == [["e", "mailto:e@x.test"], ["h", "https://h.test/"]]
    expect(page.locator("main :is(img, iframe, script, style, [onclick])")).to_have_count(0)


def test_placeholder_is_text_even_if_html_has_such_an_element(show, markdown):
    page = show(markdown("Copy <source> to <path> in <table>, <span>now</span><wbr>.<br>Go."))
    assert texts(page, "p.words") == ["Copy <source> to <path> in <table>, now.\nGo."]


def test_formatting_at_the_start_of_a_cell_is_whole_and_stays_in_the_cell(show, markdown):
    page = show(markdown("| a | ![](x.png) | ![b](x.png) | `c` |\n|-|-|-|-|"))
    expect(page.locator("th .picture.bare")).to_have_count(1)
    assert texts(page, ".picture.opens") == ["b"]
    page.get_by_role("link", name="Outline").click()
    assert page.locator(".row code").all_inner_texts() == ["c"]


def test_notes_with_long_names_are_numbered(show, markdown):
    page = show(markdown("Wait[^tide-table] here[^1].\n\n[^tide-table]: Ebb.\n[^1]: Quay."))
    assert texts(page, "sup") == texts(page, ".marker") == ["1", "2"]
    page.get_by_label("Note 2").click()
    expect(page.locator(":focus")).to_have_text("Quay.")


def test_paragraph_that_runs_against_the_text_has_its_own_direction(show, markdown):
    page = show(markdown("افتح الصمام لأن المضخة تحتاج إلى الماء.\n\nOpen it (now).\n\n2024"))
    directions = page.locator("article p.words").evaluate_all("all => all.map(p => p.dir)")
    assert directions == ["rtl", "ltr", "rtl"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_plain_text_keeps_its_short_lines_and_loses_its_wrapping(show, ending):
    prose = "We waited on the quay until the ebb had begun, and then we\nrowed out."
    verse = "The tide goes out,\nthe tide comes in."
    doc = English()(f"{prose}\n\n{verse}".replace("\n", ending))
    doc._.edus = doc._.blocks
    assert texts(show(doc), "p.words") == [prose.replace("\n", " "), verse]


def converted(path):
    [doc] = spacy_rst.read(path)
    doc._.edus = doc._.blocks
    spacy_rst.write([doc], stored := path.with_suffix(".json"))
    return spacy_rst.read(stored)[0]


def test_web_page_keeps_its_tables_numbers_links_and_emphasis(show, tmp_path):
    (path := tmp_path / "a.html").write_text(
        "<h1>Tides</h1><p>We <em>did</em> wait for <a href='https://x.test/'>the <b>ebb</b></a>,"
        " as <a href='javascript:x()'>told</a>.<br>It was 2*3*4 late.</p>"
        "<ol start=7 type=a><li>Row <code>out</code><li>Row back</ol>"
        "<table><tr><th><th>High<tr><td>Mon<td><i>6</i> m</table>"
    )
    page = show(converted(path))
    assert texts(page, "p.words")[0] == "We did wait for the ebb, as told.\nIt was 2*3*4 late."
    assert links(page) == [["the ebb", "https://x.test/"]]
    assert [texts(page, tag) for tag in ("em", "strong", "code")] == [
        ["did", "6"],
        ["ebb"],
        ["out"],
    ]
    assert texts(page, "ol p") == ["g. Row out", "h. Row back"]
    assert [cell.strip() for cell in texts(page, "td")] == ["", "Mon", "6 m"]
    assert texts(page, "th p") == ["High"]


def test_word_file_keeps_its_links_emphasis_and_the_marks_of_its_notes(show, tmp_path):
    body = (
        '<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Wait</w:t></w:r><w:r><w:footnoteReference w:id="5"/>'
        '<w:t xml:space="preserve"> for </w:t></w:r><w:hyperlink r:id="l"><w:r><w:t>the ebb</w:t>'
        "</w:r></w:hyperlink></w:p>"
    )
    note = '<w:footnote w:id="5"><w:p><w:r><w:t>An hour.</w:t></w:r></w:p></w:footnote>'
    parts = {
        "word/document.xml": part("w:document", f"<w:body>{body}</w:body>"),
        "word/footnotes.xml": part("w:footnotes", note),
        "word/_rels/document.xml.rels": relationships(("l", "hyperlink", "https://x.test/a//b")),
    }
    page = show(converted(zipped(tmp_path / "a.docx", parts)))
    assert texts(page, "p.words") == ["Wait1 for the ebb", "An hour."]
    assert links(page) == [["the ebb", "https://x.test/a//b"]]
    assert [texts(page, tag) for tag in ("strong", "sup", ".marker")] == [["Wait"], ["1"], ["1"]]


# Each "@" becomes a word of its own. Those of comments and addresses are called "hidden".
INLINE = [
    *("@", "@ because @", "*@*", "**@ _@_**", "~~@ because @~~", "`@ @`", "@\\*", "@ &amp; @"),
    *("[@ because *@*](http://hidden.test)", "![@ @](hidden.png)", "[@][r]", "@[^n]", "🚋 @"),
    *("<b>@</b>", "@ <!-- hidden --> @", "@<br>@", "@ \\| @", "@ <span hidden>hidden</span>"),
]
BLOCKS = [
    *("%", "%\n%", "%  \n%", "## %", "%\n===", "- %\n- %", "1. %\n\n   %\n1. %", "- %\n\t- %"),
    *("| % | % |\n|---|---|\n| % | % |", "% | %\n-|-\n% | %", "```\n@\n\n\t@\n```", "***"),
    *("<div>\n@ <i>@</i>\n</div>", "<table><tr><td>\n\n%\n\n</td><td>@</td></tr></table>"),
    *("<!-- hidden -->\n\n%", "[^n]: %", '!!! note "@"\n\n    %', "<ul><li>@<li>@</ul>"),
]


@st.composite
def markdown_texts(draw):
    prose = st.lists(st.sampled_from(INLINE), min_size=1, max_size=3).map(" ".join)
    blocks = ["@"]
    for block in draw(st.lists(st.sampled_from(BLOCKS), max_size=6)):
        filled = re.sub("%", lambda _: draw(prose), block)
        first, rest = draw(st.sampled_from([("", ""), ("> ", "> "), ("+ ", "  ")]))
        blocks.append(first + filled.replace("\n", f"\n{rest}"))
    text = "\n\n".join([*blocks, "[r]: http://hidden.test"])
    numbers = iter(range(len(text)))
    text = re.sub("@", lambda _: f"w{next(numbers)}w", text)
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(markdown_texts())
def test_every_word_of_the_prose_is_on_the_page_once_in_order_and_in_its_clause(
    show, markdown, text
):
    doc = markdown(text)
    page = show(doc)
    words = re.compile(r"w\d+w|because").findall
    assert words(" ".join(texts(page, ".words"))) == words(text)
    assert "hidden" not in page.inner_text("article")
    clauses = page.locator(".clause").evaluate_all("all => all.map(e => [e.span.edu, e.innerText])")
    assert [(edu, word) for edu, own in clauses for word in words(own)] == [
        (index, word) for index, edu in enumerate(doc._.edus) for word in words(edu.text)
    ]
