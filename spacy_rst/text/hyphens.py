"""Deciding whether a hyphen at a line's end belongs to its word, or only breaks it."""

import re
from collections.abc import Container

from spacy.lang.en.stop_words import STOP_WORDS

WORD = r"[^\W_]++(?:[-\u2010][^\W_]++)*+"
WORD_OR_BROKEN = re.compile(rf"({WORD})((?:[-\u2010\xad][ \t]*+[\n\r\f]\s*+{WORD})*+)")

# After these, a hyphen stands for a part that comes later, as in "pre- and post-war".
CONJUNCTIONS = {"and", "or", "nor", "versus", "und", "oder", "bzw", "sowie", "och", "eller"}
# English parts that nearly always take a hyphen, at the start and at the end of a compound.
FIRST_PARTS = re.compile(
    "all|best|better|cross|far|first|full|half|high|higher|ill|large|long|low|lower|middle|non"
    "|open|quasi|real|second|self|short|small|third|well|two|three|four|five|six|seven|eight|nine"
    "|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
LAST_PARTS = re.compile(
    "based|bound|called|class|cost|dependent|driven|effective|free|friendly|income|intensive|known"
    "|level|made|making|old|oriented|owned|quality|range|related|scale|sized?|specific|style|term"
    "|year"
)
# What makes one word with such a part all the same, as in "highway" and "shortage".
ENDINGS = re.compile(
    "(er|est|ed|en|ing|ish|ly|ness|less|ful|age|ar(y|ies)|it[a-z]+|i[sz][a-z]+|teen(th)?|t(y|ies)"
    "|tieth|able|ment|m[ae]n|ther|fold|way|light(ing)?|land|cut|coming|fall|hand|word|road|case|sense"
    "|chalant|ow[a-z]*)(e?[sd])?"
)
# First parts that make one word with such a last part, as in "unknown" and "arrange".
SOLID = re.compile("in|un|re|de|ar|cor|sub|mid|up|down|out|over|life|care|.*(the|pha)")
DOUBLED_VOWEL = re.compile("(re|pre|de)-e|(anti|semi|multi)-i|(ultra|intra|meta)-a")
SHORTEST_WORD = 3  # a shorter part that also stands alone is usually a syllable, as in "in-put"


def words_in(text: str) -> set[str]:
    """Return a text's words in lower case, hyphenated ones whole, for `keeps_hyphen`.

    Words that a hyphen at a line's end breaks are left out.
    """
    found = WORD_OR_BROKEN.findall(text.lower().replace("\u2010", "-"))
    return {word for word, rest in found if not rest}


def keeps_hyphen(before: str, after: str, words: Container[str]) -> bool:
    """Tell whether the hyphen between two parts of a word stays when their lines are joined.

    The document's own spelling decides. Without it, capitals, digits and the usual parts of
    compounds do. If the hyphen stays, `is_suspended` tells whether a space follows it.

    before: the part at the line's end, without that hyphen, such as "well" or "state-of".
    after: the part that starts the next line, without punctuation.
    words: the document's other words, as `words_in` gives them.
    """
    first, last = before.lower(), after.lower()
    if _is_used(f"{first}-{last}", words):
        return True
    if _is_used(first + last, words) or first + last in STOP_WORDS or before == "Mc":
        return False
    if not (before.isalpha() and after.isalpha()) or min(len(before), len(after)) < 2:
        return True
    if after[0].isupper() != before.isupper():  # as in "Anglo-Saxon" and "DNA-based"
        return True
    if is_suspended(before, after) or DOUBLED_VOWEL.match(f"{first}-{last}"):
        return True
    if ENDINGS.fullmatch(last) or SOLID.fullmatch(first):
        return False
    if FIRST_PARTS.fullmatch(first) or LAST_PARTS.fullmatch(last):
        return True
    return all(
        len(part) >= SHORTEST_WORD and part not in STOP_WORDS and _is_used(part, words)
        for part in (first, last)
    )


def is_suspended(before: str, after: str) -> bool:
    """Tell whether a hyphen that stays is followed by a space, as in "pre- and post-war"."""
    is_range = after == "to" and (before.isdigit() or FIRST_PARTS.fullmatch(before.lower()))
    return after in CONJUNCTIONS or bool(is_range)


def _is_used(word: str, words: Container[str]) -> bool:
    """Tell whether the document has the word, in the singular or the plural."""
    return word in words or f"{word}s" in words or word.removesuffix("s") in words
