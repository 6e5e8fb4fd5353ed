"""Score the rule over clauses against GUM's gold EDUs, given GUM's gold syntax.

python benchmarks/clause_rule.py assets/gum dev
"""

import sys
from pathlib import Path

from spacy_rst.evaluation.parseval import Tally
from spacy_rst.formats.source import Source
from spacy_rst.formats.treebanks.disrpt.rows import read_documents
from spacy_rst.training.corpora.clauses import edu_starts
from spacy_rst.training.corpora.gum import MASKED_GENRE, split_names
from spacy_rst.training.corpora.ud import syntax_of


def main(folder: Path, split: str) -> None:
    """Print the precision, recall and F1 of the rule's EDU starts on one split."""
    tally = Tally()
    for name in split_names(folder, split):
        if MASKED_GENRE in name:
            continue
        source = Source(folder / "dep" / f"{name}.conllu")
        for rows in read_documents(source)[0].sentences():
            gold = {index for index, row in enumerate(rows) if row.misc_value("Discourse")}
            tally.add(set(edu_starts(syntax_of(rows, source))), gold)
    print(f"EDU starts: P {tally.precision:.1%}, R {tally.recall:.1%}, F1 {tally.f1:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
