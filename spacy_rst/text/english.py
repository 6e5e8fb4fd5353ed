"""Noticing that an English model has been given text that is plainly not English.

A sample of the text is cut into passages, each a sentence or a line. A passage is English or
foreign by its function words and its letters. Names, numbers, lists and code are neither.
"""

import re
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Literal

import spacy.lang
from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH_WORDS

from ..errors import RstError
from .languages import IDEOGRAPHIC, MULTILINGUAL, SYLLABIC

# An unmarked passage is a sentence with no sign of English, and too few of any other language.
Kind = Literal["english", "foreign", "unmarked", "other"]

WINDOWS, WINDOW_CHARACTERS = 24, 500  # the sample of a long text
SENTENCE_RUN, LINE_RUN = 3, 6  # words in a row, which prose has and a list of names has not
MIN_WORDS = 4  # in a sentence of plain Latin letters
LONGEST_PARTICLE = 3  # letters, as in "de la", "van der" and "et al."
MIN_FOREIGN_WORDS = 3  # different foreign words in a text
MIN_UNMARKED = 30  # words; English prose does not go this long without its function words
FOREIGN_SHARE = 0.2  # of a passage's words, which must show another language
PROSE_SHARE = 0.25  # of a text, below which it is code or a table with some remarks
# Most English text is told by these alone, which is quick and needs no other language's words.
COMMONEST = {"the", "and", "that", "with", "this", "it", "you", "are", "from", "have", "because"}
COMMONEST_SHARE = 0.08

FENCED_CODE = re.compile(r"^[ \t]*(```|~~~)[^`\n]*\n(?:.*\n)*?[ \t]*\1", re.MULTILINE)
QUOTATION = re.compile(
    r'(?<!\w)"[^"\s][^"]*(?<!\s)"(?!\w)|„[^“”„]*[“”]|«[^«»]*»|「[^「」]*」|^ *>.*'
    r"|“(?:[^“”„]++|“[^“”„]*+”|„[^“”„]*+[“”])*+”"  # it may hold further quotations
    r"|(?<!\w)['‘](?:[^'‘’]++|\b['’]\b)*+['’]",  # single marks, with apostrophes between them
    re.MULTILINE,
)
PASSAGE = re.compile(r"\S.*?(?:[.!?:](?=\s)|[。！？।؟۔]|$)", re.MULTILINE)
COMMENT_OR_HEADING = re.compile(r"#|//|/\*")
SENTENCE_END = re.compile(r"[.…!?。！？।؟۔]\W*$")
# Where a script has no spaces, about this many characters make a word.
UNSPACED_WORD = re.compile(rf"((?:(?=\w)[{IDEOGRAPHIC}]){{1,2}}|[{SYLLABIC}]{{1,5}})")
PUNCTUATION = "\"'()[]*,.:;!?-‐–—‘’“”„«»¿¡،؛؟۔।、。「」『』《》"
NOT_IN_A_WORD = re.compile(r"[\d\x00-&(-,./:-@\[-`{-~]")  # ASCII but for letters, ' and -
FOREIGN_LETTER = re.compile(r"[^\W\d_a-z]")  # in a word of lower case


def require_english(text: str) -> None:
    """Raise an RstError, which names the options to use, if the text is plainly not English."""
    if is_plainly_foreign(text):
        raise RstError(
            "the text is not English. Name its language with --lang, such as --lang de, "
            "or use --lang en to run the English model anyway."
        )


def warn_unless_english(tokens: list[str]) -> None:
    """Warn if the tokens are plainly not English.

    The message is always the same, so Python shows it once.
    """
    if is_plainly_foreign(" ".join(tokens)):
        warnings.warn(
            f"An English model was given text that is not English. Use {MULTILINGUAL}: "
            f'spacy_rst.load("{MULTILINGUAL}", lang=...), or --lang on the command line.',
            stacklevel=1,
        )


def is_plainly_foreign(text: str) -> bool:
    """Tell whether over two thirds of the text's prose is in a language other than English.

    The answer is no where there is too little prose to tell, and where the foreign words are
    quoted in English surroundings. Fenced code does not count.
    """
    text = FENCED_CODE.sub("", text)
    words = _split(_sample(text).lower())
    if sum(word in COMMONEST for word in words) >= COMMONEST_SHARE * len(words):
        return False
    sizes, foreign_words = _count_by_kind(text)
    foreign = sizes["foreign"] + sizes["unmarked"]
    is_evident = len(foreign_words) >= MIN_FOREIGN_WORDS or sizes["unmarked"] >= MIN_UNMARKED
    if not is_evident or foreign <= 2 * sizes["english"] or foreign < PROSE_SHARE * sizes.total():
        return False
    around = QUOTATION.sub("\n", text)
    unquoted, _ = _count_by_kind(around)
    frame = [word for run in _runs(_split(_sample(around).lower())) for word in run]
    if frame and unquoted.total() == unquoted["other"]:  # as in 'Kennedy said: "..."'
        english_signs, foreign_signs = _evidence(frame)
        return len(foreign_signs) > len(english_signs)
    return unquoted["english"] <= unquoted["foreign"] + unquoted["unmarked"]


def _count_by_kind(text: str) -> tuple[Counter[Kind], set[str]]:
    """Count the words in each kind of passage, and gather those that show a foreign language."""
    sizes: Counter[Kind] = Counter()
    foreign_words: set[str] = set()
    for passage in PASSAGE.findall(_sample(text)):
        pieces = _split(passage)
        kind, evidence = _classify(passage, pieces)
        sizes[kind] += sum(bool(piece.strip(PUNCTUATION)) for piece in pieces)
        foreign_words |= evidence
    return sizes, foreign_words


def _sample(text: str) -> str:
    if len(text) <= WINDOWS * WINDOW_CHARACTERS:
        return text
    starts = (window * len(text) // WINDOWS for window in range(WINDOWS))
    return "\n".join(text[start : start + WINDOW_CHARACTERS] for start in starts)


def _split(text: str) -> list[str]:
    """Split the text into words with their punctuation, and spell out ligatures."""
    return UNSPACED_WORD.sub(r" \1 ", unicodedata.normalize("NFKC", text)).split()


def _classify(passage: str, pieces: list[str]) -> tuple[Kind, set[str]]:
    """Return the passage's kind and, if it is foreign, the words that show it."""
    is_sentence = bool(SENTENCE_END.search(passage[-10:]))
    if is_sentence and passage.isupper():
        pieces = [piece.lower() for piece in pieces]
    runs = list(_runs(pieces))
    cased = [word for run in runs for word in run]
    # A capital marks a name, which says nothing of the language, unless it opens the passage.
    words = [word.lower() for at, word in enumerate(cased) if not (at and word[0].isupper())]
    if len(words) < 2 or COMMENT_OR_HEADING.match(passage):
        return "other", set()
    english, foreign = _evidence(words)
    has_content = FOREIGN_LETTER.search("".join(words[1:])) or (
        len(words) >= MIN_WORDS and max(map(len, words[1:])) > LONGEST_PARTICLE
    )
    is_prose = has_content and max(map(len, runs)) >= (SENTENCE_RUN if is_sentence else LINE_RUN)
    if len(foreign) > 2 * len(english) and len(set(foreign)) >= FOREIGN_SHARE * len(set(words)):
        if is_prose and len(set(foreign)) >= 2:
            return "foreign", set(foreign)
    elif any(word not in _function_words() for word in english) or len(english) > len(foreign) + 1:
        return "english", set()
    is_unmarked = is_prose and is_sentence and len(words) >= len(pieces) / 2
    return "unmarked" if is_unmarked and len(english) <= len(foreign) else "other", set()


def _runs(pieces: list[str]) -> Iterator[list[str]]:
    """Yield the stretches of words that no punctuation, number or piece of code interrupts."""
    run: list[str] = []
    for piece in pieces:
        word = piece.strip(PUNCTUATION)
        is_word = word[:1].isalpha() and not NOT_IN_A_WORD.search(word)
        if is_word or UNSPACED_WORD.match(word):
            run.append(word)
        if run and not piece.endswith(run[-1]):
            yield run
            run = []
    yield run


def _evidence(words: list[str]) -> tuple[list[str], list[str]]:
    """Return the words that suggest English, and those that suggest its likeliest rival."""
    languages_of = _function_words()
    votes = Counter(
        lang for word in words if word not in ENGLISH_WORDS for lang in languages_of.get(word, ())
    )
    rival = max(votes, key=votes.__getitem__, default=None)
    english, foreign = [], []
    for word in words:
        is_in_rival = rival in languages_of.get(word, ())
        stem = re.split("['’]", word)[0]
        if stem in ENGLISH_WORDS:
            english += [word] * (not is_in_rival)
        elif (is_in_rival or FOREIGN_LETTER.search(stem)) and (
            len(word) > 1 or UNSPACED_WORD.match(word)
        ):
            foreign.append(word)
    return english, foreign


@cache
def _function_words() -> dict[str, list[str]]:
    """Map each of spaCy's stop words in plain Latin letters to its languages, English aside.

    The lists are loaded by their paths, because importing their packages would take seconds.
    """
    languages_of = defaultdict(list)
    for path in sorted(Path(spacy.lang.__file__).parent.glob("*/stop_words.py")):
        if (lang := path.parent.name) != "en":
            module = ModuleType(lang)
            SourceFileLoader(lang, str(path)).exec_module(module)
            for word in filter(str.isascii, module.STOP_WORDS):
                languages_of[word].append(lang)
    return languages_of
