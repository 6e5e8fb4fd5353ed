"""Our summaries beside the first sentences, against the five that GUM has for each document.

Usage: python benchmarks/summaries.py score GUM_FOLDER CORPUS_FOLDER MODEL...
       python benchmarks/summaries.py fit GUM_FOLDER CORPUS_FOLDER MODEL

`score` reads dev and test. `fit` reads train alone, and prints the weights for salience.py.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import spacy
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc, DocBin, Span

import spacy_rst
from spacy_rst.doc.annotations import get_meta
from spacy_rst.extracts.salience import Cues, sentences_of, word_cues

BUDGET = 60  # tokens
SUMMARY = re.compile(r"^# meta::summary\d* = (?:\(\S+\) )?(.*)", re.M)


def parsed(gum: str, corpus: str, model: str, *splits: str) -> Iterator[tuple[Doc, list[str]]]:
    nlp = spacy_rst.load(model)
    for split in splits:
        for gold in DocBin().from_disk(Path(corpus, f"{split}.spacy")).get_docs(nlp.vocab):
            conllu = Path(gum, "dep", f"{get_meta(gold)['id']}.conllu").read_text("utf-8")
            yield nlp(gold.text), SUMMARY.findall(conllu)


def ngrams(text: str, n: int) -> Counter:
    words = re.findall(r"\w+", text.lower())
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def rouge(spans: list[Span], references: list[str], n: int) -> float:
    """F1, as the mean over the references."""
    ours = ngrams(" ".join(span.text for span in spans), n)
    others = [ngrams(reference, n) for reference in references]
    return mean(200 * (ours & other).total() / (ours.total() + other.total()) for other in others)


def first_sentences(doc: Doc) -> list[Span]:
    """Like `summarize`, it skips a sentence that does not fit."""
    taken: list[Span] = []
    for sentence in sentences_of(doc._.rst_tree):
        if sum(map(len, taken)) + len(sentence.span) <= BUDGET:
            taken.append(sentence.span)
    return taken


METHODS = {
    "the first tokens": lambda doc: [doc[:BUDGET]],
    "the first sentences": first_sentences,
    "summarize": lambda doc: spacy_rst.summarize(doc, BUDGET),
    "summarize, clauses": lambda doc: spacy_rst.summarize(doc, BUDGET, clauses=True),
}


def score(gum: str, corpus: str, *models: str) -> None:
    for model in models:
        documents = list(parsed(gum, corpus, model, "dev", "test"))
        for name, method in METHODS.items():
            pairs = [(method(doc), references) for doc, references in documents]
            figures = (f"ROUGE-{n} {mean(rouge(*pair, n) for pair in pairs):.1f}" for n in (1, 2))
            print(model, name, *figures, sep="\t")


def fit(gum: str, corpus: str, model: str) -> None:
    rows, labels, tokenize = [], [], spacy.blank("en")
    for doc, references in parsed(gum, corpus, model, "train"):
        cues = word_cues(sentences_of(doc._.rst_tree))
        for reference in references:
            used = {token.text for token in tokenize(reference.lower())}
            rows += cues.values()
            labels += [word in used for word in cues]
    weights = LogisticRegression(fit_intercept=False).fit(rows, labels).coef_[0]
    print(Cues(*weights.round(2).tolist()))


if __name__ == "__main__":
    {"score": score, "fit": fit}[sys.argv[1]](*sys.argv[2:])
