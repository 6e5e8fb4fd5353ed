"""The page in a real browser. Skipped without Playwright and a Chromium on the PATH."""

import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
from strategies import deep_doc, doc_from

from spacy_rst.rendering.page import render_page

TREE = "[N:span we left] [S:cause [S:concession though warm] [N:span it rained]]"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def show(browser):
    """Opens a Doc's page, and fails the test if the page errs or fetches anything."""
    page = browser.new_page(offline=True)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.append(request))

    def opened(doc, name="doc"):
        page.set_content(render_page([(name, doc)], title=name))
        return page

    yield opened
    page.close()
    assert not faults


def visible_text(page):
    return page.locator(".edu:not([hidden]) p").all_inner_texts()


def boxes(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(e => e.getBoundingClientRect())")


def test_subtree_folds_to_its_nucleus_and_unfolds(show):
    page = show(doc_from(TREE))
    page.get_by_title("EDUs 2-3").click()
    assert visible_text(page) == ["we left", "it rained"]
    assert page.locator(".tree .relation:visible").all_inner_texts() == ["↑ cause"]
    page.get_by_text("+1 more").click()
    assert visible_text(page) == ["we left", "though warm", "it rained"]
    page.locator("#levels").fill("0")
    assert visible_text(page) == ["we left"]


def test_connectives_and_doubt_are_marked(show):
    doc = doc_from(TREE)
    nucleus, satellite = doc._.rst_tree.children
    children = nucleus, replace(satellite, score=0.25)
    doc._.rst_tree = replace(doc._.rst_tree, children=children, score=0.75)
    doc._.connectives = [doc[2:3]]
    page = show(doc)
    assert page.locator(".tree mark").all_inner_texts() == ["though"]
    doubtful = page.locator(".doubtful > .relation")
    assert doubtful.all_inner_texts() == ["↓ concession 25%"]
    page.locator("#doubt").fill("80")
    assert doubtful.all_inner_texts() == ["↑ cause 75%", "↓ concession 25%"]


def test_markup_stays_text(show):
    markup = '"></title></svg><script>document.title=1</script>&amp;$style'
    page = show(doc_from(f"[N:span {markup}] [S:{markup} b]"), markup)
    assert page.title() == page.inner_text("h2") == visible_text(page)[0] == markup
    assert page.inner_text(".tree .relation") == f"↑ {markup}"
    assert page.locator("script").count() == 1


def test_right_to_left_tree_is_mirrored(show):
    page = show(doc_from("[S:cause ירד גשם] [N:span נשארנו בבית]"))
    assert boxes(page, ".root > .bar")[0]["left"] >= boxes(page, ".edu p")[0]["right"]


def test_deep_tree_fits_the_window_without_overlap(show):
    page = show(deep_doc(1001))
    rows = boxes(page, ".edu p")
    assert len(rows) == 1001
    assert all(above["bottom"] <= below["top"] for above, below in pairwise(rows))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
