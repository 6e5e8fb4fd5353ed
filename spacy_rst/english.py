"""Noticing that an English model has been given text that is plainly not English."""

import re
import warnings
from functools import cache

from spacy.util import get_lang_class

from .languages import MULTILINGUAL

SAMPLE = 300  # tokens
LEAST_LETTERS = 8
LEAST_WORDS = 4  # of another language, and all different
LATIN = re.compile("[a-z\u00c0-\u024f\u1e00-\u1eff]")
LETTER, WORD = re.compile(r"[^\W\d_]"), re.compile(r"[^\W\d_]{2,}")
IN_LATIN_SCRIPT = (
    "de",
    "es",
    "fr",
    "pt",
    "it",
    "nl",
    "pl",
    "sv",
    "da",
    "cs",
    "ro",
    "fi",
    "tr",
    "id",
)
ENGLISH_SHARE = 0.25  # of function words; English prose has twice that


def warn_unless_english(tokens: list[str]) -> None:
    """The message is always the same, so Python shows it once."""
    if is_plainly_foreign(" ".join(tokens[:SAMPLE]).lower()):
        warnings.warn(
            f"An English model was given text that is not English. Use {MULTILINGUAL}: "
            f'spacy_rst.load("{MULTILINGUAL}", lang=...), or --lang on the command line.',
            stacklevel=1,
        )


def is_plainly_foreign(text: str) -> bool:
    words = WORD.findall(text)
    english = sum(word in _function_words("en") for word in words)
    if english >= ENGLISH_SHARE * len(words):
        return False
    letters = len(LETTER.findall(text))
    if len(LATIN.findall(text)) < letters / 2:
        return letters >= LEAST_LETTERS
    if len(words) < LEAST_WORDS:
        return False
    hits = ([word for word in words if word in _function_words(lang)] for lang in IN_LATIN_SCRIPT)
    enough = max(2 * english, ENGLISH_SHARE * len(words))
    return any(len(own) > enough and len(set(own)) >= LEAST_WORDS for own in hits)


@cache
def _function_words(lang: str) -> set[str]:
    return get_lang_class(lang).Defaults.stop_words
