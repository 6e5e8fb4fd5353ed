"""A toy treebank and a toy encoder, for tests that train."""

import re
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_rst.doc.annotations import set_flat_tree
from spacy_rst.ml.parser.transitions import Action, Transition, tree_of
from spacy_rst.training.runs import merged_config

ROOT = Path(__file__).parent.parent
ENGLISH = spacy.blank("en")

# "|" starts an EDU and "*" marks a connective. Then the derivation: "." shifts.
TREEBANK = [
    (
        "We left early |*because it rained. |The road was wet |*and the bus was late.",
        ". . NS:causal-cause . . NN:joint-list NS:elaboration-additional",
    ),
    (
        "*If the shop is open, |we buy bread.\n\n|Ann said |that it was late. |We left.",
        ". . SN:contingency-condition . . SN:attribution-positive . NN:joint-other NN:joint-list",
    ),
    (
        "The bus was late, |*so we walked. |*Although it rained, |the walk was good.",
        ". . NS:causal-result . . SN:adversative-concession NS:elaboration-additional",
    ),
]
TEXTS = [re.sub(r"[|*]", "", marked) for marked, _ in TREEBANK]


def gold_docs():
    return [gold_doc(marked, derivation) for marked, derivation in TREEBANK]


def examples(nlp):
    return [Example(nlp.make_doc(doc.text), doc) for doc in gold_docs()]


def outline(doc):
    return [(node.role, node.relation, node.span.text) for node in doc._.rst_tree.walk()]


def write_gold(folder, docs=None):
    folder.mkdir(parents=True, exist_ok=True)
    for split in ("train", "dev"):
        DocBin(docs=docs or gold_docs()).to_disk(folder / f"{split}.spacy")
    return folder


def write_encoder(folder, seed=0):
    """A two-layer BERT with random weights, as a Hugging Face folder."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted(set(re.findall(r"\w+|\S", " ".join(TEXTS).lower())))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "¶", *words]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "initializer_range": 0.1}
    layers = {"num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 516}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes, **layers)).save_pretrained(folder)
    return folder


def config(encoder, gold, *overlays, **overrides):
    """The shipped small config, shrunk. In `overrides`, two underscores stand for a dot."""
    settings = {
        "paths.train": str(gold / "train.spacy"),
        "paths.dev": str(gold / "dev.spacy"),
        "components.transformer.model.name": str(encoder),
        "components.transformer.model.revision": None,
        "components.transformer.model.learn_rate_factor": 0.5,
        "components.rst_parser.model.width": 32,
        "components.rst_parser.model.dropout": 0.05,
        "corpora.train.hide_paragraphs": 0.0,
        "training.optimizer.learn_rate.initial_rate": 0.005,
        "training.optimizer.learn_rate.warmup_steps": 2,
        "training.max_steps": 80,
        **{key.replace("__", "."): value for key, value in overrides.items()},
    }
    return merged_config([ROOT / "configs" / name for name in ("small.cfg", *overlays)], settings)


def gold_doc(marked, derivation):
    doc = ENGLISH(re.sub(r"[|*]", "", marked))
    marks = [(m[0], m.start() - i) for i, m in enumerate(re.finditer(r"[|*]", marked))]
    token_at = {token.idx: token.i for token in doc}
    starts = [0, *(token_at[at] for mark, at in marks if mark == "|")]
    for token in doc[1:]:
        token.is_sent_start = token.i in starts and doc[: token.i].text.strip().endswith(".")
    doc._.edus = [doc[a:b] for a, b in zip(starts, [*starts[1:], len(doc)], strict=True)]
    doc._.connectives = [doc[token_at[at] : token_at[at] + 1] for m, at in marks if m == "*"]
    steps = [
        Transition(Action.SHIFT) if step == "." else Transition(Action[step[:2]], step[3:])
        for step in derivation.split()
    ]
    set_flat_tree(doc, tree_of(steps))
    return doc
