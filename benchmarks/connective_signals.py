"""Count how many of GUM's discourse markers we attach to the relation that GUM does, on gold trees.

Usage: python benchmarks/connective_signals.py GUM_FOLDER [SPLIT]
"""

import sys
from pathlib import Path

from spacy.util import filter_spans

import spacy_rst
from spacy_rst.doc.erst import DM, connective_signals
from spacy_rst.training.corpora.gum import MASKED_GENRE, split_names

if __name__ == "__main__":
    folder, split = Path(sys.argv[1]), (sys.argv[2:] or ["dev"])[0]
    right = total = 0
    for name in split_names(folder, split):
        if MASKED_GENRE in name:
            continue
        [doc] = spacy_rst.read(folder / "rst" / "rstweb" / f"{name}.rs4")
        markers = [signal for signal in doc._.signals if signal.type == DM and signal.tokens]
        doc._.connectives = filter_spans([span for signal in markers for span in signal.tokens])
        node_at = {signal.tokens[0].start: signal.node for signal in connective_signals(doc)}
        # A marker in several parts is right only if all of them are.
        right += sum(
            all(s.start in node_at and node_at[s.start] == signal.node for s in signal.tokens)
            for signal in markers
        )
        total += len(markers)
    print(f"{right} of {total} markers ({right / total:.1%})")
