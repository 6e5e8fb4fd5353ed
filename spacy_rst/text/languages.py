"""Language codes, and a tokenizer for any language that needs no further package."""

import pkgutil
from functools import cache

import spacy.lang
from spacy import util
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ..errors import RstError

ANY_LANGUAGE = "xx"
MULTILINGUAL = "xx_rst_base"
# Scripts that put no spaces between words: Han and kana with their punctuation; then Thai, Lao,
# Tibetan, Burmese and Khmer, whose letters keep their marks.
IDEOGRAPHIC = (
    "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff0f\uff1a-\uff20\U00020000-\U0003134f"
)
SYLLABIC = "\u0e00-\u109f\u1780-\u17ff"
UNSPACED = (f"[{IDEOGRAPHIC}]", rf"[เ-ไ]?[{SYLLABIC}](?:[ะาำ]|(?!\w)[{SYLLABIC}])*")
# The mark between two sentences that lack a space, as in "today?We". The capitalised word after it
# tells it from the like in code and addresses: "a?B:c", "page?Id=1" and "Sheet1!A1".
CAPITAL = "A-ZÀ-ÖØ-ÞĄĆČĐĘĞİŁŃŐŘŚŞŠŰŹŻŽΑ-ΩЀ-Я"
GLUED_STOP = (
    rf"(?<=[^\W_]{{2}})[?!]+(?=[{CAPITAL}][^\W\d_{CAPITAL}]*+(?:\Z|[-'’,?!][^\W\d_]|\.[{CAPITAL}]))"
)


def check_language(lang: str) -> str:
    """Return spaCy's own code for a language. Raises RstError if spaCy cannot load it."""
    try:
        return str(util.get_lang_class(lang).lang)
    except ImportError as error:
        modules = pkgutil.iter_modules(spacy.lang.__path__)
        known = [module.name for module in modules if module.ispkg]
        if lang in known:
            raise RstError(f"spaCy cannot load the language {lang!r}: {error}") from None
        raise RstError(
            f"Unknown language {lang!r}. Choose from: {', '.join(known)}. "
            f"{ANY_LANGUAGE} serves for any language."
        ) from None


def rule_tokenizer(vocab: Vocab, language: type[Language], unspaced: bool = True) -> Tokenizer:
    """Return a tokenizer made of the language's rules, even if spaCy's own needs a package.

    It also parts sentences that have no space between them, as in "today?We".

    unspaced: make a token of each character, with its marks, in a script without spaces.
    """
    rules = language.Defaults
    infixes = [*(UNSPACED if unspaced else ()), GLUED_STOP, *(rules.infixes or ())]
    return Tokenizer(
        vocab,
        rules=rules.tokenizer_exceptions,
        prefix_search=util.compile_prefix_regex(rules.prefixes or ()).search,
        suffix_search=util.compile_suffix_regex(rules.suffixes or ()).search,
        infix_finditer=util.compile_infix_regex(infixes).finditer,
        token_match=rules.token_match,
        url_match=rules.url_match,
    )


@cache
def blank(lang: str) -> Language:
    """Return a shared pipeline for the language, with `rule_tokenizer` and no components."""
    language = util.get_lang_class(check_language(lang))
    return language(create_tokenizer=lambda nlp: rule_tokenizer(nlp.vocab, language))
