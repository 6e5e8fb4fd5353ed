"""Measure how converting a PDF grows with its length, beside the time of parsing its text.

    python benchmarks/pdf.py [--pages 30 300] [--model en_rst_small]

The PDFs have two columns, headings, a footnote, a running header and page numbers. Each is
converted in a fresh process. The times are CPU seconds on one thread, and the memory is the rise of
the peak above that of a process that has converted one page.
"""

import argparse
import os
import random
import resource
import sys
import textwrap
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import THREAD_VARIABLES

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from pdf_writer import line, lines, pdf

NOUNS = ["harbour", "budget", "garden", "market", "bridge", "school", "engine", "river", "winter"]
LINKS = ["because", "although", "after", "while", "and so"]


def page(number: int) -> str:
    """Return a page's content, which has about 700 words."""
    pick = random.Random(number).choice
    parts = [line("Annual report", 760), line(f"Section {number}", 720, 50, 14)]
    for left in (50, 310):
        for top in range(690, 150, -144):
            text = " ".join(
                f"The {pick(NOUNS)} changed {pick(LINKS)} the {pick(NOUNS)} was late."
                for _ in range(10)
            )
            rows = textwrap.wrap(text, 52)
            rows[-1] += "^{1}" * (left == 50 and top == 690)
            parts.append(lines(rows, top, left))
    return "".join([*parts, line("^{1}So they say.", 90, 310, 8), line(str(number), 40, 300)])


def converted(path: Path, first: Path) -> tuple[str, float, float]:
    """Return a PDF's text, and the seconds and megabytes that it took after the PDF `first`."""
    from spacy_rst.formats.documents.kinds import read_document
    from spacy_rst.formats.source import Source

    read_document(Source(first), ".pdf")
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    text = read_document(Source(path), ".pdf")["text"]
    rise = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return text, time.process_time() - started, rise / (1e6 if sys.platform == "darwin" else 1e3)


def main(lengths: list[int], model: str) -> None:
    """Print a row for each length."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        paths = [Path(folder, f"{length}.pdf") for length in (1, *lengths)]
        for path in paths:
            path.write_bytes(pdf(*map(page, range(1, int(path.stem) + 1))))
        results = [pool.submit(converted, path, paths[0]).result() for path in paths[1:]]

    import spacy_rst  # only now, since a child's peak would start at this process's size

    nlp = spacy_rst.load(model)
    nlp.max_length = max(len(text) for text, _, _ in results)
    nlp("We left because it rained.")
    print("pages    words  convert s  convert MB  parse s")
    for length, (text, seconds, megabytes) in zip(lengths, results, strict=True):
        started = time.process_time()
        nlp(text)
        parsing, words = time.process_time() - started, len(text.split())
        print(f"{length:5} {words:8} {seconds:10.2f} {megabytes:11.1f} {parsing:8.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[30, 300])
    parser.add_argument("--model", default="en_rst_small")
    arguments = parser.parse_args()
    main(arguments.pages, arguments.model)
