"""Time writing, reading and scoring a tree that is as deep as it is long, in CPU seconds."""

import gc
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy_rst
from spacy_rst.evaluation.parseval import TreeScores

SIZES = (500, 5_000, 50_000)


def seconds(work: Callable[[], object]) -> float:
    """Return the least CPU time of three runs, with the garbage collector on."""
    return min(timeit.repeat(work, gc.enable, time.process_time, repeat=3, number=1))


def measure(size: int, folder: Path) -> dict[str, float]:
    """Return the time of each operation on a chain of `size` EDUs, whose files go in `folder`."""
    rows = (f"{n + 1}\tunit {n}\t0\t_\t_\t_\t{n}\telaboration_r\t_\t_\n" for n in range(size))
    (chain := folder / "chain.rsd").write_text("".join(rows))
    [doc] = spacy_rst.read(chain)
    times = {}
    for format in ("rs3", "dis", "rsd", "json"):
        path = folder / f"copy.{format}"
        times[f"write {format}"] = seconds(partial(spacy_rst.write, doc, path))
        times[f"read {format}"] = seconds(partial(spacy_rst.read, path))
    times["score"] = seconds(partial(TreeScores().add, doc._.rst_tree, doc._.rst_tree))
    return times


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        columns = [measure(size, Path(name)) for size in SIZES]
    print("EDUs".ljust(12), *(f"{size:8}" for size in SIZES))
    for step in columns[0]:
        print(step.ljust(12), *(f"{column[step]:8.3f}" for column in columns))
