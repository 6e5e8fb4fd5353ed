"""A `tok2vec` layer that takes its vectors from the pipeline's encoder."""

from collections.abc import Callable

from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener
from thinc.api import Model
from thinc.types import Floats2d

from ...errors import RstError
from .model import TokenVectors

NO_TRANSFORMER = (
    "This component listens to a `transformer` component with a spacy_rst.Encoder model, and none "
    "has run. Put it earlier in the pipeline and keep it enabled. If you source this component "
    "from another pipeline, source that pipeline's `transformer` too."
)
OTHER_MODEL = (
    "spacy_rst.Listener.v1 reads a spacy_rst.Encoder.v1 model, and this pipeline's transformer has "
    "another. To train on that one, make `tok2vec` a spacy-transformers.TransformerListener.v1."
)
WRONG_TRANSFORMER = (
    "This component was trained with another transformer than the one in this pipeline, so it "
    "cannot read these vectors. Source both from the same pipeline, or train it again."
)


def listener(upstream: str) -> Model[list[Doc], list[Floats2d]]:
    """Return the layer of `spacy_rst.Listener.v1`, which listens to the component `upstream`.

    It gives an array of shape (tokens, width) for each Doc. Unlike spacy-transformers' listener, it
    raises RstError if no encoder has run, or if that is not the one that it was trained with.
    """
    return Model(
        "rst_listener",
        _forward,
        init=_initialize,
        dims={"nO": None},
        layers=[TransformerListener(upstream)],
        attrs={"encoder": ""},
    )


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    if not model.layers[0].has_dim("nO"):
        raise RstError(NO_TRANSFORMER)
    model.set_dim("nO", model.layers[0].get_dim("nO"))
    model.attrs["encoder"] = ""


def _forward(
    model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    if is_train:
        encoded, backprop = model.layers[0](docs, is_train)
    else:
        encoded, backprop = [getattr(doc._, "trf_data", None) for doc in docs], None
    vectors = [_rows(model, doc, data, is_train) for doc, data in zip(docs, encoded, strict=True)]

    def backprop_listener(gradients: list[Floats2d]) -> list[Doc]:
        if backprop:
            backprop([TokenVectors.of(gradient) for gradient in gradients])
        return docs

    return vectors, backprop_listener


def _rows(model: Model, doc: Doc, data: object, is_train: bool) -> Floats2d:
    """Check a Doc's transformer data, and return its vectors, of shape (tokens, width).

    In training, it records the encoder's identity, which predictions must then match.
    """
    if not len(doc):
        return model.ops.alloc2f(0, model.get_dim("nO"))
    if data is None:
        raise RstError(NO_TRANSFORMER)
    if not isinstance(data, TokenVectors):
        raise RstError(OTHER_MODEL)
    if is_train:
        model.attrs["encoder"] = data.encoder
    if model.attrs["encoder"] not in ("", data.encoder):
        raise RstError(WRONG_TRANSFORMER)
    if len(data.rows) != len(doc):
        raise RstError(
            "The Doc's tokens changed after the transformer ran. Merge or split tokens before the "
            "transformer, or after the last discourse component."
        )
    return data.rows
