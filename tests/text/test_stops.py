import pytest
import spacy

from spacy_rst.doc.reading import Reading
from spacy_rst.doc.words import Words

ENGLISH = spacy.blank("en")


def read(text):
    words = Reading.of(Words.of(ENGLISH(text))).words
    return "".join(" " * int(s) + w for s, w in zip(words.space_before, words.texts, strict=True))[
        1:
    ]


def test_a_footnotes_number_and_a_measures_stop_are_not_read():
    assert read("Add 1 tsp. salt and ½ pkg. yeast.") == "Add 1 tsp salt and ½ pkg yeast."
    assert read("It rained again.3,4 We left.") == "It rained again. We left."


@pytest.mark.parametrize(
    "text",
    [
        "See Fig.3 Below, version 2.12 Beta and file.7 too.",
        "Acme Inc. and others.",
        "We tried Java. pip was easier.",
        "we met Anna. she was running. we waved.",
    ],
)
def test_other_numbers_and_stops_are_read(text):
    assert read(text) == text
