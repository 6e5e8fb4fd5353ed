import re
from dataclasses import replace

import pytest
from strategies import doc_from

from spacy_rst.evaluation.alignment import align
from spacy_rst.evaluation.differences import find_differences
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


def marks(page):
    """Each side's marks, with the numbers of the rows that bear them."""
    return page.locator(".differs").evaluate_all(
        """tags => [0, 1].map(side => tags.map(tag => [tag.closest(".row"), tag.dataset.kind])
            .filter(([row]) => row.matches(`.outline:nth-child(${side + 1}) > *`))
            .map(([row, kind]) => `${row.querySelector("bdi, .number").textContent} ${kind}`))"""
    )


FLAT = "[N:x a] [N:x b] [N:x c] [N:x d]"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (FLAT, [[], []]),
        ("[N:x a] [N:x b] [N:y c] [N:x d]", [["3 relation"], ["3 relation"]]),
        ("[N:y a] [N:y b] [N:y c] [N:y d]", [["2 relation"], ["2 relation"]]),
        ("[N:x a] [N:x [N:span b] [S:y c]] [N:x d]", [[], ["2–3 span"]]),
        (
            "[N:span [N:x a] [N:x b] [N:x c]] [S:y d]",
            [["4 nuclearity"], ["1–3 span", "4 nuclearity"]],
        ),
    ],
)
def test_list_stays_whole_and_a_difference_in_it_is_marked_at_the_item(show, other, expected):
    page = show(compared(FLAT, other))
    assert marks(page) == expected
    expect(page.locator(".outline:first-child .row.span")).to_have_count(1)


def test_models_chain_is_the_same_list_as_an_annotators_group(show):
    gold, model = doc_from(FLAT), doc_from(FLAT)
    model._.rst_tree = replace(model._.rst_tree, score=0.9).binarize()
    page = show(render_comparison([("list", gold, model)], title="t", sides=("A", "B")))
    expect(page.get_by_role("status")).to_have_text("0 differences")


@pytest.mark.parametrize("lacks", ["tree", "attachments", "EDUs"])
def test_side_without_a_tree_says_so_and_is_no_difference(show, lacks):
    bare = doc_from(FLAT.replace(":x", ":unattached"))
    if lacks != "attachments":
        bare._.rst_tree = None
    if lacks == "EDUs":
        bare._.edus = None
    assert find_differences(align(doc_from(FLAT), bare)) == []
    page = show(render_comparison([("a", doc_from(FLAT), bare)], title="t", sides=("A", "B")))
    expect(page.locator(".source")).to_contain_text(re.compile("^B has no .*tree"))
    expect(page.get_by_role("status")).to_have_text("0 differences")
    page.get_by_role("link", name="Search").click()
    expect(page.locator(".size")).to_contain_text("B has no tree")


def test_folded_span_shows_the_kinds_that_it_hides_in_the_legends_colours(show):
    def colours(selector):
        script = "all => all.map(e => [e.dataset.kind, getComputedStyle(e).color])"
        return dict(page.locator(f"{selector} [data-kind]").evaluate_all(script))

    page = show(compared(ANN, BOB))
    page.get_by_role("button", name="Clauses 3–5").click()
    hidden = page.locator(".hides span")
    assert hidden.all_inner_texts() == ["1 ≠ nuclearity", "1 ≠ span", "1 ≠ boundary"]
    legend = colours(".kinds")
    assert len(set(legend.values())) == 5
    assert colours(".hides").items() <= legend.items()
    page.get_by_role("combobox").select_option("span")
    assert hidden.all_inner_texts() == ["1 ≠ span"]
