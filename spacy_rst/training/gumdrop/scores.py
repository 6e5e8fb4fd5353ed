"""Running a stacked pipeline on a split in both scenarios, and scoring each of its members."""

from collections import defaultdict

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from wasabi import table

from ...doc.words import Words
from ...evaluation.word_labels import f_score
from ...ml.gumdrop.folds import is_masked
from ...ml.gumdrop.protocols import STACK
from ...pipeline.stacking import unlabelled, with_syntax
from ...pipeline.tagger import Tagged, Tagger
from .corpus import DisrptCorpus

Scores = dict[str, dict[str, float]]  # by component and scenario, then by member

INPUTS = {"conll": with_syntax, "tok": unlabelled}


def annotate(
    nlp: Language, corpus: DisrptCorpus, split: str, *, weigh_heads: bool = False
) -> tuple[dict[str, list[Doc]], Scores]:
    """Run the pipeline on a split in both scenarios, one component at a time.

    weigh_heads: first fit each transformer head's weight in its stack, on this split.
    Returns the annotated Docs by scenario, and the F1 of each stack and of each of its members.
    """
    docs = {
        kind: [given(doc) for doc in corpus.docs[split, kind]] for kind, given in INPUTS.items()
    }
    scores: Scores = {}
    for name, pipe in nlp.pipeline:
        if not (isinstance(pipe, Tagger) and pipe.stack):
            docs = {kind: list(map(pipe, part)) for kind, part in docs.items()}
            continue
        examples = {}
        for kind, part in docs.items():
            references = corpus.docs[split, "conll" if name == "ensemble_sentencer" else kind]
            pairs = zip(part, references, strict=True)
            examples[kind] = [Example(doc, gold) for doc, gold in pairs if pipe.will_annotate(doc)]
        if weigh_heads and pipe.has_network:
            pipe.weigh_head(example for part in examples.values() for example in part)
        for kind, todo in examples.items():
            if figures := _annotate_and_score(pipe, todo):
                scores[f"{name} .{kind}"] = figures
    return docs, scores


def format_scores(by_split: dict[str, Scores]) -> str:
    """Return a table with a row for each member of each component, and a column for each split."""
    rows = [
        (
            task,
            member,
            *(_percent(scores.get(task, {}).get(member)) for scores in by_split.values()),
        )
        for task, members in next(iter(by_split.values())).items()
        for member in members
    ]
    header = ("component", "member", *(f"{split} F1" for split in by_split))
    return table(rows, header=header, divider=True, aligns=("l", "l", *"r" * len(by_split)))


def _percent(score: float | None) -> str:
    return "-" if score is None else f"{100 * score:.1f}"


def _annotate_and_score(tagger: Tagger, examples: list[Example]) -> dict[str, float]:
    """Write the stack's labels to the predicted Docs, and return the F1 of each member."""
    truths, guesses = [], defaultdict(list)
    for example in examples:
        words = Words.of(example.predicted)
        labels = {name: rows.argmax(1) for name, rows in tagger.opinions(words.doc).items()}
        tagger.set_annotations([words.doc], [Tagged(words, labels[STACK])])
        gold = tagger.gold(example)
        if len(words) and gold is not None and not is_masked(words.texts):
            truths.append(gold)
            # The stack is scored on what it wrote. A first word starts a unit for every member too.
            labels[STACK] = tagger.task.gold(words, words.doc)
            for name, guess in labels.items():
                guess[0] |= tagger.task.label_count == 2
                guesses[name].append(guess)
    return {name: f_score(truths, guessed) for name, guessed in guesses.items()}
