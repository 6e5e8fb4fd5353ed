"""Moving predicted boundaries so that no unit is punctuation, a clitic or a list marker alone."""

import re
import unicodedata
from itertools import pairwise

import numpy

from ..doc.words import Flags, Words
from ..text.lists import CONJUNCTIONS, MARKER

CLOSING_MARKS = frozenset(",.;:!?…，。、；：！？،؛؟۔।॥")
OPENING_MARKS = frozenset("¿¡")
# As in Dutch 's, French qu' and English n't.
ELIDED_WORD = re.compile(r"['’][^\W\d_]{1,2}|[^\W\d_]{1,2}['’]|n['’]t", re.IGNORECASE)
# Japanese, Korean and Chinese particles, which are written onto the word before them.
PARTICLE = re.compile("[\u3041-\u3096]{1,2}|[\uac00-\ud7a3]|[的了]")
QUOTATIVE = re.compile("이?라[고며는]|고|며")  # Korean writes it onto the closing quotation mark
LONGEST_CLITIC = 6  # in tokens, with the punctuation around it


def repair_starts(words: Words, is_start: Flags, is_fixed: Flags) -> Flags:
    """Move or drop predicted starts, so that each unit has a real word and its own punctuation.

    is_start: for each word, whether a model starts a sentence or EDU there.
    is_fixed: the starts that must stay, such as those of paragraphs. The first word is one.
    Returns a flag for each word. A unit is left without a real word only if it is a whole stretch
    between two fixed starts. The marker that opens a block joins the next unit, even a fixed one.
    """
    starts = is_fixed.copy()
    for start in numpy.flatnonzero(is_start & ~is_fixed).tolist():
        if QUOTATIVE.fullmatch(words.texts[start]) and not words.space_before[start]:
            continue
        if (moved := _past_marks(words, start, is_fixed)) < len(words):
            starts[moved] = True
    first, is_block = 0, numpy.append(words.paragraph_starts, True)
    for start, end in pairwise([*numpy.flatnonzero(starts).tolist(), len(words)]):
        # Where the unit before was joined to this one, the two begin at `first`.
        has_joined = not starts[start]
        first = first if has_joined else start
        has_next = end < len(words) and not is_fixed[end]
        opens_block = is_block[start] and not is_block[end]
        if (has_next or opens_block) and _is_marker(words, start, end):
            starts[end] = False
        elif _has_word(words, start, end) and (has_next or not _is_conjunction(words, start, end)):
            continue
        elif has_next and (is_fixed[first] or has_joined or _attaches_to_next(words, first, end)):
            starts[end] = False
        elif not is_fixed[first]:
            starts[first] = False
    return starts


def _past_marks(words: Words, start: int, is_fixed: Flags) -> int:
    """Move a start so that closing marks stay in the unit before, and opening ones come along."""
    while start < len(words) and not is_fixed[start] and _closes(words, start):
        start += 1
    while start < len(words) and not is_fixed[start] and _opens(words, start - 1):
        start -= 1
    return start


def _closes(words: Words, word: int) -> bool:
    """Tell whether the word is closing punctuation that touches the word before it."""
    text = words.texts[word]
    touches = not words.space_before[word]
    is_last = word + 1 == len(words) or words.space_before[word + 1]
    if text in ("»", "”"):  # these open only after a space and before a word
        return bool(touches or is_last)
    if text in ('"', "“", "«"):
        return bool(touches and is_last)
    is_mark = all(c in CLOSING_MARKS or unicodedata.category(c) == "Pe" for c in text)
    return is_mark and touches


def _opens(words: Words, word: int) -> bool:
    """Tell whether the word is opening punctuation that touches the word after it.

    Whether a quotation mark opens or closes depends on the language, so the spacing decides.
    """
    text = words.texts[word]
    is_mark = all(c in OPENING_MARKS or unicodedata.category(c) in ("Ps", "Pi") for c in text)
    return is_mark and not words.space_before[word + 1]


def _has_word(words: Words, start: int, end: int) -> bool:
    """Tell whether these words are more than punctuation, an elided word or a particle."""
    if end - start > LONGEST_CLITIC:
        return any(character.isalnum() for text in words.texts[start:end] for character in text)
    text = "".join(words.texts[start:end])
    letters = "".join(filter(str.isalnum, text))
    if not letters or ELIDED_WORD.fullmatch(text.rstrip("".join(CLOSING_MARKS))):
        return False
    if not (PARTICLE.fullmatch(letters) and text.startswith(letters)) or words.space_before[start]:
        return True
    before = words.texts[start - 1][-1]
    return not (before.isalnum() or unicodedata.category(before) in ("Pe", "Pf"))


def _is_marker(words: Words, start: int, end: int) -> bool:
    """Tell whether these words are a list marker at the start of a clause, as in "Do so: (a)"."""
    if end - start > LONGEST_CLITIC or words.space_before[start + 1 : end].any():
        return False
    text = "".join(words.texts[start:end]).lower()
    marker = MARKER.match(f"{text} A")  # a clause's number needs a capital after it
    before = words.texts[start - 1]
    is_listed = (before in CLOSING_MARKS or before in CONJUNCTIONS) and any(map(str.isalnum, text))
    return bool(marker and marker[0] == text and (words.paragraph_starts[start] or is_listed))


def _is_conjunction(words: Words, start: int, end: int) -> bool:
    """Tell whether these words are just the "or" that leads from one list item to the next."""
    return end - start <= LONGEST_CLITIC and "".join(words.texts[start:end]) in CONJUNCTIONS


def _attaches_to_next(words: Words, start: int, end: int) -> bool:
    """Tell whether a unit without a real word belongs to the next unit.

    It does if a space stands before it, unless it ends in a closing mark.
    """
    return bool(words.space_before[start]) and words.texts[end - 1][-1] not in CLOSING_MARKS
