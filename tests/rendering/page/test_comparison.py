import pytest
from strategies import doc_from

from spacy_rst.rendering.page import render_comparison

expect = pytest.importorskip("playwright.sync_api").expect

ANN = """[N:span [N:span 🌧 we left] [S:cause it rianed]]
    [S:result [N:span we got home] [S:purpose to sleep at last]]"""
BOB = """[N:span [N:span 🌧 we left] [S:background it rained]]
    [S:result [N:list we got home] [N:list [N:span to sleep] [S:manner at last]]]"""


def compared(a, b):
    return render_comparison([("rain", doc_from(a), doc_from(b))], title="t", sides=("A", "B"))


def test_differences_are_marked_and_stepped_through_by_keyboard(show):
    page = show(compared(ANN, BOB))
    expect(page.get_by_role("status")).to_have_text("5 differences")
    page.get_by_role("button", name="Clauses 3–5").click()
    seen = {}
    for _ in range(5):
        page.get_by_label("Next difference").press("Enter")
        expect(page.locator(".differs[aria-current]").last).to_be_in_viewport()
        kind = page.inner_text(".verdict strong").split()[-1]
        seen[kind] = page.locator(".says :is(.name, .side[data-lit=difference])").all_inner_texts()
    assert seen == {
        "relation": ["cause", "background"],
        "text": ["rianed", "rained"],
        "nuclearity": ["purpose", "list"],
        "boundary": ["to sleep at last", "to sleep", "at last"],
        "span": ["manner"],
    }


def test_same_words_stand_level_and_one_kind_can_be_picked_by_mouse(show):
    page = show(compared(ANN, BOB))
    left, right = (one.bounding_box() for one in page.get_by_text("we got home").all())
    assert left["y"] == pytest.approx(right["y"], abs=1)
    assert left["x"] < 640 < right["x"]
    page.get_by_role("combobox").select_option("relation")
    expect(page.get_by_role("status")).to_have_text("1 difference")
    page.locator(".differs:visible").last.click()
    assert page.locator(".row[data-lit=satellite] .words").all_inner_texts() == [
        "it rianed",
        "it rained",
    ]


def test_span_that_is_only_part_of_a_longer_list_is_marked(show):
    flat, nested = "[N:x a] [N:x b] [N:x c]", "[N:x [N:x a] [N:x b]] [N:x c]"
    page = show(compared(flat, nested))
    rows = page.locator(".row:has(.differs)").locator(".number, .numbers")
    assert rows.all_inner_texts() == ["1–2", "3"]
