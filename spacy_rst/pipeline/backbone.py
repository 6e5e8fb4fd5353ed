"""The trained pipeline that ready-made components hold privately, and share with each other."""

import hashlib
from collections.abc import Sequence
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_model_from_config
from thinc.api import Config, get_current_ops, use_ops

from ..doc.versions import Versions
from ..ml.devices import current_device
from .loading import load, overrides_for, state_of

VERSIONS = Versions("This component")

_in_use: "WeakValueDictionary[object, Backbone]" = WeakValueDictionary()
_loading = RLock()


class Backbone:
    """A trained pipeline that is loaded on first use, with a cache of its encoder's output.

    The cache keeps a Doc's token vectors until `forget` is called or the Doc is freed, so the
    encoder runs once for all the components that share the backbone.
    model, encoder, precise: as for `spacy_rst.load`.
    """

    def __init__(self, model: str, encoder: str | None, precise: bool) -> None:
        self.model, self.encoder, self.precise = model, encoder, precise
        self._ops = get_current_ops().name  # thinc keeps it by thread, and any thread may load
        self._nlp: Language | None = None
        self._vectors: WeakKeyDictionary[Doc, Any] = WeakKeyDictionary()

    @classmethod
    def named(cls, model: str, encoder: str | None, precise: bool) -> "Backbone":
        """Return a backbone, which is shared if its files, settings and device are the same."""
        key = state_of(model), encoder, precise, current_device()
        return _in_use.setdefault(key, cls(model, encoder, precise))

    @classmethod
    def from_bytes(cls, data: bytes, precise: bool) -> "Backbone":
        """Load the backbone that `to_bytes` stored, or share one in use that has the same bytes."""
        stored = VERSIONS.upgraded(srsly.msgpack_loads(data))
        key = hashlib.sha256(data).digest(), precise, current_device()
        backbone = _in_use.setdefault(key, cls(stored["model"], None, precise))
        if backbone._nlp is None:
            config = Config().from_str(stored["config"])
            if precise:
                config = Config().from_str(
                    stored["config"], overrides=overrides_for(config, precise=True)
                )
            nlp = load_model_from_config(config, auto_fill=True)
            backbone._nlp = nlp.from_bytes(stored["pipeline"])
        return backbone

    def to_bytes(self) -> bytes:
        """Serialise the pipeline's name, config and weights. This loads it if need be."""
        stored = {"config": self.nlp.config.to_str(), "pipeline": self.nlp.to_bytes()}
        return srsly.msgpack_dumps(VERSIONS.stamped({"model": self.model, **stored}))

    @property
    def is_loaded(self) -> bool:
        """Whether the pipeline has been loaded yet."""
        return self._nlp is not None

    @property
    def nlp(self) -> Language:
        """The pipeline, loaded at first access with the thinc ops of the backbone's creator."""
        with _loading:
            if self._nlp is None:
                with use_ops(self._ops):
                    self._nlp = _unwrapped(
                        load(self.model, encoder=self.encoder, precise=self.precise)
                    )
        return self._nlp

    def encode(self, transformer: Any, docs: Sequence[Doc]) -> None:
        """Set each Doc's `trf_data`, from the cache where possible.

        transformer: the pipeline's encoder component. It runs on the Docs that are new, or whose
            number of tokens has changed.
        """
        known = {doc: self._vectors.get(doc) for doc in docs}
        new = [doc for doc, seen in known.items() if seen is None or len(seen.align) != len(doc)]
        self._vectors.update((doc, doc._.trf_data) for doc in transformer.pipe(new))
        for doc in docs:
            doc._.trf_data = self._vectors[doc]

    def forget(self, docs: Sequence[Doc]) -> None:
        """Drop these Docs' vectors from the cache."""
        for doc in docs:
            self._vectors.pop(doc, None)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_vectors": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _vectors=WeakKeyDictionary())


def _unwrapped(nlp: Language) -> Language:
    """Return the pipeline or, if it has ready-made components, the one that the last holds."""
    held = list(filter(None, (getattr(pipe, "pretrained", None) for _, pipe in nlp.pipeline)))
    return held[-1].backbone.nlp if held else nlp
