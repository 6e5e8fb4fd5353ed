import pytest
from strategies import deep_doc, doc_from

from spacy_rst.rendering.page import render_page

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def corpus(essay):
    rain = doc_from("[N:span 🌧 we left] [S:causal-cause because it rained (hard)]")
    named = [("train/doc10", essay), ("train/doc2", rain), ("test/doc2", deep_doc(80))]
    return render_page(named, title="all", unreadable=[("train/bad.rs3", "line 3: no root.")])


def test_documents_are_numbered_in_natural_order_with_what_was_unreadable(show, corpus):
    page = show(corpus)
    assert page.locator("ol > li > a").all_inner_texts() == [
        "test/doc2",
        "train/doc2",
        "train/doc10",
    ]
    expect(page.locator(".point").last).to_have_text("Begins: Build the tram .")
    expect(page.locator(".point").first).to_have_text("unit 0")
    expect(page.locator(".unreadable li")).to_have_text("train/bad.rs3 line 3: no root.")


def test_name_stays_in_view_and_back_returns_to_the_place(show, corpus):
    page = show(corpus, height=400)
    page.get_by_role("link", name="test/doc2").click()
    last = page.get_by_text("unit 79")
    last.scroll_into_view_if_needed()
    expect(page.get_by_role("heading", name="test/doc2")).to_be_in_viewport()
    page.get_by_label("Next document").press("Enter")
    expect(page.locator("h1")).to_have_text("train/doc2")
    expect(page.get_by_label("Next document")).to_be_focused()
    page.go_back()
    expect(last).to_be_in_viewport()
    page.go_back()
    expect(page.locator("h1")).to_have_text("all")


def test_search_by_text_and_relation_leads_to_the_place_and_back(show, corpus):
    page = show(corpus)
    status, query = page.get_by_role("status"), page.get_by_role("searchbox")
    query.fill("RAINED  (hard")
    expect(page.locator(".hits mark")).to_have_text(["rained (hard"])
    query.fill("test/")
    expect(status).to_have_text("No hits; 1 document found by name")
    query.fill("")
    page.locator("#relation").select_option("causal-cause")
    expect(status).to_have_text("2 hits in 2 documents")
    query.fill("roads")
    expect(status).to_have_text("1 hit in 1 document")
    page.locator(".hits a").press("Enter")
    expect(page.locator("main [data-lit=satellite]")).to_have_text("because roads are full .")
    page.go_back()
    expect(query).to_have_value("roads")
    expect(status).to_have_text("1 hit in 1 document")
