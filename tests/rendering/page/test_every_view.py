import pytest
import spacy
from spacy.lang.de import German
from spacy.tokens import Doc
from strategies import VOCAB, doc_from

from spacy_rst.doc.annotations import update_meta
from spacy_rst.doc.erst import SecondaryEdge, Signal
from spacy_rst.rendering.page import render_comparison, render_page

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = '"></title></script><!--<script>document.title=1</script><img/src=x>&amp;$style'
VIEWS = ["text", "outline", "diagram"]


def go(page, address):
    page.evaluate("to => new Promise(done => { onhashchange = done; location.hash = to })", address)


def test_markup_stays_text(show):
    doc = doc_from(f"[N:span {MARKUP}] [S:{MARKUP} b]")
    first, second = doc._.rst_tree.children
    doc._.secondary_edges = [SecondaryEdge(first, second, MARKUP)]
    doc._.signals = [Signal(MARKUP, MARKUP, [doc[:1]], second)]
    left_out = {"title": MARKUP, "unreadable": [(MARKUP, MARKUP)]}
    page = show(render_page([(MARKUP, doc)], parsed_by={MARKUP: MARKUP}, **left_out))
    assert page.title() == page.inner_text("ol a") == page.inner_text(".file") == MARKUP
    page.locator("#relation").select_option(MARKUP.lower())
    expect(page.locator(".hits a").last).to_contain_text(MARKUP)
    for view in VIEWS:
        go(page, f"doc=1&view={view}&at=2")
        assert page.inner_text("h1") == page.inner_text(".source strong") == MARKUP
        assert page.inner_text("#card .name") == page.inner_text("main .signal") == MARKUP
        assert page.locator("script, img").count() == 3
    other = doc_from(f"[N:span {MARKUP}] [S:cause b]")
    page = show(render_comparison([(MARKUP, doc, other)], sides=(MARKUP, "B"), **left_out), "doc=1")
    page.get_by_label("Next difference").click()
    assert page.inner_text(".says h2") == page.inner_text(".says .name") == MARKUP
    assert page.locator("script, img").count() == 4


def test_odd_documents_and_addresses_still_show(show):
    named = [("blank", Doc(VOCAB, [])), ("lone\udc80", doc_from("a\x00b\u202e"))]
    page = show(render_page(named, title="odd"), "doc=1")
    expect(page.locator("main")).to_have_text("This document has no EDUs.")
    for view in VIEWS:
        go(page, f"doc=2&view={view}&at=0&top=length&levels=x&doubt=x&side=map&edge=9")
        assert page.inner_text("main .words") == "a\ufffdb\ufffd"
    go(page, "doc=9")
    expect(page.get_by_role("status")).to_have_text("2 documents")


def test_page_declares_its_language_and_the_texts_where_that_is_known(show, essay):
    german = German()("Es regnet.")
    german._.edus = [german[:]]
    page = show(render_page([("a", german), ("b", essay)], title="t"), "doc=1")
    assert [page.get_attribute(name, "lang") for name in ("html", "main .words")] == ["en", "de"]
    go(page, "doc=2")
    assert page.get_attribute("main .words", "lang") == ""


def test_the_glossary_defines_gums_relations_as_spacy_does(show, essay):
    glossary = show(essay, "view=help").locator(".glossary dl").last
    names, texts = (glossary.locator(tag).all_text_contents() for tag in ("dt", "dd"))
    assert (len(names), texts) == (32, list(map(spacy.explain, names)))


def test_metadata_is_left_out_of_the_page(essay):
    update_meta(essay, author="not for the page")
    assert "not for the page" not in render_page([("a", essay)], title="t")


MANUAL = """# Flags

#### Deep

See [the **map** because it helps](https://x.test), ~~not this~~.[^a] [![](a.png)](https://x.test)

| | Use |
|---|--:|
| `--a-very-long-flag-that-makes-the-table-scroll-on-a-phone` | [docs](https://x.test) |

1. One
   - Two

> Quoted

[^a]: A note.
"""


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_no_fault_of_accessibility_and_no_sideways_scroll(show, essay, markdown, scheme, width):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    other = doc_from(f"[N:span {essay[:4]}] [S:cause {essay[4:]}]")
    named = [("a", essay), ("b", markdown(MANUAL))]
    corpus = render_page(named, title="t", unreadable=[("c.rs3", "no root.")])
    comparison = render_comparison([("a", essay, other)], title="t", sides=("A", "B"))
    views = [f"doc=1&view={view}&at=6&levels=2" for view in VIEWS]
    searches = ["q=the", "q=because&relation=class:causal"]
    texts = ["doc=1&central=1&q=tram", "doc=2"]
    for html, addresses in ((corpus, [*searches, *texts, *views]), (comparison, ["difference=0"])):
        page = show(html, width=width, scheme=scheme)
        for address in addresses:
            go(page, address)
            if html is comparison:
                page.get_by_role("button", name="Clauses 4–7").click()
            assert axe.run(page).response["violations"] == [], address
            assert page.evaluate("document.documentElement.scrollWidth") <= width, address
