import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_rst.text.display import direction_of, printable, width_of, wrap


def lines(text, width):
    return [text[start:end] for start, end in wrap(text, width)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\t b\r\nc\u2028d", "a b c d"),
        ("\x1b[2J\x9b\x00\u202e\uffff", "�[2J����"),
        ("می\u200cروم", "می\u200cروم"),
    ],
)
def test_printable(text, expected):
    assert printable(text) == expected


def test_direction_follows_most_letters():
    assert direction_of("BBC דיווחה אתמול") == "rtl"
    assert direction_of("שלום means peace") == "ltr"
    assert direction_of("(1984)", "rtl") == "rtl"


def test_lines_break_between_words():
    assert lines("one two seven", 4.5) == ["one two", "seven"]


def test_chinese_breaks_anywhere_but_before_punctuation():
    assert lines("今天下雨，我们在家。", 4) == ["今天下", "雨，我们", "在家。"]


@given(st.text("ab W雨，（-\u0301"), st.floats(1, 10))
def test_wrapping_fits_and_loses_nothing(text, width):
    found = lines(printable(text), width)
    assert "".join(found).replace(" ", "") == text.replace(" ", "")
    assert all(line and width_of(line) <= width for line in found)
