"""The sentences and clauses that `summarize` chooses."""

from dataclasses import replace

import pytest
from flat_docs import flat_doc
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, summarize
from spacy_rst.extracts.summary import ranked_sentences, summary_text
from spacy_rst.tree.node import join

NEWS = (
    "The council closed the old bridge, after engineers found cracks in the bridge. Oh well. "
    "Engineers will repair the cracks, and the council will pay the engineers. Lunch was late."
)


def texts(spans):
    return [span.text for span in spans]


def clauses(brackets, budget, **options):
    return " ".join(texts(summarize(doc_from(brackets), budget, clauses=True, **options)))


def letters(span):
    return "".join(filter(str.isalpha, span.text))


def one(span):
    return 1


@pytest.mark.parametrize("sentences", [True, False], ids=["parsed", "treebank"])
def test_whole_sentences_about_the_subject_come_first(sentences):
    doc = flat_doc(NEWS, sentences=sentences)
    assert texts(summarize(doc, 2, size=one)) == [
        "The council closed the old bridge, after engineers found cracks in the bridge.",
        "Engineers will repair the cracks, and the council will pay the engineers.",
    ]
    assert summarize(doc, 2) == []


def test_a_treebank_has_sentences_in_any_script():
    doc = flat_doc("雨很大。我们在家。", language="zh", sentences=False)
    assert texts(summarize(doc, 100)) == ["雨很大。", "我们在家。"]


def test_a_treebank_without_full_stops_gives_clauses():
    assert texts(summarize(doc_from("[S:cause it rained] [N:span we left]"), 3)) == ["we left"]


def test_a_repetition_gives_way_to_something_new():
    doc = flat_doc("Floods hit the valley. Floods hit the valley. Farmers lost their harvest.")
    assert texts(ranked_sentences(doc))[1] == "Farmers lost their harvest."


@pytest.mark.parametrize(("roles", "expected"), [("NS", "bb ."), ("SN", "cc .")])
def test_the_tree_decides_between_late_sentences(roles, expected):
    first, second = ({"N": "N:span", "S": "S:cause"}[role] for role in roles)
    doc = doc_from("[N:list aa .] " * 9 + f"[N:list [{first} bb .] [{second} cc .]]")
    assert next(text for text in texts(ranked_sentences(doc)) if text != "aa .") == expected


@pytest.mark.parametrize("clauses", [False, True])
def test_only_prose_is_taken(clauses):
    text = "---\nid: 1\n---\n# Setup\n\nRun it.\n\n```\nrun it\n```\n\n| a |\n|---|\n\n- Wait."
    doc = flat_doc(text, "markdown")
    assert texts(summarize(doc, 6, clauses=clauses)) == ["Run it.", "- Wait."]
    assert summarize(flat_doc("```\nrun\n```", "markdown"), 99, clauses=clauses) == []


def test_a_node_is_summarized_alone():
    doc = doc_from("[N:span Rain fell .] [S:result [N:list We left .] [N:list They stayed .]]")
    assert texts(summarize(doc._.rst_tree.children[1], 99)) == ["We left .", "They stayed ."]


@given(docs_with_trees(), st.integers(0, 30))
def test_sentences_are_whole_ordered_and_within_budget(doc, budget):
    measured = []
    chosen = summarize(doc, budget, size=lambda span: measured.append(span) or len(span))
    assert sum(map(len, chosen)) <= budget
    assert chosen == [sentence for sentence in doc.sents if sentence in chosen]
    assert measured == summarize(doc, len(doc))
    assert set(map(letters, measured)) == set(map(letters, doc.sents))


@pytest.mark.parametrize(
    ("budget", "expected"), [(0, ""), (1, "b"), (2, "b c"), (3, "a b c"), (9, "a b c d")]
)
def test_nuclei_come_first_then_the_highest_satellites(budget, expected):
    tree = "[N:span [S:cause a] [N:span b]] [S:evidence [N:span c] [S:purpose d]]"
    assert clauses(tree, budget) == expected


def test_a_clause_that_does_not_fit_is_skipped_with_its_satellites():
    tree = "[S:cause [N:span a a a] [S:purpose b]] [N:span [N:span c] [S:means d]]"
    assert clauses(tree, 3) == "c d"
    assert clauses("[N:span a a a] [S:evidence [N:list b] [N:list c]]", 2) == ""


@pytest.mark.parametrize(
    "tree",
    [
        "[S:attribution-negative He denied] [N:span that he lied]",
        "[S:Attribution He denied] [N:span [N:list that he lied] [N:list and fled]]",
        "[N:span We go] [S:contingency-condition [N:list if it clears] [N:list and warms]]",
        "[N:span Wir gehen ,] [S:unless außer es regnet]",
        "[N:span Leute ,] [S:e-elaboration die lügen]",
        "[N:span Fine those] [S:elaboration-object-attribute-e who cheat]",
        "[N:span Fine those] [S:elaboration who cheat]",
        "[N:disjunction Pay] [N:disjunction or leave]",
        "[N:Same-Unit [N:span Those] [S:elaboration-attribute who cheat]] [N:Same-Unit fail]",
        "[S:attribution She said] [N:span [S:condition if it rains] [N:span we stay]]",
    ],
)
def test_bound_clauses_stay_or_all_go(tree):
    whole = doc_from(tree)[:]
    assert clauses(tree, len(whole) - 1) == ""
    assert clauses(tree, len(whole)) == whole.text


def test_an_aside_can_go_from_an_interrupted_clause():
    tree = "[N:sameunit [N:span Ann ,] [S:elaboration who sang ,]] [N:sameunit left]"
    assert [clauses(tree, budget) for budget in (2, 3)] == ["", "Ann , left"]


@given(docs_with_trees(), st.integers(0, 30))
def test_clauses_are_ordered_and_within_budget(doc, budget):
    chosen = summarize(doc, budget, clauses=True)
    assert sum(map(len, chosen)) <= budget
    assert chosen == [edu for edu in doc._.edus if edu in chosen]
    everything = summarize(doc, len(doc), clauses=True)
    kept = [sentence for sentence in doc.sents if sentence[0]._.edu in everything]
    assert everything == [edu for edu in doc._.edus if edu.sent in kept]
    assert set(map(letters, kept)) == set(map(letters, doc.sents))


@pytest.mark.parametrize("budget", [-1, "10", None, float("nan")])
def test_bad_budget(budget):
    with pytest.raises(RstError, match="`budget` must be a number"):
        clauses("[N:list a] [N:list b]", budget)


def test_blank_doc():
    assert summarize(Doc(VOCAB), 10) == ranked_sentences(Doc(VOCAB)) == []


@pytest.mark.parametrize("clauses", [False, True])
def test_deep_tree(clauses):
    assert texts(summarize(deep_doc(5001), 4, clauses=clauses)) == ["unit 0", "unit 1"]


both_kinds = pytest.mark.parametrize("clauses", [False, True], ids=["sentences", "clauses"])


def summary(text, budget=999, paragraphs="markdown", **options):
    return summary_text(summarize(flat_doc(text, paragraphs), budget, **options))


@both_kinds
@pytest.mark.parametrize("label", ["note", "caption", "formula", "front_matter"])
def test_what_stands_beside_the_body_stays_out(label, clauses):
    doc = flat_doc("The dam held.\n\nSee the survey.", "blank_lines")
    doc._.blocks = [Span(doc, 5, len(doc), label)]
    assert texts(summarize(doc, 99, clauses=clauses)) == ["The dam held."]


@both_kinds
def test_a_mails_header_and_quote_stay_out_and_a_block_quote_does_not(clauses):
    body = "We should wait.\n\n> Let us start today."
    mail = f"From: a@example.org\nTo: b@example.org\nSubject: Start\n\n{body}"
    assert summary(mail, paragraphs="auto", clauses=clauses) == "We should wait."
    assert summary(body, clauses=clauses) == "We should wait. Let us start today."


@pytest.mark.parametrize(("first", "count"), [("front_matter", 1), ("heading_1", 2)])
def test_a_documents_quote_is_prose_unless_it_is_a_mail(first, count):
    doc = flat_doc("Start\n\nWe wait.\n\nGo today.", "blank_lines")
    doc._.blocks = [Span(doc, 0, 1, first), Span(doc, 6, 9, "quote")]
    assert texts(summarize(doc, 99)) == ["We wait.", "Go today."][:count]


@both_kinds
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We ship. <!-- secret --> Please wait.\n\n<!-- secret -->", "We ship. Please wait."),
        ("We ship <!-- secret, or secret. secret --> today.", "We ship today."),
        ("We ship today.<!--secret-->", "We ship today."),
        ("It costs ~~secret~~900 euros.", "It costs 900 euros."),
        ("- ~~secret~~.\n- Pay **now**.\n\n---", "Pay now."),
    ],
)
def test_no_span_holds_a_comment_or_struck_text(text, expected, clauses):
    spans = summarize(flat_doc(text, "markdown"), 99, clauses=clauses)
    assert not any("secret" in span.text for span in spans)
    assert texts(spans) == [text[span.start_char : span.end_char] for span in spans]
    assert summary_text(spans) == expected


@both_kinds
def test_a_chats_speakers_and_times_stay_out(clauses):
    turns = ["is it stuck", "yes it is", "then restart it", "done"]
    chat = "".join(f"[10:0{n}] {'ab'[n % 2]}x: {turn}\n" for n, turn in enumerate(turns))
    assert texts(summarize(flat_doc(chat), 99, clauses=clauses)) == turns


def test_a_comment_costs_nothing():
    assert summary(f"We ship <!-- {'word ' * 50}--> today.", 4) == "We ship today."


def test_the_text_of_a_summary():
    assert (
        summary("Shut the [**main**\ntap](https://example.org/t) now.") == "Shut the main tap now."
    )
    assert summary("The sum is\n\n$$\na + b\n$$\n\nat most.") == "The sum is … at most."
    assert summary_text([]) == ""


@both_kinds
def test_a_repeated_sentence_is_taken_once(clauses):
    text = "The dam held, we hear. It is -5 out.\n\n- The **dam** held, we hear\n\nIt is 5 out."
    expected = "The dam held, we hear. It is -5 out. It is 5 out."
    assert summary(text, clauses=clauses) == expected


@both_kinds
def test_a_sentence_that_a_list_repeats_is_taken_once(clauses):
    text = "Shut the tap.\n\nDo this:\n\n- Shut the tap.\n- Call us."
    assert summary(text, clauses=clauses) == "Do this: Shut the tap. Call us."
    assert summary(text, 5, clauses=clauses) == "Shut the tap."


@both_kinds
@pytest.mark.parametrize(
    ("paragraphs", "listed"),
    [
        ("markdown", "**We stop if:**\n\n- rain falls, or\n- wind blows at:\n  - sea\n  - land."),
        ("auto", "We stop if:\n(a) rain falls, hard;\n(b) wind blows; or\n(c) snow lies."),
        ("markdown", "Never do this:\n\n1. Smoke in the hall.\n2. Park at the gate."),
    ],
)
def test_a_lead_in_and_its_list_are_taken_whole_or_not_at_all(paragraphs, listed, clauses):
    doc = flat_doc(f"Work starts today. {listed}\n\nPay is weekly.", paragraphs)
    tokens = {token.i for token in doc[4:-4] if token.is_alpha}
    shares = set()
    for budget in range(len(doc) + 1):
        spans = summarize(doc, budget, clauses=clauses)
        assert sum(map(len, spans)) <= budget
        shares.add(len(tokens & {token.i for span in spans for token in span}) / len(tokens))
    assert shares == {0, 1}
    assert summary(listed, 8, paragraphs, clauses=clauses) == ""


def test_a_list_that_does_not_fit_leaves_room_for_its_satellites():
    doc = flat_doc("We stop if:\n\n- rain falls\n- wind blows\n\nPay is weekly.", "markdown")
    *listed, last = doc._.rst_tree.children
    doc._.rst_tree = join(
        [join(listed, "nucleus", "span"), replace(last, role="satellite", relation="background")]
    )
    assert texts(summarize(doc, 5, clauses=True)) == ["Pay is weekly."]


@both_kinds
@pytest.mark.parametrize("lead_in", ["", "The parties agree as follows:\n\n"])
def test_numbered_clauses_get_a_summary(lead_in, clauses):
    terms = [f"The tenant pays {n} euros for room {n} each month." for n in range(1, 9)]
    text = lead_in + "".join(f"{n}) {term}\n" for n, term in enumerate(terms, 1))
    assert summary(text, 15, clauses=clauses) in terms


@both_kinds
@pytest.mark.parametrize("paragraphs", ["auto", "markdown"])
@pytest.mark.parametrize("middle", ["(a) rent is late; or\n\n(b) a dog barks,", "$$\nr > 9\n$$"])
def test_a_sentence_that_goes_on_after_a_list_or_formula_is_whole(middle, paragraphs, clauses):
    doc = flat_doc(f"If at last\n\n{middle}\n\nthe lease ends. Keys are kept.", paragraphs)
    found = {summary_text(summarize(doc, budget, clauses=clauses)) for budget in range(len(doc))}
    assert all(("If" in text) == ("the lease ends" in text) for text in found)
    assert not any("ends" in text and "dog" in middle and "dog" not in text for text in found)
    assert "Keys are kept." in found


def test_the_turn_after_a_list_does_not_resume_it():
    chat = "[09:01] ana: buy these:\n- milk\n- eggs\n[09:02] ben: fine"
    assert summary(chat, 1, "auto") == "fine"
