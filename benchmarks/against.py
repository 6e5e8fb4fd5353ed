"""Time this checkout beside another, in turns, on one thread. The figures are CPU seconds.

python benchmarks/against.py corpus/gum/dev.spacy OTHER_CHECKOUT [--tasks start small]
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import THREAD_VARIABLES, long_text, read_documents

HERE = Path(__file__).resolve().parent.parent
FIRST_TREE = "import spacy_rst; nlp = spacy_rst.load({!r}); nlp('We left because it rained.')"
TIMED = (
    "; import json, time; texts = json.load(open({!r})); started = time.process_time()"
    "; list(nlp.pipe(texts)); print(time.process_time() - started)"
)
SMALL_FILE = "( Root (leaf 1) (text _!We left._!) )"
TASKS = {
    "start": ["-c", FIRST_TREE.format("en_rst_small")],
    "convert": ["-m", "spacy_rst", "convert", "small.dis", "small.rs3"],
    "small": ["-c", FIRST_TREE.format("en_rst_small") + TIMED.format("corpus.json")],
    "base": ["-c", FIRST_TREE.format("en_rst_base") + TIMED.format("corpus.json")],
    "long": ["-c", FIRST_TREE.format("en_rst_small") + TIMED.format("long.json")],
}


def cost(task: str, checkout: Path, folder: str) -> tuple[float, float]:
    """Seconds and peak MB. A task that prints no time is timed whole."""
    env = {**os.environ, **dict.fromkeys(THREAD_VARIABLES, "1"), "PYTHONPATH": str(checkout)}
    command = [sys.executable, *TASKS[task]]
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{task} failed in {checkout}.")
    return float(printed or usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--rounds", type=int, default=3, help="the best of each counts")
    args = parser.parse_args()
    documents = read_documents(args.corpus)
    with TemporaryDirectory() as folder:
        Path(folder, "small.dis").write_text(SMALL_FILE)
        Path(folder, "corpus.json").write_text(json.dumps([d["text"] for d in documents]))
        Path(folder, "long.json").write_text(json.dumps([long_text(documents, 100_000)]))
        for task in args.tasks:
            checkouts = [args.other.resolve(), HERE] * args.rounds
            costs = [cost(task, checkout, folder) for checkout in checkouts]
            (before, old_peak), (now, peak) = min(costs[::2]), min(costs[1::2])
            print(
                f"{task:8} {before:6.1f} s, {old_peak:5.0f} MB -> {now:6.1f} s, {peak:5.0f} MB: "
                f"{now / before:.2f} of the time, {before / now:.2f} times as fast",
                flush=True,
            )


if __name__ == "__main__":
    main()
