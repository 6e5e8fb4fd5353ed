"""Check the readers against GUM, which ships each tree in four forms.

Usage: python benchmarks/gum_formats.py GUM_FOLDER
"""

import sys
from collections import Counter
from pathlib import Path

import spacy_rst
from spacy_rst import Node


def shape(root: Node) -> list[tuple[object, ...]]:
    """Return a tree's labels and branching, without its text."""
    return [(node.role, node.relation, len(node.children)) for node in root.walk()]


def check(rs4: Path) -> dict[str, bool]:
    """Return for each check whether a document's other forms agree with its .rs4 file."""
    forms = {"lisp_nary": "dis", "lisp_binary": "dis", "dependencies": "rsd"}
    paths = [rs4.parent.parent / folder / f"{rs4.stem}.{end}" for folder, end in forms.items()]
    doc, nary, binary, rsd = (spacy_rst.read(path)[0] for path in (rs4, *paths))
    cells = [line.split("\t") for line in paths[2].read_text("utf-8").split("\n") if line]
    rows = [
        (row.head, row.order, row.relation + "_" * bool(row.head) + kind)
        for row in spacy_rst.dependencies(doc)
        for kind in ["m" if row.multinuclear else "r" if row.head else ""]
    ]
    tree = doc._.rst_tree
    return {
        "n-ary .dis": shape(tree) == shape(nary._.rst_tree),
        "binary .dis": shape(tree.binarize()) == shape(binary._.rst_tree),
        "tree from .rsd": shape(tree) == shape(rsd._.rst_tree),
        "dependencies": rows == [(int(row[6]), int(row[2]), row[7]) for row in cells],
        "text": doc.text == nary.text == binary.text == rsd.text,
    }


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1], "rst", "rstweb").glob("*.rs4"))
    agreed: Counter[str] = Counter()
    for file in files:
        for name, same in check(file).items():
            agreed[name] += same
            if not same:
                print(f"{file.stem}: {name} differs")
    for name, count in agreed.items():
        print(f"{name}: {count} of {len(files)}")
