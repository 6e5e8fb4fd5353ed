"""Components that run UDPipe (Straka and Straková 2017) on the Doc's own tokens.

`UDPipeTagger` runs before there are sentences, to inform the sentencer. `UDPipeParser` then tags
and parses the sentences that were found. Both load their model through spacy-udpipe.
"""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy_udpipe import UDPipeModel
from spacy_udpipe.utils import get_path
from ufal.udpipe import Model, ProcessingError, Sentence

from ..doc.internal_layers import UDPIPE_PARSED, UDPIPE_STARTS, UDPIPE_TAGGED
from ..doc.words import Words
from ..errors import RstError

MODEL_FILE = "model.udpipe"
LONGEST_SENTENCE = 200  # words; UDPipe's time grows faster than the length, so longer ones are cut
LONGEST_WORD = 100  # characters


class _UDPipe:
    """What the two components share: a UDPipe model that is loaded on first use."""

    fills_in_syntax = True  # a later stacked tagger runs this on its training documents

    def __init__(self, lang: str, *, path: str | Path | None, overwrite: bool = False) -> None:
        """Set the component up.

        path: a .udpipe file, or None for the one that `spacy_udpipe.download(lang)` fetched.
        overwrite: whether to replace the tags and the parse that a Doc already has.
        """
        self.lang = lang
        self.path = path
        self.overwrite = overwrite
        self._data: bytes | None = None
        self._model: Model | None = None

    def _engine(self) -> Model:
        if self._model is None:
            with tempfile.TemporaryDirectory() as folder:  # UDPipe loads only from a file
                (Path(folder) / MODEL_FILE).write_bytes(self.to_bytes())
                model = UDPipeModel(self.lang, path=str(Path(folder) / MODEL_FILE))
            if model.model is None:
                raise RstError(f"{self.path} is not a UDPipe 1 model, or is damaged.")
            self._model = model.model
        return self._model

    def initialize(self, get_examples: object = None, *, nlp: object = None) -> None:
        """Load the model, so that a missing one stops training before it starts."""
        self._engine()  # a missing model should stop training before it starts

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Return the bytes of the model file. Raises RstError if there is none."""
        if self._data is None:
            path = Path(self.path or self._stock_path())
            if not path.is_file():
                raise RstError(f"There is no UDPipe model at {path}. Give a .udpipe file's path.")
            self._data = path.read_bytes()
        return self._data

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take these bytes as the model file."""
        self._data, self._model = data, None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy the model file into the folder `path`."""
        Path(path).mkdir(exist_ok=True)
        (Path(path) / MODEL_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Read the model file from the folder `path`."""
        self.path, self._data, self._model = Path(path) / MODEL_FILE, None, None
        self.to_bytes()
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the loaded model, which cannot be pickled for `n_process`."""
        return {**vars(self), "_model": None}

    def _stock_path(self) -> str:
        try:
            return get_path(self.lang)
        except Exception:  # spacy-udpipe raises nothing more specific
            raise RstError(
                f"No UDPipe model is installed for the language {self.lang!r}. Set the component's "
                f"`path`, or run spacy_udpipe.download({self.lang!r})."
            ) from None

    def _run(self, stage: str, sentence: Sentence) -> None:
        error = ProcessingError()
        getattr(self._engine(), stage)(sentence, Model.DEFAULT, error)
        if error.occurred():
            raise RstError(f"The UDPipe model cannot {stage}: {error.message}")

    def _tagged(self, texts: list[str]) -> Sentence:
        sentence = Sentence()
        for text in texts:
            sentence.addWord(text[:LONGEST_WORD])
        self._run("tag", sentence)
        return sentence

    def _may_tag(self, doc: Doc) -> bool:
        """Tell whether tags may be written. Those of `UDPipeTagger` may always be replaced."""
        is_tagged = doc.has_annotation("POS") or doc.has_annotation("TAG")
        return self.overwrite or not is_tagged or bool(UDPIPE_TAGGED.get(doc))


class UDPipeTagger(_UDPipe):
    """Tags a Doc that has no sentences yet, and records where UDPipe would start them.

    The starts are kept for a stack's UDPipe member, and the Doc's own sentences are not set.
    """

    def __call__(self, doc: Doc) -> Doc:
        words = Words.of(doc)
        if not len(words) or (UDPIPE_STARTS.get(doc) and not self.overwrite):
            return doc
        offsets = words.non_space_offsets()[:-1]
        starts = numpy.flatnonzero(numpy.isin(offsets, self._starts(words)))
        UDPIPE_STARTS.set(doc, offsets[starts].tolist())
        if self._may_tag(doc):
            for first, end in pairwise([*starts.tolist(), len(words)]):
                for piece in _pieces(first, end):
                    _set_tags(words, piece, self._tagged(words.texts[piece]))
            UDPIPE_TAGGED.set(doc, True)
        return doc

    def _starts(self, words: Words) -> list[int]:
        """Return where UDPipe's sentences start, counted in non-space characters."""
        if self._engine().newTokenizer("ranges") is None:
            raise RstError("The UDPipe model has no tokenizer, so it cannot find sentences.")
        offsets = words.non_space_offsets()
        starts = []
        paragraphs = [*numpy.flatnonzero(words.paragraph_starts).tolist(), len(words)]
        for first, end in pairwise(paragraphs):
            texts = [text[:LONGEST_WORD].replace("\0", "?") for text in words.texts[first:end]]
            places = numpy.cumsum([0, *(len(text) + 1 for text in texts)])
            tokenizer = self._engine().newTokenizer("ranges")
            tokenizer.setText(" ".join(texts))
            starts.append(offsets[first])
            while tokenizer.nextSentence(sentence := Sentence()):
                tokens = [sentence.words[1], *list(sentence.multiwordTokens)[:1]]
                is_joined = len(tokens) > 1 and tokens[1].idFirst == 1
                place = tokens[is_joined].getTokenRangeStart()
                word = int(numpy.searchsorted(places, place))
                if word < len(texts) and places[word] == place:
                    starts.append(offsets[first + word])
        return starts


class UDPipeParser(_UDPipe):
    """Tags and parses each of a Doc's sentences. Raises RstError for a Doc without sentences.

    A sentence of over LONGEST_SENTENCE words is parsed in pieces, which are joined under one root.
    """

    def __call__(self, doc: Doc) -> Doc:
        words = Words.of(doc)
        if not len(words) or (doc.has_annotation("DEP") and not self.overwrite):
            return doc
        if not doc.has_annotation("SENT_START"):
            raise RstError(
                "udpipe_parser needs sentences, and this Doc has none. "
                "Put ensemble_sentencer or a sentencizer earlier in the pipeline."
            )
        may_tag = self._may_tag(doc)
        # A whitespace token depends on the token before it or, at the start, on the first word.
        heads = numpy.maximum(numpy.arange(len(doc)) - 1, words.tokens[0])
        deps = ["dep"] * len(doc)
        starts = {0, *numpy.flatnonzero(words.sentence_starts()).tolist(), len(words)}
        for first, end in pairwise(sorted(starts)):
            root = None
            for piece in _pieces(first, end):
                sentence = self._tagged(words.texts[piece])
                self._run("parse", sentence)
                if may_tag:
                    _set_tags(words, piece, sentence)
                tokens = words.tokens[piece].tolist()
                for token, word in zip(tokens, list(sentence.words)[1:], strict=True):
                    if word.head > 0:
                        heads[token], deps[token] = tokens[word.head - 1], word.deprel
                    else:  # later roots depend on the first, so that the sentence stays whole
                        root = token if root is None else root
                        heads[token], deps[token] = root, "ROOT" if root == token else "parataxis"
        steps = (heads - numpy.arange(len(doc))).astype(numpy.uint64)
        labels = numpy.array([doc.vocab.strings.add(dep) for dep in deps], numpy.uint64)
        arcs: Any = numpy.column_stack([steps, labels])
        doc.from_array(["HEAD", "DEP"], arcs)
        UDPIPE_PARSED.set(doc, True)
        UDPIPE_TAGGED.set(doc, None)
        return doc


def _pieces(first: int, end: int) -> Iterator[slice]:
    """Cut a range of words into slices of at most LONGEST_SENTENCE words."""
    for start in range(first, end, LONGEST_SENTENCE):
        yield slice(start, min(start + LONGEST_SENTENCE, end))


def _set_tags(words: Words, piece: slice, sentence: Sentence) -> None:
    """Copy the tags, morphology and lemmas from UDPipe's sentence to the tokens of `piece`."""
    for index, word in zip(words.tokens[piece].tolist(), list(sentence.words)[1:], strict=True):
        token = words.doc[index]
        is_universal = word.upostag in UNIVERSAL_TAGS
        token.pos_ = word.upostag if is_universal else ""
        fallback = "" if is_universal else word.upostag  # spaCy takes only universal tags as POS
        token.tag_ = fallback if word.xpostag in ("", "_") else word.xpostag
        token.set_morph("|".join(f for f in word.feats.split("|") if f.count("=") == 1) or None)
        if word.lemma not in ("", "_"):
            token.lemma_ = word.lemma
