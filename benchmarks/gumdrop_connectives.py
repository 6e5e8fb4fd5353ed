"""Train the connective stack on GUM with gold syntax, and test it on GUM and TED-MDB.

The transformer member is a bundled model's head, which learnt from the same training documents.

Usage: python benchmarks/gumdrop_connectives.py GUM_FOLDER TEDM_FOLDER [MODEL]
"""

import sys
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

import spacy_rst
from spacy_rst.doc.words import Words
from spacy_rst.evaluation.word_labels import f_score
from spacy_rst.ml.gumdrop.features import Features
from spacy_rst.ml.gumdrop.protocols import Floats, WordLabels
from spacy_rst.ml.gumdrop.stack import HEAD, STACK, Stack
from spacy_rst.ml.gumdrop.tasks import CONNECTIVES
from spacy_rst.pipeline.stacking import unlabelled, with_syntax
from spacy_rst.pipeline.tasks import Connectives
from spacy_rst.training.corpora import gum
from spacy_rst.training.gumdrop.scores import format_scores

Split = tuple[list[Features], list[WordLabels]]


def labelled(docs: list[Doc], references: list[Doc]) -> Split:
    """Return each Doc's features, and the connective labels that its reference gives its words."""
    words = [Words.of(with_syntax(doc)) for doc in docs]
    labels = [row for row in map(Connectives().gold, words, references) if row is not None]
    if len(labels) < len(docs):
        sys.exit("Every document must be annotated with connectives.")
    return list(map(Features, words)), labels


def gum_split(folder: Path, split: str, nlp: Language) -> Split:
    """Read the features and labels of one of GUM's splits."""
    names = [name for name in gum.split_names(folder, split) if gum.MASKED_GENRE not in name]
    docs = [spacy_rst.read(folder / "dep" / f"{name}.conllu", nlp=nlp)[0] for name in names]
    return labelled(docs, [gum.read_document(folder, name, nlp) for name in names])


def predict_with_head(nlp: Language, docs: list[Features]) -> list[Floats]:
    """Return the connective head's probabilities for each Doc, of shape (words, labels)."""
    encode = nlp.get_pipe("transformer")
    tagger: Any = nlp.get_pipe("connective_tagger")
    words = (Words.of(encode(unlabelled(doc.doc))) for doc in docs)
    return [tagger.model.predict([each])[0][:, :3].softmax(1).numpy() for each in words]


def scores(stack: Stack, split: Split, head_outputs: list[Floats]) -> dict[str, float]:
    """Return the F1 of each member, of the stack, of the head, and of "both" stack and head."""
    docs, gold = split
    opinions = [
        {**stack.opinions(doc), HEAD: head, "both": stack.opinions(doc, head)[STACK]}
        for doc, head in zip(docs, head_outputs, strict=True)
    ]
    return {name: f_score(gold, [o[name].argmax(1) for o in opinions]) for name in opinions[0]}


def main(gum_folder: str, tedm_folder: str, model: str = "en_rst_small") -> None:
    """Fit the stack on GUM train and the head's weight on GUM dev, and print the scores."""
    nlp = spacy.blank("en")
    config = spacy.util.load_config(Path(__file__).parent.parent / "configs" / "gumdrop.cfg")
    members = spacy.registry.resolve(config["components"]["connective_tagger"]["members"])
    stack = Stack(CONNECTIVES, members)
    stack.fit(*gum_split(Path(gum_folder), "train", nlp))

    splits = {f"GUM {split}": gum_split(Path(gum_folder), split, nlp) for split in ("dev", "test")}
    talks = [
        d for f in sorted(Path(tedm_folder).glob("*.conllu")) for d in spacy_rst.read(f, nlp=nlp)
    ]
    splits["TED-MDB"] = labelled(talks, talks)
    bundled = spacy_rst.load(model)
    head_outputs = {name: predict_with_head(bundled, docs) for name, (docs, _) in splits.items()}
    stack.fit_head(*splits["GUM dev"], head_outputs["GUM dev"])
    figures = {name: scores(stack, splits[name], head_outputs[name]) for name in splits}
    print(format_scores({name: {"connectives": figures[name]} for name in splits}))


if __name__ == "__main__":
    main(*sys.argv[1:])
