import pytest
from strategies import deep_doc

expect = pytest.importorskip("playwright.sync_api").expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fits(page):
    return page.locator(".frame").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_long_text_opens_folded_at_a_readable_size_then_unfolds_fits_and_zooms(show):
    page = show(deep_doc(100), "view=diagram")
    assert fits(page)
    assert page.locator(".box").first.bounding_box()["width"] > 130
    press(page, "Unfold all")
    expect(page.locator(".box")).to_have_count(100)
    assert not fits(page)
    press(page, "Fit")
    assert fits(page)
    width = page.locator(".canvas").bounding_box()["width"]
    press(page, "Zoom in")
    assert page.locator(".canvas").bounding_box()["width"] == pytest.approx(1.25 * width, abs=2)
    press(page, "Overview")
    expect(page.locator(".box.folded")).to_have_count(1)


def test_keyboard_folds_goes_into_a_subtree_and_comes_back(show, essay):
    page = show(essay, "view=diagram")
    fold = page.get_by_role("button", name="Clauses 4–7")
    fold.press("Enter")
    expect(page.locator(".box.folded .words")).to_have_text("Opponents say that it is too dear .")
    expect(fold).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".box")).to_have_count(4)
    expect(page.locator(".trail strong")).to_have_text("Clauses 4–7")
    page.go_back()
    expect(page.locator(".box.folded")).to_have_count(1)


def test_marks_follow_the_doubt_slider(show, essay):
    page = show(essay, "view=diagram")
    doubtful = page.locator(".relation.doubtful .name")
    assert doubtful.all_inner_texts() == ["adversative-concession", "joint-list"]
    page.locator("#doubt").fill("35")
    assert doubtful.all_inner_texts() == ["adversative-concession"]
    page.locator("#doubt").fill("0")
    expect(page.locator(".canvas .doubtful")).to_have_count(0)


def test_signals_and_secondary_edges(show, essay):
    page = show(essay, "view=diagram")
    expect(page.locator("path.secondary:not(.head)")).to_have_count(1)
    page.locator(".relation.secondary").click()
    assert page.locator(".signalling").all_inner_texts() == ["cost"]
    expect(page.locator("#card")).to_contain_text("“cost” (lexical: indicative word)")
    assert page.locator(".box[data-lit=nucleus]").all_inner_texts() == ["that it is too dear ."]
    press(page, "Clauses 4–7")
    expect(page.locator(".box.folded .edges")).to_have_text("1 secondary edge")
