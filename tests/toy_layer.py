"""A layer that the package does not know. Importing this file is all that declares it."""

from spacy_rst.doc.annotations import EDUS
from spacy_rst.doc.record import Layer

MOODS: Layer[set[str]] = Layer(
    "moods", title="moods", formats=("json",), stands_on=(EDUS,), pack=sorted, unpack=set
)
