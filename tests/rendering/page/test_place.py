"""The reader's place, through other views, folds, Back and Reload."""

import pytest
from strategies import deep_doc, doc_from

from spacy_rst.rendering.page import render_comparison, render_page

expect = pytest.importorskip("playwright.sync_api").expect


def unit(page, number):
    return page.locator("main").get_by_text(f"unit {number}", exact=True).last


def open_tab(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(name)


@pytest.mark.parametrize("width", [1280, 390])
def test_chosen_clause_stays_in_sight_in_each_view_and_after_reload(show, width):
    page = show(deep_doc(120), width=width, height=600)
    unit(page, 90).click()
    for name in ("Outline", "Diagram", "Text"):
        open_tab(page, name)
        expect(unit(page, 90)).to_be_in_viewport()
        page.reload()
        expect(unit(page, 90)).to_be_in_viewport()
        expect(page.locator("#card.pinned")).to_contain_text("unit 90")
    page.keyboard.press("Escape")
    page.reload()
    expect(page.locator("#card.pinned")).to_have_count(0)


def test_without_a_choice_another_view_opens_where_the_reader_was(show):
    page = show(deep_doc(200), "view=outline", height=500)
    unit(page, 150).evaluate("e => e.scrollIntoView({ block: 'center' })")
    open_tab(page, "Text")
    expect(unit(page, 150)).to_be_in_viewport()


def test_fold_that_hides_the_chosen_clause_quotes_it_and_unfolding_returns_to_it(show):
    page = show(deep_doc(80), "view=outline")
    unit(page, 60).click()
    page.locator("#levels").fill("30")
    expect(page.locator(".held")).to_have_text("Chosen: 61 unit 60")
    expect(page.locator(".held")).to_be_in_viewport()
    page.get_by_role("button", name="+49 more").click()
    expect(page.locator(".held")).to_have_count(0)
    expect(unit(page, 60)).to_be_in_viewport()
    open_tab(page, "Diagram")
    for button in ("Overview", "Unfold all"):
        page.get_by_role("button", name=button).click()
        expect(unit(page, 60)).to_be_in_viewport()


def test_folds_survive_a_reload(show, essay):
    page = show(essay, "view=outline")
    page.get_by_role("button", name="Clauses 4–7").click()
    page.reload()
    expect(page.get_by_role("button", name="Clauses 4–7")).to_have_attribute(
        "aria-expanded", "false"
    )


@pytest.mark.parametrize("way", ["back", "link", "reload"])
def test_list_of_hits_is_where_it_was(show, way):
    named = [(f"doc{number}", deep_doc(30)) for number in range(6)]
    page = show(render_page(named, title="all"), "q=unit&relation=elaboration&where=nucleus")
    page.get_by_role("button", name="Show all 29").nth(3).click()
    hit = page.locator(".hits a", has_text="Nucleus 21 ")
    hit.scroll_into_view_if_needed()
    before = hit.bounding_box()["y"]
    hit.click()
    expect(page.locator("h1")).to_have_text("doc3")
    expect(unit(page, 20)).to_be_in_viewport()
    if way == "back":
        page.go_back()
    else:
        open_tab(page, "Outline")
        page.reload()
        page.get_by_role("link", name="Hits").click()
    expect(hit).to_be_focused()
    if way == "reload":
        page.reload()
    assert hit.bounding_box()["y"] == pytest.approx(before, abs=1)


def test_chosen_difference_survives_a_reload(show):
    items = " ".join(f"[N:x w{number}]" for number in range(60))
    a, b = doc_from(f"{items} [N:x last]"), doc_from(f"{items} [N:y last]")
    page = show(render_comparison([("a", a, b)], title="t", sides=("A", "B")))
    page.get_by_label("Next difference").click()
    page.reload()
    expect(page.locator(".differs[aria-current]").first).to_be_in_viewport()
