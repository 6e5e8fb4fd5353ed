"""Relations in plain words, for `spacy.explain` and for the page."""

import json
from functools import cache
from importlib.resources import files

from spacy.glossary import GLOSSARY

from .node import SPAN

NUCLEARITIES = {
    "NS": "The nucleus, or main part, comes before the satellite.",
    "SN": "The satellite comes before the nucleus, or main part.",
    "NN": "Both parts are nuclei.",
}


@cache
def glosses() -> dict[str, dict[str, str]]:
    """Return the texts for each relation that has them, by its name in lower case.

    "does" says what the satellite does for its nucleus, and "gloss" defines the relation. If a
    note on the relation would tell a reader something, "marks" names what its connective marks.
    """
    rows = json.loads(files(__package__).joinpath("glosses.json").read_text("utf-8"))
    return {name: row for row in rows for name in row.pop("names")}


@cache
def sense_glosses() -> dict[str, str]:
    """Return what a connective does, in plain words, for the senses of the PDTB at each level."""
    return dict(json.loads(files(__package__).joinpath("senses.json").read_text("utf-8")))


def extend_spacy_glossary() -> None:
    """Let `spacy.explain` define each relation, and each label such as "NS:causal-cause".

    An entry that is there already stays, such as that of the dependency label "list".
    """
    GLOSSARY.setdefault(SPAN, "The main part, or nucleus. Its satellite carries the relation.")
    GLOSSARY.setdefault("nucleus", "The main part of a relation, which could stand alone.")
    GLOSSARY.setdefault("satellite", "The part of a relation that supports its nucleus.")
    for name, words in glosses().items():
        GLOSSARY.setdefault(name, words["gloss"])
        for nuclearity, order in NUCLEARITIES.items():
            GLOSSARY.setdefault(f"{nuclearity}:{name}", f"{words['gloss']} {order}")
