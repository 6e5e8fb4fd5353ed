"""Tokenising the text of a file, quickly and without loading a pipeline."""

import re
from functools import cache
from itertools import pairwise

from spacy.lang.en import English
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import create_vocab

from .languages import rule_tokenizer

LONGEST_RUN = 1_000
OVERLONG_RUN = re.compile(rf"(?<!\S)\S{{{LONGEST_RUN + 1},}}")


def tokenize(text: str, nlp: Language) -> Doc:
    """Tokenise a text with the pipeline's tokenizer, in time linear in its length.

    spaCy takes quadratic time over a run of characters without whitespace, such as "!!!!". A run
    longer than LONGEST_RUN is therefore passed to it in slices.
    """
    runs = (range(*run.span(), LONGEST_RUN) for run in OVERLONG_RUN.finditer(text))
    if not (cuts := [cut for run in runs for cut in run[1:]]):
        return nlp.tokenizer(text)
    slices = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    tokens = [token for piece in slices for token in nlp.tokenizer(piece)]
    return Doc(nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


class _EnglishTokens(English):
    """The vocabulary of `spacy.blank("en")` and a tokenizer of its rules, and nothing else.

    `Language.__init__` imports every installed plugin, and so transformers, which takes seconds.
    """

    def __init__(self) -> None:
        self.vocab = create_vocab(self.lang, self.Defaults)
        self.tokenizer = rule_tokenizer(self.vocab, English, unspaced=False)


@cache
def plain_english() -> Language:
    """Return a shared English tokenizer and vocabulary, which load faster than `spacy.blank`.

    Only the `vocab` and `tokenizer` of the result can be used.
    """
    return _EnglishTokens()
