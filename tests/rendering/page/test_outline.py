from itertools import pairwise

import pytest
from strategies import deep_doc, doc_from

from spacy_rst.rendering.page import render_page

expect = pytest.importorskip("playwright.sync_api").expect


def lines(page):
    return page.locator(".row:not([hidden]) .words").all_inner_texts()


def fold(page, numbers):
    return page.get_by_role("button", name=f"Clauses {numbers}", exact=True)


def test_folded_line_means_what_the_text_means(show, essay):
    page = show(essay, "view=outline")
    fold(page, "4–7").click()
    assert lines(page)[3:] == ["Opponents say that it is too dear ."]
    fold(page, "4–7").click()
    fold(page, "6–7").click()
    expect(page.locator(".parts")).to_have_text("2 equal parts:")
    assert lines(page)[5:] == ["Rails cost money .", "So do stops ."]


def test_folded_line_keeps_a_source_that_stands_in_another_sentence(show):
    quote = "[N:span [S:preparation Listen .] [N:span It is dear .]]"
    doc = doc_from(f"[S:attribution They make a claim .] {quote}")
    assert lines(show(doc, "view=outline&levels=0")) == ["They make a claim . … It is dear ."]


def test_more_opens_all_of_a_span_and_keeps_the_focus_there(show):
    page = show(deep_doc(80), "view=outline&levels=2")
    page.get_by_role("button", name="+77 more").press("Enter")
    assert len(lines(page)) == 80
    expect(fold(page, "3–80")).to_be_focused()


def test_each_label_leads_to_its_nucleus(show):
    page = show(doc_from("[S:reason a] [S:evidence b] [N:span c] [S:summary d]"), "view=outline")
    labels = page.locator(".relation .does")
    assert labels.all_inner_texts() == [
        "↓ gives a reason for 3",
        "↓ gives evidence for 3",
        "↑ sums up 3",
    ]
    labels.first.hover()
    assert page.locator(".row[data-lit=nucleus] .words").all_inner_texts() == ["c"]


def test_doubtful_decisions_are_counted_signed_and_stepped_through(show, essay):
    page = show(essay, "view=outline&levels=1")
    expect(page.get_by_role("status")).to_have_text("2 doubtful")
    assert page.locator(".doubts").all_inner_texts() == ["", "1 doubtful inside"]
    for name in ("adversative-concession", "joint-list", "adversative-concession"):
        page.get_by_label("Next doubtful decision").press("Enter")
        expect(page.locator("#card .name")).to_have_text(name)
    assert "So do stops ." in lines(page)
    page.locator("#doubt").fill("95")
    expect(page.get_by_role("status")).to_contain_text("6 doubtful")


def test_levels_keeps_the_place_in_a_late_document(show):
    named = [(f"doc{number}", deep_doc(60)) for number in range(1, 6)]
    page = show(render_page(named, title="all"), "doc=5&view=outline")
    row = page.get_by_text("unit 30", exact=True)
    row.scroll_into_view_if_needed()
    before = row.bounding_box()["y"]
    page.locator("#levels").fill("50")
    expect(page.locator("h1")).to_have_text("doc5")
    assert row.bounding_box()["y"] == pytest.approx(before, abs=1)


def test_knobs_numbers_and_tree_agree_after_back(show, essay):
    page = show(essay, "view=outline")
    page.locator("#levels").fill("1")
    page.locator("#doubt").fill("25")
    page.goto("about:blank")
    page.go_back()
    assert [page.input_value(name) for name in ("#levels", "#doubt")] == ["1", "25"]
    assert page.locator(".slider .value").all_inner_texts() == ["1", "25%"]
    assert len(lines(page)) == 2
    expect(page.locator(".relation.doubtful")).to_have_count(0)


@pytest.mark.parametrize("width", [320, 390])
def test_folding_by_touch(show, width):
    page = show(deep_doc(40), "view=outline", width=width, height=600)
    handle = fold(page, "20–40")
    handle.evaluate("e => scrollBy(0, e.getBoundingClientRect().top - 80)")
    handle.tap(position={"x": 22, "y": 30})
    for target in (handle, page.get_by_role("button", name="+20 more")):
        box = target.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["y"] >= page.locator("header").bounding_box()["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_right_to_left_tree_is_mirrored(show):
    page = show(doc_from("[S:cause ירד גשם] [N:span נשארנו בבית]"), "view=outline")
    words = page.locator(".words").first.bounding_box()
    assert fold(page, "1–2").bounding_box()["x"] >= words["x"] + words["width"]


def test_deep_tree_fits_the_window_without_overlap(show):
    page = show(deep_doc(1001), "view=outline")
    rows = page.locator(".words").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert len(rows) == 1001
    assert all(above["bottom"] <= below["top"] for above, below in pairwise(rows))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
