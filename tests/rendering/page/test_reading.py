from dataclasses import replace

import pytest
from strategies import deep_doc, doc_from

from spacy_rst import dumps, loads
from spacy_rst.rendering.page import render_page
from spacy_rst.tree.inventory import GUM
from spacy_rst.tree.node import fold

expect = pytest.importorskip("playwright.sync_api").expect


def lit(page, role):
    return page.locator(f"main [data-lit={role}]").all_inner_texts()


def notes(page):
    return page.locator(".notes > :visible").all_inner_texts()


def test_predicted_text_has_no_main_point_and_suggests_by_the_score(show, essay):
    page = show(render_page([("tram", essay)], title="t", parsed_by={"tram": "my_model"}))
    assert page.locator(".passage > p").all_inner_texts() == [b.text for b in essay._.blocks]
    expect(page.locator("mark")).to_have_count(0)
    assert notes(page) == [
        "because roads are… marks cause and effect",
        "Opponents say marks a view or a report",
        "Perhaps admits a point against ¶1 30%",
    ]
    expect(page.locator(".source")).to_contain_text("my_model")
    page.get_by_text("Buses are late").click()
    page.get_by_role("button", name="Wider relation").click()
    expect(page.locator("#card .does")).to_have_text("probably gives evidence for")
    expect(page.locator("#card")).to_contain_text("A suggestion: the model is 90% sure.")
    page.get_by_label("Guess the central sentences").check()
    assert page.locator("mark.clause").first.inner_text() == "Build the tram ."
    assert notes(page)[0] == "Perhaps central"
    assert "Main point" not in page.inner_text("body")


@pytest.mark.filterwarnings("ignore:Dropped")
def test_prediction_that_was_saved_without_scores_states_nothing_as_fact(show, essay):
    [saved] = loads(dumps(essay, "rs4"), "rs4")
    page = show(saved)
    assert notes(page) == ["because probably marks cause and effect"]
    expect(page.locator("mark")).to_have_count(0)
    page.get_by_text("roads are full").click()
    expect(page.locator("#card .does")).to_have_text("probably gives the cause of")
    page.get_by_role("button", name="Wider relation").click()
    expect(page.locator("#card .does")).to_have_text("perhaps gives evidence for")
    page.get_by_role("link", name="Search").click()
    expect(page.locator(".point")).to_contain_text("Begins:")
    page.locator("#relation").select_option("causal-cause")
    expect(page.locator(".hits")).to_contain_text("a model’s guess")


def test_gold_tree_keeps_its_main_point(show, essay):
    unscored = fold(essay._.rst_tree, lambda node, below: replace(node, children=below, score=None))
    essay._.rst_tree = unscored
    page = show(essay)
    assert page.locator("mark.clause").first.inner_text() == "Build the tram ."
    assert notes(page) == ["Main point", "Admits a point against ¶1"]


@pytest.mark.parametrize(
    ("sense", "words"),
    [
        ("", "marks cause and effect"),
        ("contingency.cause.reason", "gives a reason"),
        ("Contingency.Cause+Belief.Reason+Belief", "gives a reason"),
        ("temporal.unheard-of", "relates two things in time"),
        ("constructor", "marks cause and effect"),
    ],
)
def test_connective_is_explained_by_its_sense_or_else_by_its_relation(show, essay, sense, words):
    start = essay.text.index("because")
    essay._.connectives = [essay.char_span(start, start + len("because"), sense)]
    page = show(essay)
    assert notes(page)[0] == f"because {words}"
    page.locator(".note").first.click()
    assert lit(page, "satellite") == ["because roads are full ."]
    expect(page.locator("#card")).to_contain_text(sense)


@pytest.mark.parametrize(("relation", "score"), [("joint-other", 0.9), ("causal-cause", 0.1)])
def test_note_that_tells_nothing_or_is_a_wild_guess_is_left_out(show, relation, score):
    roles = (f"N:{relation}",) * 2 if relation == "joint-other" else ("N:span", f"S:{relation}")
    doc = doc_from(f"[{roles[0]} We left .] [{roles[1]} It rained .]")
    doc._.rst_tree = replace(doc._.rst_tree, score=score)
    doc._.blocks = [doc.char_span(0, 9, "paragraph"), doc.char_span(10, 21, "paragraph")]
    assert notes(show(doc)) == []


def test_loose_part_is_no_relation_in_any_view(show):
    doc = doc_from("[N:span [N:span We left] [S:unattached hm]] [S:cause it rained]")
    page = show(doc)
    page.get_by_text("hm").click()
    expect(page.locator("#card")).to_contain_text("not attached to the rest")
    page.get_by_role("link", name="Outline").click()
    expect(page.locator(".relation.loose")).to_have_text("not attached")
    page.get_by_role("link", name="Diagram").click()
    expect(page.locator("path.head")).to_have_count(1)
    page.get_by_role("link", name="Search").click()
    assert page.locator("#relation option").all_inner_texts() == ["Any relation", "cause (1)"]


def test_pointing_at_a_clause_explains_it_and_lights_both_spans(show, essay):
    page = show(essay)
    page.get_by_text("roads are full").hover()
    assert lit(page, "satellite") == ["because roads are full ."]
    assert lit(page, "nucleus") == ["Buses are late"]
    assert page.locator(".signalling").all_inner_texts() == ["because"]
    for words in ("gives the cause of", "causal-cause What brings about", "90% sure"):
        expect(page.locator("#card")).to_contain_text(words)
    page.mouse.move(0, 0)
    assert not lit(page, "satellite")
    expect(page.locator("#card")).to_contain_text("Nucleus. The main part")


def test_keyboard_reaches_a_clause_its_wider_relations_and_the_way_back(show, essay):
    page = show(essay)
    page.locator("#doubt").focus()
    for _ in range(3):
        page.keyboard.press("Tab")
    assert lit(page, "satellite") == ["because roads are full ."]
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#card .does")).to_have_text("probably gives evidence for")
    assert lit(page, "nucleus") == ["Build the tram ."]
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_text("because roads are full .")
    assert not lit(page, "nucleus")


def test_tapped_clause_stays_clear_of_its_card(show, essay):
    page = show(essay, width=390, height=560)
    clause = page.locator(".clause").last
    clause.tap()
    expect(page.locator("#card .doubt").last).to_contain_text("the model is only 40% sure.")
    box = clause.bounding_box()
    assert box["y"] + box["height"] <= page.locator("#card").bounding_box()["y"]


def test_long_text_without_paragraphs_is_divided_and_loses_nothing(show):
    doc = deep_doc(60)
    page = show(doc)
    parts = page.locator(".passage > p").all_inner_texts()
    assert len(parts) > 3
    assert " ".join(parts) == doc.text
    expect(page.get_by_text("no paragraph breaks")).to_be_visible()


def test_every_gum_relation_and_term_has_a_gloss_and_others_keep_their_name(show):
    page = show(doc_from("[N:span we left] [S:constructor it rained]"))
    page.get_by_text("it rained").click()
    expect(page.locator("#card .does")).to_have_text("is linked as “constructor” to")
    page.get_by_role("link", name="Glossary").click()
    expect(page.locator("h1")).to_have_text("Glossary")
    terms, glosses = (page.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    glossed = {term for term, gloss in zip(terms, glosses, strict=True) if gloss}
    assert glossed >= GUM.names | {"nucleus", "satellite", "score"}
