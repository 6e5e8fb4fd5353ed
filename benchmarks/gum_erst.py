"""Check that GUM's signals, secondary edges and CoNLL-U survive, also by GUM's own converter.

Usage: pip install rst2dep; python benchmarks/gum_erst.py GUM_FOLDER
"""

import sys
import warnings
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from rst2dep.rst2dep import make_rsd
from rst2dep.rst2rels import make_rels
from spacy.tokens import Doc

import spacy_rst
from spacy_rst.formats.treebanks.annotated import Tokens
from spacy_rst.training.corpora.gum import MASKED_GENRE, split_names

COMPARED = (1, 2, 11, 12, 13)  # the columns of .rels for units, direction, type and relation


def annotations(doc: Doc, tokens: Tokens) -> Counter[object]:
    """Count a Doc's signals and secondary edges, in a form that does not depend on spacing.

    Nodes and tokens are given by their numbers.
    """
    nodes = {(n.span.start, n.span.end): i for i, n in enumerate(doc._.rst_tree.walk())}

    def of(owner: spacy_rst.Node | spacy_rst.SecondaryEdge) -> object:
        if isinstance(owner, spacy_rst.Node):
            return nodes[owner.span.start, owner.span.end]
        return of(owner.source), of(owner.target), owner.relation

    return Counter(map(of, doc._.secondary_edges)) + Counter(
        (of(s.node or s.edge), s.type, s.subtype, s.status, *tokens.numbers(s.tokens))
        for s in doc._.signals
    )


def copied(doc: Doc, path: Path) -> str:
    """Write a Doc to a file, and return the file's text."""
    spacy_rst.write(doc, path)
    return path.read_text("utf-8")


def check(folder: Path, name: str, scratch: Path, *, is_dev: bool) -> dict[str, int]:
    """Return the result of each check on one document, as a count or as true or false.

    scratch: a folder for the copies.
    is_dev: whether to compare the rows of .rels files too.
    """
    rs4, conllu = folder / "rst" / "rstweb" / f"{name}.rs4", folder / "dep" / f"{name}.conllu"
    rsd, lines = folder / "rst" / "dependencies" / f"{name}.rsd", conllu.read_text("utf-8")
    doc, from_rsd, parsed = (spacy_rst.read(path)[0] for path in (rs4, rsd, conllu))
    spacy_rst.write(doc, scratch / "copy.json")
    spacy_rst.write(spacy_rst.read(scratch / "copy.json"), scratch / "copy.rs4")
    [copy] = spacy_rst.read(scratch / "copy.rs4")
    expected, again, dependencies = (
        annotations(each, Tokens.between_spaces(each)) for each in (doc, copy, from_rsd)
    )
    words = [token for token in parsed if not token.is_space]
    rows = Tokens(parsed, [word.idx for word in words], [word.idx + len(word) for word in words])
    results = {
        "signals in the copy": len(copy._.signals),
        "secondary edges in the copy": len(copy._.secondary_edges),
        "copy has the same": again == expected,
        "rst2dep sees the same": make_rsd(str(rs4)) == make_rsd(str(scratch / "copy.rs4")),
        ".rsd has the same": dependencies == expected,
        "Discourse= has the same": annotations(parsed, rows) == expected,
        ".conllu keeps its lines": copied(parsed, scratch / "copy.conllu").strip() == lines.strip(),
    }
    if is_dev:
        chains = make_rsd(str(rs4), algorithm="chain")
        theirs = make_rels(chains, lines, name, outmode="standoff_reltype")
        ours = copied(parsed, scratch / "copy.rels").splitlines()
        a, b = ({tuple(r.split("\t")[i] for i in COMPARED) for r in t[1:]} for t in (theirs, ours))
        results |= {"dev .rels, theirs": len(a), "dev .rels, ours": len(b), "in both": len(a & b)}
    return results


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Dropped")
    gum, totals = Path(sys.argv[1]), Counter[str]()
    dev = [name for name in split_names(gum, "dev") if MASKED_GENRE not in name]
    with TemporaryDirectory() as temporary:
        for file in sorted(gum.glob("rst/rstweb/*.rs4")):
            results = check(gum, file.stem, Path(temporary), is_dev=file.stem in dev)
            totals.update({"documents": 1, **results})
            for failed in (title for title, result in results.items() if result is False):
                print(f"{file.stem}: not true that {failed}", flush=True)
    for title, total in totals.items():
        print(f"{title}: {total:d}")
