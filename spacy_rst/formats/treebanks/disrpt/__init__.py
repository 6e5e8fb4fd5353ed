"""CoNLL-U, and the DISRPT shared tasks' `.tok`, `.conll`, `.conllu` and `.rels` files."""

from .reading import read
from .task import read_words, relabelled
from .writing import also_kept, serialize

__all__ = ["also_kept", "read", "read_words", "relabelled", "serialize"]
