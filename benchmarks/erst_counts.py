"""Check `stats`' counts of signals and secondary edges against a plain count of XML elements.

Usage: python benchmarks/erst_counts.py FOLDER_OF_RS4_FILES
"""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from spacy_rst.doc.record import Json
from spacy_rst.evaluation.counts import count
from spacy_rst.evaluation.treebank import Treebank

Counts = Counter[tuple[str, ...]]


def in_xml(file: Path) -> Counts:
    """Count a file's signals by subtype and by relation, and its secondary edges by relation."""
    xml, counts = ElementTree.parse(file), Counts()
    relations = {element.get("id"): element.get("relname", "span") for element in xml.iter()}
    for signal in (element.attrib for element in xml.iter("signal")):
        counts["by_subtype", signal["type"], signal["subtype"]] += 1
        counts["by_relation", relations[signal["source"]], signal["type"]] += 1
    counts.update(("secondary_edges", edge.attrib["relname"]) for edge in xml.iter("secedge"))
    return counts


def in_report(report: Json) -> Counts:
    """Return the same counts from a report of `stats`, or from one of its documents."""
    counts = Counts()
    for table in ("by_subtype", "by_relation"):
        for group, row in report["signals"][table].items():
            counts.update({(table, group, name): number for name, number in row.items()})
    edges = report["secondary_edges"]["by_relation"]
    counts.update({("secondary_edges", name): number for name, number in edges.items()})
    return counts


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    report, expected = count(Treebank(folder), by_folder=False), Counts()
    for document in report["by_document"]:
        ours, theirs = in_report(document), in_xml(folder / f"{document['document']}.rs4")
        expected.update(theirs)
        if ours != theirs:
            print(document["document"], "only stats:", ours - theirs, "only XML:", theirs - ours)
    totals = (f"{report[layer]['total']} {layer}" for layer in ("signals", "secondary_edges"))
    print(f"{report['documents']} documents", *totals, sep=", ")
    print("Every count agrees." if in_report(report) == expected else "The counts differ.")
