"""A rule that cuts a sentence into EDUs at the edges of its clauses.

It reads Universal Dependencies (de Marneffe et al. 2021) and approximates GUM's segmentation. It
names no word of any language. `benchmarks/clause_rule.py` scores it against GUM's gold EDUs.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

FUNCTION_TAGS = {"ADP", "AUX", "CCONJ", "SCONJ", "PART", "PUNCT", "DET"}
# A word with one of these dependents heads a clause, whatever its part of speech.
CLAUSE_DEPENDENTS = {"nsubj", "csubj", "cop", "obj", "ccomp"}
SUBJECTS = {"nsubj", "csubj", "expl"}
MARKERS = {"mark", "case"}
OPENING_BRACKETS, CLOSING_BRACKETS = "([（", ")]）"
# In content words. A shorter clause that modifies a noun works as an adjective does.
SHORTEST_RELATIVE_CLAUSE, SHORTEST_PARTICIPLE_CLAUSE = 3, 4


@dataclass(eq=False)
class Word:
    """A syntactic word. Its `relation` has no subtype: `acl:relcl` is `acl`."""

    index: int
    form: str
    tag: str
    relation: str
    space_after: bool = True
    head: "Word | None" = None
    dependents: list["Word"] = field(default_factory=list)

    def has(self, relations: set[str]) -> bool:
        """Tell whether any dependent bears one of the relations."""
        return any(word.relation in relations for word in self.dependents)

    def subtree(self) -> list["Word"]:
        """Return the word and all that depend on it, in the order of the text."""
        words = [self]
        for word in words:
            words.extend(word.dependents)
        return sorted(words, key=lambda word: word.index)


def edu_starts(sentence: Sequence[Word]) -> list[int]:
    """Return the index of each word that starts an EDU. The first is always 0.

    Each word belongs to the nearest clause above it, and an EDU ends where that clause changes.
    Every EDU has a content word, unless the whole sentence has none.
    """
    clause_of: dict[Word, Word] = {}
    top_down = [word for word in sentence if word.head is None]
    for word in top_down:
        clause_of[word] = clause_of[word.head] if word.head and not _is_edu(word) else word
        top_down.extend(word.dependents)
    unpunctuated = [word for word in sentence if word.tag != "PUNCT"]
    stretches = [list(words) for _, words in groupby(unpunctuated, clause_of.get)]
    starts, after_content = [0], False
    for number, stretch in enumerate(stretches):
        has_content = bool(_content_words(stretch))
        # Function words that a clause has cut off stay on the side where their head is.
        leads = not has_content and _leads(stretch[-1])
        is_last = not any(map(_content_words, stretches[number:]))
        if after_content and (has_content or leads) and not is_last:
            first = stretch[0]
            if not _follows_fragment(sentence, first, clause_of):
                starts.append(_before_opening_marks(sentence, first.index))
        after_content = has_content or (after_content and not leads)
    return starts


def _follows_fragment(sentence: Sequence[Word], first: Word, clause_of: dict[Word, Word]) -> bool:
    """Tell whether the clause at `first` interrupts its main clause before the main predicate.

    That is the usual order in verb-final languages. The main clause's opening words are often the
    subject of both, so they join this clause's EDU, unless punctuation divides them from it.
    """
    before, clause = sentence[first.index - 1], clause_of[first]
    if before.tag == "PUNCT" or not clause.head or clause.head.index < clause.index:
        return False
    return clause_of[before].index > first.index


def _is_edu(word: Word) -> bool:
    """Tell whether the word's subtree is a clause or an aside, and so is not in its head's EDU."""
    assert word.head
    words = word.subtree()
    size, precedes = len(_content_words(words)), word.index < word.head.index
    if words[0].form in OPENING_BRACKETS and words[-1].form in CLOSING_BRACKETS:
        return True
    if word.relation in ("appos", "parataxis") and words[0].form in (":", "："):
        return True
    is_marked = word.has(MARKERS)
    if not _is_predicate(word):
        return word.relation == "parataxis" and size > 1
    match word.relation:
        case "advcl":
            return size > 2 or (size > 1 and precedes) or (is_marked and word.tag == "VERB")
        case "acl":
            is_relative = not precedes and (is_marked or word.has(SUBJECTS))
            return size >= (SHORTEST_RELATIVE_CLAUSE if is_relative else SHORTEST_PARTICIPLE_CLAUSE)
        case "ccomp":
            return size > 2 or word.has(SUBJECTS)
        case "parataxis":
            return size > 1
        case "obl":  # some treebanks count a clause with a nominal verb form as a noun phrase
            return is_marked and size > 1
        case "obj":
            return word.has({"mark"}) and word.has(SUBJECTS)
        case "nmod":
            return precedes and is_marked and size > 1 and _is_predicate(word.head)
        case "conj":
            return _is_coordinate_clause(word, size)
    return False


def _is_coordinate_clause(word: Word, size: int) -> bool:
    """Tell whether a conjunct of `size` content words is an EDU of its own.

    Verbs that share their object, or that are both one verb's complement, stay together.
    """
    assert word.head
    if word.has(SUBJECTS):
        return True
    between = [other for other in word.head.subtree() if word.head.index < other.index < word.index]
    is_adjacent = not _content_words(between)
    return size > 1 and not is_adjacent and word.head.relation not in ("xcomp", "csubj", "amod")


def _is_predicate(word: Word) -> bool:
    return word.tag in ("VERB", "AUX") or word.has(CLAUSE_DEPENDENTS)


def _content_words(words: Sequence[Word]) -> list[Word]:
    return [
        word
        for word in words
        if word.tag not in FUNCTION_TAGS
        and word.relation not in ("fixed", "mark", "cc")
        and any(map(str.isalnum, word.form))
    ]


def _leads(word: Word) -> bool:
    """Tell whether the word, or the fixed phrase that it belongs to, stands before its head."""
    while word.relation == "fixed" and word.head:
        word = word.head
    return word.head is None or word.head.index > word.index


def _before_opening_marks(sentence: Sequence[Word], start: int) -> int:
    """Move a start back over the opening brackets, quotation marks and dashes before it."""
    while start > 1 and sentence[start - 1].tag == "PUNCT":
        mark, before = sentence[start - 1], sentence[start - 2]
        kind = unicodedata.category(mark.form[0])
        clings = before.space_after and not mark.space_after and mark.form not in ",.;:"
        is_opening_quote = kind == "Pi" and not mark.space_after
        if not (kind in ("Ps", "Pd") or is_opening_quote or clings):
            break
        start -= 1
    return start
