"""Measure what a bundled model would gain from the members that need no syntax, and their time.

The members train on GUM with two folds. Dev is split in halves, and each half is scored with the
head's weight from the other.

Usage: python benchmarks/stack_gain.py CORPUS_FOLDER [MODEL]
"""

import sys
from pathlib import Path
from time import process_time
from typing import Any

import spacy
from spacy.tokens import Doc, DocBin

import spacy_rst
from spacy_rst.doc.words import Words
from spacy_rst.evaluation.word_labels import f_score
from spacy_rst.ml.gumdrop.features import Features
from spacy_rst.ml.gumdrop.protocols import Floats, WordLabels
from spacy_rst.ml.gumdrop.stack import STACK, Stack
from spacy_rst.ml.gumdrop.tasks import STACK_TASKS
from spacy_rst.pipeline.stacking import unlabelled
from spacy_rst.pipeline.tasks import TASKS

MEMBERS: dict[str, dict[str, dict[str, Any]]] = {
    "ensemble_sentencer": {"Logistic": {}, "MLP": {"windows": [5], "epochs": 2}},
    "edu_segmenter": {"Counter": {}, "BiLSTM": {"epochs": 4}},
    "connective_tagger": {"Frequency": {}, "BiLSTM": {"epochs": 4, "best_paths": 5}},
}


def labelled(factory: str, docs: list[Doc], gold: list[Doc]) -> tuple[list, list]:
    """Return each Doc's features and its gold labels, for one component's task."""
    given = [] if factory == "ensemble_sentencer" else ["SENT_START"]
    words = [Words.of(unlabelled(doc, given)) for doc in docs]
    return list(map(Features, words)), list(map(TASKS[factory].gold, words, gold))


def written(factory: str, doc: Features, probabilities: Floats) -> WordLabels:
    """Return the labels after the component's rules, such as that a paragraph starts a sentence."""
    copy = doc.doc.copy()
    TASKS[factory].annotate(Words.of(copy), probabilities.argmax(1), overwrite=True)
    labels = TASKS[factory].gold(doc.words, copy)
    assert labels is not None  # the copy has just been annotated
    return labels


def main(folder: str, model: str = "en_rst_small") -> None:
    """Print each component's F1 with its head alone and with a stack, and the stack's time."""
    nlp = spacy_rst.load(model)
    train, dev = (
        list(DocBin().from_disk(Path(folder, f"{split}.spacy")).get_docs(nlp.vocab))
        for split in ("train", "dev")
    )
    start = process_time()
    parsed = [nlp(doc.text, disable=["doc_cleaner"]) for doc in dev]
    print(f"the whole pipeline: {process_time() - start:.1f} s")
    for factory, settings in MEMBERS.items():
        members = {
            name: spacy.registry.misc.get(f"spacy_rst.{name}Member.v1")(**options)
            for name, options in settings.items()
        }
        stack = Stack(STACK_TASKS[factory], members, metalearners=["xgboost"], folds=2)
        stack.fit(*labelled(factory, train, train))
        docs, gold = labelled(factory, parsed, dev)
        tagger: Any = nlp.get_pipe(factory)
        logits = tagger.model.predict([Words.of(doc) for doc in parsed])
        heads = [rows[:, : tagger.task.label_count].softmax(1).numpy() for rows in logits]
        start = process_time()
        for doc in docs:
            stack.opinions(doc)
        seconds = process_time() - start
        stacked = list(heads)
        for half in (0, 1):
            stack.fit_head(docs[half::2], gold[half::2], heads[half::2])
            for index in range(1 - half, len(docs), 2):
                stacked[index] = stack.opinions(docs[index], heads[index])[STACK]
        alone, together = (
            f_score(gold, [written(factory, *pair) for pair in zip(docs, answers, strict=True)])
            for answers in (heads, stacked)
        )
        print(f"{factory}: head {alone:.1%}, stack {together:.1%}, {seconds:.1f} s more")


if __name__ == "__main__":
    main(*sys.argv[1:])
