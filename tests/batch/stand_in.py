"""A rule-based pipeline that loads at once, and can be told to fail, die or wait.

A worker process must find its components too, so they are installed as spaCy entry points of a
distribution that exists only in a temporary folder.
"""

import json
import os
import signal
import time
import warnings
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import spacy
import toy_layer  # a plugin's layer is declared wherever its components are
from spacy.language import Language

from spacy_rst.doc.words import Words
from spacy_rst.tree.node import Node, join

CONTROL_VARIABLE = "STAND_IN_CONTROL"  # a folder for the log and the signals


def control():
    return Path(os.environ[CONTROL_VARIABLE])


def log(event):
    with (control() / "log").open("a") as file:
        file.write(f"{os.getpid()} {event}\n")


def logged(event):
    """The process ids that logged this. A line that is still being written does not count."""
    path = control() / "log"
    *complete, _ = (path.read_text() if path.exists() else "").split("\n")
    lines = [line.split(" ", 1) for line in complete]
    return [int(pid) for pid, what in lines if what == event]


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


def obey(text):
    if "RAISE" in text:
        raise ZeroDivisionError("as told")
    if "SHORTAGE" in text and (control() / "interrupt").exists():
        raise MemoryError
    if "WARN" in text:
        warnings.warn("As told.", stacklevel=1)
    if "DIE" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "HOLD" in text and (control() / "hold").exists():
        log("held")
        wait_until(lambda: not (control() / "hold").exists())
    if "INTERRUPT" in text and (control() / "interrupt").exists():
        raise KeyboardInterrupt


def annotate(doc):
    """An EDU starts at "because", after a full stop, and with a paragraph."""
    obey(doc.text)
    log("parsed")
    words = Words.of(doc)
    if not len(words):
        return doc
    if not doc._.edus:
        starts = [
            index
            for index, text in enumerate(words.texts)
            if words.paragraph_starts[index] or text == "because" or words.texts[index - 1] == "."
        ]
        doc._.edus = [words.span(*extent) for extent in pairwise([*starts, len(words)])]
    *others, root = map(Node, doc._.edus)
    for node in reversed(others):
        nucleus = replace(node, role="nucleus", relation="span")
        root = join([nucleus, replace(root, role="satellite", relation="causal-cause")])
    doc._.rst_tree = root
    return doc


@Language.factory("stand_in")
def make_stand_in(nlp, name):
    log("loaded")
    return annotate


def install(folder):
    """Returns the model's folder. Other processes need `folder` on their PYTHONPATH."""
    (folder / "stand_in.py").write_text(Path(__file__).read_text())
    (folder / "toy_layer.py").write_text(Path(toy_layer.__file__).read_text())
    (info := folder / "stand_in-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: stand-in\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[spacy_factories]\nstand_in = stand_in:make_stand_in\n")
    nlp = spacy.blank("xx")
    nlp.add_pipe("stand_in")
    nlp.to_disk(folder / "model")
    return folder / "model"


def write_corpus(path, count, special=None):
    """JSONL with the ids 0 to count - 1. `special` maps ids to texts."""
    texts = {n: f"We left {n} because it rained." for n in range(count)} | (special or {})
    path.write_text("".join(json.dumps({"id": n, "text": texts[n]}) + "\n" for n in range(count)))
    return path


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
