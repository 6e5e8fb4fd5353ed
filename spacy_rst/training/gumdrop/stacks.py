"""Fitting the stacks of one pipeline for both of DISRPT's scenarios, "conll" and "tok".

The segmenter and the connective tagger train on two copies of each document. One has the corpus's
sentences and syntax. The other has predicted ones, from models that were not trained on that
document (jackknifing), so its errors are like those on new text.
"""

from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...doc.blocks import mark_paragraphs
from ...doc.words import Words
from ...formats.failures import report
from ...formats.output import write_whole
from ...ml.gumdrop.features import Features
from ...ml.gumdrop.folds import assign_folds
from ...ml.gumdrop.protocols import STACK, WordLabels
from ...pipeline.stacking import unlabelled, with_syntax
from ...pipeline.tagger import Tagger
from ...pipeline.udpipe import UDPipeParser, UDPipeTagger
from .corpus import DisrptCorpus
from .udpipe import train_udpipe


def stacked_taggers(nlp: Language) -> dict[str, Tagger]:
    """Return the pipeline's stacked taggers by name, in order."""
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, Tagger) and pipe.stack}


def check_corpus(nlp: Language, corpus: DisrptCorpus) -> None:
    """Raise now the RstError that the stacks would raise after UDPipe's minutes of training."""
    train = corpus.docs["train", "conll"]
    for tagger in stacked_taggers(nlp).values():
        tagger.stack.check_installed()
        assign_folds(*_labelled(tagger, train, train), tagger.stack.folds, tagger.stack.task.name)


def udpipe_models(docs: Sequence[Doc], folder: Path, *, reuse: bool) -> list[Path]:
    """Train three UDPipe models, and return their files in `folder`.

    The first learns from all the documents, the second from the odd ones and the third from the
    even ones.

    reuse: keep the files that are already there.
    """
    parts = {"all": docs, "odd": docs[1::2], "even": docs[::2]}
    paths = [folder / f"{name}.udpipe" for name in parts]
    for number, (path, part) in enumerate(zip(paths, parts.values(), strict=True), 1):
        if not (reuse and path.is_file()):
            report(f"training model {number} of {len(parts)}", kind="UDPipe")
            write_whole(path, train_udpipe(part))
    return paths


def fit_stacks(nlp: Language, corpus: DisrptCorpus, unseen_by: Sequence[Path]) -> None:
    """Fit the sentencer's stack, and then the other stacks on its cross-validated sentences.

    unseen_by: UDPipe models to tag and parse with. Training document `i` must be new to the model
        `unseen_by[i % len(unseen_by)]`, so that its errors are those of unseen text.
    """
    train, dev = (list(filter(len, corpus.docs[split, "conll"])) for split in ("train", "dev"))
    taggers = [UDPipeTagger(str(nlp.lang), path=path) for path in unseen_by]
    parsers = [UDPipeParser(str(nlp.lang), path=path) for path in unseen_by]
    sentencer, *others = stacked_taggers(nlp).values()
    tag, parse = nlp.get_pipe("udpipe_tagger"), nlp.get_pipe("udpipe_parser")

    paragraphs = "auto" if corpus.plain_has_paragraphs() else "none"
    plain = [taggers[i % len(taggers)](_plain(doc, paragraphs)) for i, doc in enumerate(train)]
    plain_dev = [tag(_plain(doc, paragraphs)) for doc in dev]
    docs, labels = _labelled(sentencer, plain, train)
    answers = sentencer.stack.fit(docs, labels, _labelled(sentencer, plain_dev, dev))
    for doc, guess in zip(docs, sentencer.stack.cross_predict(docs, labels, answers), strict=True):
        sentencer.task.annotate(doc.words, guess.argmax(1), overwrite=True)
    for words in map(Words.of, plain_dev):  # by the members alone: a head is not trained yet
        guess = sentencer.stack.opinions(Features(words), None)[STACK]
        sentencer.task.annotate(words, guess.argmax(1), overwrite=True)

    both = [parse(with_syntax(doc)) for doc in train]
    both += [parsers[i % len(parsers)](doc) for i, doc in enumerate(plain)]
    both_dev = [parse(with_syntax(doc)) for doc in dev] + [parse(doc) for doc in plain_dev]
    for tagger in others:
        held_out = _labelled(tagger, both_dev, dev + dev)
        tagger.stack.fit(*_labelled(tagger, both, train + train), held_out if held_out[0] else None)


def _plain(doc: Doc, paragraphs: str) -> Doc:
    """Return a copy with tokens alone, and with the paragraph breaks that the .tok files have.

    The members must not come to rely on breaks that only the parsed files mark.
    """
    copy = unlabelled(doc)
    mark_paragraphs(copy, paragraphs)
    return copy


def _labelled(
    tagger: Tagger, docs: Sequence[Doc], references: Sequence[Doc]
) -> tuple[list[Features], list[WordLabels]]:
    """Return the features and the gold labels of the documents whose reference has labels."""
    features, labels = [], []
    for words, reference in zip(map(Words.of, docs), references, strict=True):
        if len(words) and (gold := tagger.task.gold(words, reference)) is not None:
            features.append(Features(words))
            labels.append(gold)
    return features, labels
