import pytest
from spacy.lang.en import English
from strategies import deep_doc, doc_from

from spacy_rst.doc.blocks import mark_paragraphs
from spacy_rst.rendering.page import render_page
from spacy_rst.tree.inventory import GUM

expect = pytest.importorskip("playwright.sync_api").expect


def lit(page, role):
    return page.locator(f"main [data-lit={role}]").all_inner_texts()


def test_text_comes_first_with_its_main_point_margin_and_model(show, essay):
    page = show(render_page([("tram", essay)], title="t", parsed_by={"tram": "my_model"}))
    assert page.locator(".passage > p").all_inner_texts() == [b.text for b in essay._.blocks]
    assert page.locator("mark.clause").first.inner_text() == "Build the tram ."
    margins = page.locator(".margin > :not(.number)")
    assert margins.all_inner_texts() == ["Main point", "Perhaps admits a point against ¶1"]
    expect(page.locator(".source")).to_contain_text("my_model")
    page.locator("#doubt").fill("25")
    expect(margins.last).to_have_text("Admits a point against ¶1")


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
    expect(page.locator("#card .does")).to_have_text("gives evidence for")
    assert lit(page, "nucleus") == ["Build the tram ."]
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_text("because roads are full .")
    assert not lit(page, "nucleus")


def test_tapped_clause_stays_clear_of_its_card(show, essay):
    page = show(essay, width=390, height=560)
    clause = page.locator(".clause").last
    clause.tap()
    expect(page.locator("#card .doubt").last).to_have_text("Doubtful: the model is only 40% sure.")
    box = clause.bounding_box()
    assert box["y"] + box["height"] <= page.locator("#card").bounding_box()["y"]


def test_markdown_reads_as_written_after_characters_beyond_utf16s_first_plane(show):
    doc = English()(
        "# 🚋 Trams\n\nSee [the **map**](http://x.test) or `ls` &amp; go.\n\n"
        "2. One\n   - Two\n\n```sh\nride # now\n```\n"
    )
    mark_paragraphs(doc, "markdown")
    doc._.edus = doc._.blocks
    page = show(doc)
    blocks = page.locator(".passage > .words").evaluate_all(
        "all => all.map(e => [e.tagName, e.dataset.marker ?? '', e.innerText.trim()])"
    )
    assert blocks == [
        ["H2", "", "🚋 Trams"],
        ["P", "", "See the map or ls & go."],
        ["P", "2.", "One"],
        ["P", "•", "Two"],
        ["PRE", "", "ride # now"],
    ]
    expect(page.locator(".source")).to_contain_text("These EDUs have no tree")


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
