"""Score models from raw text with the int8 encoder, and with the same weights in torch.

Usage: python benchmarks/int8_accuracy.py corpus/gum/dev.spacy MODEL...
"""

import sys
from pathlib import Path

import spacy

from spacy_rst.pipeline.loading import locate
from spacy_rst.training.corpus import read_examples


def main(corpus: str, *models: str) -> None:
    for model in models:
        for int8 in (True, False):
            nlp = spacy.load(locate(model), config={"components.transformer.model.int8": int8})
            examples = read_examples(
                nlp, path=Path(corpus), shuffle=False, hide_paragraphs=0, gold_edus=False
            )
            scores = nlp.evaluate(examples)
            names = [name for name, on in nlp.config["training"]["score_weights"].items() if on]
            figures = "  ".join(f"{name} {100 * scores[name]:.2f}" for name in names)
            print(model, "int8 " if int8 else "torch", figures, f"{scores['speed']:,.0f} tokens/s")


if __name__ == "__main__":
    main(*sys.argv[1:])
