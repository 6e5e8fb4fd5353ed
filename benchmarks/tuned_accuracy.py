"""Score models from raw text as they are, and untuned: in torch, with a wide overlap.

Usage: python benchmarks/tuned_accuracy.py corpus/gum/dev.spacy MODEL...
"""

import sys
from pathlib import Path

import spacy

from spacy_rst.pipeline.loading import locate
from spacy_rst.training.corpus import read_examples

ENCODER = "components.transformer.model"


def main(corpus: str, *models: str) -> None:
    for model in models:
        config = spacy.util.load_config(locate(model) / "config.cfg")
        window = config["components"]["transformer"]["model"]["window"]
        untuned = {f"{ENCODER}.int8": False, f"{ENCODER}.overlap": window // 4}
        for label, overrides in (("tuned  ", {}), ("untuned", untuned)):
            nlp = spacy.load(locate(model), config=overrides)
            examples = read_examples(
                nlp, path=Path(corpus), shuffle=False, hide_paragraphs=0, gold_edus=False
            )
            scores = nlp.evaluate(examples)
            names = [name for name, on in nlp.config["training"]["score_weights"].items() if on]
            figures = "  ".join(f"{name} {100 * scores[name]:.2f}" for name in names)
            print(model, label, figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
