import pytest

from spacy_rst.text.hyphens import is_suspended, keeps_hyphen, words_in

KEPT = "well-known long-term self-made evidence-based twenty-one re-enter e-mail 10-year COVID-19"
KEPT += " Anglo-Saxon DNA-binding pre-and decision-making"
DROPPED = "be-yond high-way short-age four-teen with-out re-sult un-known in-come INTRO-DUCTION"
DROPPED += " Ge-schichte open-ing real-ity pho-to ar-range far-ther synthe-sized Mc-Coy"


@pytest.mark.parametrize("word", f"{KEPT} {DROPPED}".split())
def test_without_evidence_the_parts_decide(word):
    assert keeps_hyphen(*word.split("-"), set()) == (word in KEPT.split())


@pytest.mark.parametrize(
    ("before", "after", "text", "expected"),
    [
        ("re", "sign", "They Re-sign it.", True),
        ("data", "sets", "One data\u2010set.", True),
        ("non", "linear", "It is nonlinear.", False),
        ("water", "cooled", "The water is cooled.", True),
        ("water", "cooled", "The water is cooled, so it is watercooled.", False),
        ("state-of", "the-art", "", True),
    ],
)
def test_the_documents_own_spelling_comes_first(before, after, text, expected):
    assert keeps_hyphen(before, after, words_in(text)) == expected


def test_the_parts_of_a_broken_word_are_no_evidence():
    assert words_in("A Well-made car-\r\n  pet, or rug-\n") == {"a", "well-made", "or", "rug"}


def test_a_space_follows_a_hyphen_that_stands_for_a_later_part():
    assert is_suspended("pre", "and") and is_suspended("two", "to")
    assert not is_suspended("well", "known") and not is_suspended("how", "to")
