"""Score the multilingual model's EDUs or connectives on DISRPT `.tok` files, given their tokens.

Usage: python benchmarks/unseen_languages.py INVENTORY spa.rst.rststb_test.tok ...
"""

import sys
from pathlib import Path

from spacy.training import Example

import spacy_rst
from spacy_rst.pipeline.stacking import unlabelled

if __name__ == "__main__":
    nlp = spacy_rst.load("xx_rst_base", inventory=sys.argv[1])
    nlp.disable_pipe("rst_parser")
    for path in map(Path, sys.argv[2:]):
        scores = nlp.evaluate([Example(unlabelled(d), d) for d in spacy_rst.read(path, nlp=nlp)])
        keys = [key for key in scores if key.startswith(("edu", "conn")) and scores[key]]
        print(path.name, *(f"{key} {100 * scores[key]:.1f}" for key in keys))
