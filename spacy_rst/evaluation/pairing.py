"""Find each gold document's counterpart: in other files, or by running a model."""

import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from spacy.language import Language
from spacy.tokens import Doc

import spacy_rst

from ..doc.annotations import CONNECTIVES, EDUS, TREE
from ..doc.blocks import BLOCKS, PARAGRAPHS
from ..errors import RstError
from ..formats.exports import is_export, name_key, possible_names
from ..formats.failures import report
from ..formats.table import has_format
from ..formats.treebanks.segments import tokenized
from ..formats.treebanks.spacing import bare
from .alignment import Alignment, align
from .treebank import Document, Treebank


def is_model(name: str) -> bool:
    """Return whether an argument names a model rather than annotated files.

    It does if it is a pipeline's folder, or a bare name that is no path and has no known extension.
    """
    if (path := Path(name)).exists():
        return (path / "config.cfg").is_file()
    return name == path.name and not has_format(path)


class FilePredictions:
    """Counterparts from a second treebank. Each is paired with one gold document at most.

    any_name: whether a file's only document matches the gold file's, whatever their names.
    typos: whether the two texts may differ a little.
    """

    def __init__(self, treebank: Treebank, *, any_name: bool, typos: bool) -> None:
        self.treebank = treebank
        self._any_name = any_name
        self._typos = typos
        self._documents = list(treebank)
        self._taken: dict[Document, str] = {}
        self._by_key = defaultdict(list)
        for document in self._documents:
            for key in _keys(document):
                self._by_key[key].append(document)

    def align_with(self, gold: Document) -> Alignment:
        """Align a gold document with the document of the same name or id.

        Raises RstError if there is none or several, if it is already paired, if it is an
        uncorrected draft, or if its text differs.
        """
        counterpart = self._find_by_name(gold)
        _check_corrected(counterpart)
        # Align before marking it as taken: if the texts differ, it may belong to a gold document
        # of the same name in another subfolder.
        alignment = align(gold.doc, counterpart.doc, typos=self._typos)
        if counterpart in self._taken:
            raise RstError(f"it repeats the name of {self._taken[counterpart]}. Remove one.")
        self._taken[counterpart] = gold.place
        for layer in missing_layers(counterpart.doc, gold.doc):
            report(f"{counterpart.place} has no {layer}.", kind="Warning")
        return alignment

    def unused(self) -> list[Document]:
        """Return the documents that have not been paired."""
        return [document for document in self._documents if document not in self._taken]

    def _find_by_name(self, gold: Document) -> Document:
        matches = next((self._by_key[key] for key in _keys(gold) if key in self._by_key), [])
        if not matches and self._any_name and len(self._documents) == 1 and gold.fills_file:
            matches = self._documents
        if not matches:
            raise RstError(
                f"{self.treebank.root} has no prediction or annotation with its name or id."
            )
        if len(matches) > 1 and any(is_export(document.file) for document in (gold, *matches)):
            text = bare(gold.doc.text)  # which part of an export's name is the project is unknown
            matches = [other for other in matches if bare(other.doc.text) == text] or matches
        if len(matches) > 1:
            raise RstError(f"both {matches[0].place} and {matches[1].place} match it. Remove one.")
        return matches[0]


@dataclass
class ModelPredictions:
    """Counterparts from a model, which sees the gold's text and layout and no annotation.

    gold_edus: whether the model is given the gold EDUs too.
    """

    nlp: Language
    gold_edus: bool

    def align_with(self, gold: Document) -> Alignment:
        """Align a gold document with the model's analysis of its text."""
        return self.align_with_doc(gold.doc)

    def align_with_doc(self, gold: Doc) -> Alignment:
        """Run the model on a gold Doc's text, and align the two Docs.

        Raises RstError if the model replaces the EDUs that it was given, or finds none to score.
        """
        edges = list(EDUS.get(gold) or ()) if self.gold_edus else []
        doc = tokenized(gold.text, self.nlp, edges)
        EDUS.set(doc, edges or None)
        PARAGRAPHS.copy(gold, doc)
        BLOCKS.copy(gold, doc)
        doc = self.nlp(doc)
        if edges and list(EDUS.get(doc) or ()) != edges:
            raise RstError("the model replaced the gold EDUs. Turn off its `overwrite` setting.")
        if EDUS.get(gold) and not EDUS.get(doc):
            raise RstError("the model found no EDUs. It needs an edu_segmenter or an rst_parser.")
        for layer in missing_layers(doc, gold):
            warnings.warn(f"The model builds no {layer}.", stacklevel=1)
        return align(gold, doc)


class Pairs:
    """Iterates over each gold document's name and its alignment, in which the gold is side `a`.

    A document that cannot be paired is reported and left out, and the rest go on.

    other: a file, a folder or a model, which is loaded with the gold's language.
    gold_edus: whether the model is given the gold EDUs.
    inventory, precise: the model's settings, as for `spacy_rst.load`.
    typos: whether the texts of two files may differ a little.
    Raises RstError if a model's setting is given without a model, or if nothing could be paired.
    """

    def __init__(
        self,
        gold: Treebank,
        other: str,
        *,
        gold_edus: bool = False,
        inventory: str | None = None,
        precise: bool = False,
        typos: bool = False,
    ) -> None:
        self.gold = gold
        self.treebanks = [gold]
        self._source: FilePredictions | ModelPredictions
        for_model = {"--gold-edus": gold_edus, "--inventory": inventory, "--precise": precise}
        if is_model(other):
            settings = {"lang": gold.lang, "inventory": inventory, "precise": precise}
            given = {name: value for name, value in settings.items() if value}
            self._source = ModelPredictions(spacy_rst.load(other, **given), gold_edus)
        elif option := next(filter(for_model.get, for_model), None):
            raise RstError(f"{option} needs a model, and {other} is none.")
        else:
            self.treebanks.append(Treebank(Path(other), gold.encoding, gold.lang))
            any_name = all(treebank.root.is_file() for treebank in self.treebanks)
            self._source = FilePredictions(self.treebanks[1], any_name=any_name, typos=typos)

    def __iter__(self) -> Iterator[tuple[str, Alignment]]:
        paired = False
        for document in self.gold:
            try:
                _check_corrected(document)
                check_annotated(document.doc)
                alignment = self._source.align_with(document)
            except RstError as problem:
                self.gold.leave_out(document.name, f"{document.place}: {problem}")
                continue
            paired = True
            yield document.name, alignment
        if unused := self.unused():
            report(f"Not scored: {len(unused)}, such as {unused[0].place}.", kind="Warning")
        if not paired:
            raise RstError("No document could be scored.")

    def unused(self) -> list[Document]:
        """Return the documents of the other side that were paired with none."""
        return self._source.unused() if isinstance(self._source, FilePredictions) else []

    def left_out(self) -> list[tuple[str, str]]:
        """Return the name and cause of everything, on either side, that was not paired."""
        unused = [(other.name, "Only the second side has it.") for other in self.unused()]
        broken = [item for treebank in self.treebanks for item in treebank.left_out]
        return broken + [item for item in unused if item[0] not in dict(broken)]

    def exit_if_any_failed(self) -> None:
        """Exit with status 1 if a file or document on either side was reported as a failure."""
        for treebank in self.treebanks:
            treebank.failures.exit_if_any()


def _keys(document: Document) -> list[tuple[str, str]]:
    """Return the keys that a document is paired by, the most specific first.

    They are normalised, because macOS may decompose the letters of a file's name. The name of
    rstWeb's export may start with that of a project, so each of its endings is a key.
    """
    keys = [("id", document.identifier)]
    if document.fills_file:
        folder, name = PurePosixPath(document.name).parent, document.identifier
        names = possible_names(name) if is_export(document.file) else [name_key(name)]
        keys = [
            ("file", document.name),
            ("document", f"{folder}/{name}"),
            *keys,
            ("untagged", document.untagged),
            *(("imported", f"{folder}/{name}") for name in names),
            *(("imported", name) for name in names),
        ]
    return [(kind, unicodedata.normalize("NFC", name)) for kind, name in keys]


def _check_corrected(document: Document) -> None:
    """Raise RstError for a draft, whose tree is a model's and would pass for an annotator's."""
    if document.is_draft:
        raise RstError(
            f"{document.file} has no export from rstWeb, as the drafts beside it have, so it "
            "counts as uncorrected. If it is finished, move it to a folder without drafts."
        )


def check_annotated(gold: Doc) -> None:
    """Raise RstError if a gold Doc has text, and nothing to score against."""
    if gold.text.strip() and not EDUS.get(gold) and CONNECTIVES.get(gold) is None:
        raise RstError("the gold document has no EDUs or connectives to score against.")


def missing_layers(predicted: Doc, gold: Doc) -> Iterator[str]:
    """Yield the end of a warning for each layer that only the gold has."""
    if TREE.get(gold) and not TREE.get(predicted):
        yield "tree, so it misses every node"
    if CONNECTIVES.get(gold) and CONNECTIVES.get(predicted) is None:
        yield "connectives, so it misses them all"
