"""Time this checkout beside another, in turns, on one thread, and compare their peak memory.

    python benchmarks/against.py OTHER_CHECKOUT [--tasks start german] [--corpus FILE]

The times are CPU seconds. A task that is timed whole, from start to exit, also gets its time on the
clock. Download the encoders first. The tasks `german` and `start_base` find the encoder's disk
cache filled, from the second round on; `german_first` always finds it empty.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from speed import THREAD_VARIABLES, long_text, read_documents

HERE = Path(__file__).resolve().parent.parent
FIRST_TREE = "import spacy_rst; nlp = spacy_rst.load({!r}); nlp('We left because it rained.')"
TIMED = (
    "; import json, time; texts = json.load(open({!r})); started = time.process_time()"
    "; list(nlp.pipe(texts)); print(time.process_time() - started)"
)
SMALL_FILE = "( Root (leaf 1) (text _!We left._!) )"
GERMAN = ["-m", "spacy_rst", "parse", "-", "--lang", "de"]
GERMAN_SENTENCE = b"Wir gingen nach Hause, weil es regnete."  # the standard input of every task
CORPUS_TASKS = {"small", "base", "long"}
TASKS = {
    "start": ["-c", FIRST_TREE.format("en_rst_small")],
    "start_base": ["-c", FIRST_TREE.format("en_rst_base")],
    "german": GERMAN,
    "german_first": GERMAN,
    "convert": ["-m", "spacy_rst", "convert", "small.dis", "small.rs3"],
    "small": ["-c", FIRST_TREE.format("en_rst_small") + TIMED.format("corpus.json")],
    "base": ["-c", FIRST_TREE.format("en_rst_base") + TIMED.format("corpus.json")],
    "long": ["-c", FIRST_TREE.format("en_rst_small") + TIMED.format("long.json")],
}


class Cost(NamedTuple):
    """What one run of a task took."""

    seconds: float  # of CPU time
    clock_seconds: float
    megabytes: float  # resident, at the peak


def cost(task: str, checkout: Path, folder: str) -> Cost:
    """Run a task once. A task that prints no time of its own is timed whole."""
    env = {**os.environ, **dict.fromkeys(THREAD_VARIABLES, "1"), "PYTHONPATH": str(checkout)}
    command = [sys.executable, *TASKS[task]]
    with TemporaryDirectory() as empty_cache, Path(folder, "input.txt").open("rb") as text:
        if task == "german_first":
            env["HF_ASSETS_CACHE"] = empty_cache
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, env=env, stdin=text, stdout=subprocess.PIPE
        ) as process:
            assert process.stdout
            printed = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        clock_seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{task} failed in {checkout}.")
    seconds = float(printed) if task in CORPUS_TASKS else usage.ru_utime + usage.ru_stime
    return Cost(seconds, clock_seconds, usage.ru_maxrss / 1e3)


def comparison(task: str, before: Cost, now: Cost) -> str:
    """Describe the other checkout's cost, this one's, and their ratios, on one line."""
    line = (
        f"{task:12} {before.seconds:5.1f} s, {before.megabytes:5.0f} MB -> "
        f"{now.seconds:5.1f} s, {now.megabytes:5.0f} MB: {now.seconds / before.seconds:.2f} of "
        f"the time, {now.megabytes / before.megabytes:.2f} of the memory"
    )
    if task in CORPUS_TASKS:
        return line
    return f"{line}; on the clock {before.clock_seconds:.1f} s -> {now.clock_seconds:.1f} s"


def main() -> None:
    """Run each task in both checkouts in turn, and compare their best rounds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--corpus", type=Path, default=HERE / "corpus" / "gum" / "dev.spacy")
    parser.add_argument("--rounds", type=int, default=3, help="the best of each counts")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        Path(folder, "small.dis").write_text(SMALL_FILE)
        Path(folder, "input.txt").write_bytes(GERMAN_SENTENCE)
        if CORPUS_TASKS.intersection(args.tasks):
            documents = read_documents(args.corpus)
            Path(folder, "corpus.json").write_text(json.dumps([d["text"] for d in documents]))
            Path(folder, "long.json").write_text(json.dumps([long_text(documents, 100_000)]))
        for task in args.tasks:
            checkouts = [args.other.resolve(), HERE] * args.rounds
            costs = [cost(task, checkout, folder) for checkout in checkouts]
            print(comparison(task, min(costs[::2]), min(costs[1::2])), flush=True)


if __name__ == "__main__":
    main()
