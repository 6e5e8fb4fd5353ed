"""Tokens for the text of a file."""

from functools import cache

import spacy
from spacy.language import Language


@cache
def plain_english() -> Language:
    return spacy.blank("en")
