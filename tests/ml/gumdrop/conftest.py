"""A toy language whose EDUs, connectives and syntax follow simple rules."""

import random

import pytest
import spacy

import spacy_rst
from spacy_rst.ml.gumdrop.members import bilstm, mlp
from spacy_rst.training.gumdrop import udpipe

NOUNS = ["cats", "dogs", "birds", "mice", "owls", "bees"]
VERBS = ["sleep", "sing", "run", "wait", "eat"]
MARKS = [["because"], ["even", "though"], ["when"]]


def sentence_rows(rng):
    """Form, tag, head, relation and labels."""
    rows = [
        (rng.choice(NOUNS).title(), "NOUN", 2, "nsubj", "Seg=B-seg|Conn=O"),
        (rng.choice(VERBS), "VERB", 0, "root", "Seg=O|Conn=O"),
    ]
    if rng.random() < 0.6:
        mark = rng.choice(MARKS)
        verb = len(mark) + 4
        labels = ["Seg=B-seg|Conn=B-conn", "Seg=O|Conn=I-conn"]
        rows += [(word, "SCONJ", verb, "mark", labels[i]) for i, word in enumerate(mark)]
        rows += [(rng.choice(NOUNS), "NOUN", verb, "nsubj", "Seg=O|Conn=O")]
        rows += [(rng.choice(VERBS), "VERB", 2, "advcl", "Seg=O|Conn=O")]
    return [*rows, (".", "PUNCT", 2, "punct", "Seg=O|Conn=O")]


def write_split(folder, split, documents):
    rng = random.Random(split)
    parsed, plain = [], []
    for document in range(documents):
        sentences = [sentence_rows(rng) for _ in range(12)]
        for lines in (parsed, plain):
            lines.append(f"# newdoc id = {split}{document}")
        for rows in sentences:
            for i, (form, tag, head, dep, labels) in enumerate(rows, 1):
                parsed.append(f"{i}\t{form}\t_\t{tag}\t_\t_\t{head}\t{dep}\t_\t{labels}")
            parsed.append("")
        for i, row in enumerate((row for rows in sentences for row in rows), 1):
            plain.append("\t".join([str(i), row[0], *"_" * 7, row[-1]]))
        plain.append("")
    for suffix, lines in (("conllu", parsed), ("tok", plain)):
        (folder / f"eng.rst.toy_{split}.{suffix}").write_text("\n".join(lines) + "\n")


@pytest.fixture(scope="package", autouse=True)
def short_training():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bilstm, "MIN_STEPS", 60)
        patch.setattr(mlp, "MIN_STEPS", 20)
        patch.setattr(udpipe, "TOKENIZER", udpipe.TOKENIZER.replace("epochs=3", "epochs=1"))
        yield


@pytest.fixture(scope="package")
def release(tmp_path_factory):
    root = tmp_path_factory.mktemp("disrpt")
    folder = root / "data" / "eng.rst.toy"
    folder.mkdir(parents=True)
    for split, documents in (("train", 10), ("dev", 3), ("test", 3)):
        write_split(folder, split, documents)
    return root


@pytest.fixture(scope="package")
def toy(release):
    """Reads a split afresh."""
    blank = spacy.blank("xx")
    folder = release / "data" / "eng.rst.toy"
    return lambda split, nlp=blank: spacy_rst.read(folder / f"eng.rst.toy_{split}.conllu", nlp=nlp)


@pytest.fixture(scope="package")
def udpipe_path(toy, short_training, tmp_path_factory):
    path = tmp_path_factory.mktemp("udpipe") / "toy.udpipe"
    path.write_bytes(udpipe.train_udpipe(toy("train")))
    return str(path)
