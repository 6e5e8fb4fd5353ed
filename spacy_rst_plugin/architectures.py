"""The registered model architectures, and the multilingual tokenizer."""

from collections.abc import Callable, Sequence
from functools import partial

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import registry
from thinc.api import Model


@registry.architectures("spacy_rst.Encoder.v1")
def build_encoder(
    name: str,
    revision: str | None = None,
    window: int = 192,
    overlap: int = 32,
    rank: int | None = None,
    learn_rate_factor: float = 0.1,
    int8: bool = True,
    paragraphs: str = "auto",
    layers: int | None = None,
    tuned_layers: int | None = None,
    precise: bool = False,
) -> Model:
    """Build a Hugging Face encoder for the `transformer` component.

    name, revision: a model on the hub and its revision, or a folder.
    window, overlap: the length of the windows that a text is encoded in, and how far they overlap,
        in word pieces.
    rank: None trains the weights themselves, 0 freezes them, and any other number trains low-rank
        updates of that rank.
    learn_rate_factor: the encoder's learning rate, as a share of the optimizer's.
    int8: on a CPU, predict with 8-bit integers.
    paragraphs: what ends a paragraph, for the encoder and every component after it.
    layers: keep at most this many layers, the lowest ones.
    tuned_layers: train only this many layers, the highest of those kept.
    precise: predict in single precision on every device, whatever `int8` says.
    """
    from spacy_rst.ml.encoder.model import encoder

    return encoder(
        name,
        revision,
        paragraphs=paragraphs,
        window=window,
        overlap=overlap,
        rank=rank,
        layers=layers,
        tuned_layers=tuned_layers,
        learn_rate_factor=learn_rate_factor,
        use_int8=int8 and not precise,
        precise=precise,
    )


@registry.architectures("spacy_rst.Listener.v1")
def build_listener(upstream: str = "*") -> Model:
    """Build a layer that takes token vectors from the `transformer` named `upstream`, or any."""
    from spacy_rst.ml.encoder.listener import listener

    return listener(upstream)


@registry.architectures("spacy_rst.WordTagger.v1")
def build_word_tagger(tok2vec: Model, width: int = 128, dropout: float = 0.1) -> Model:
    """Build the head of a sentencer, segmenter or connective tagger, of hidden size `width`."""
    from spacy_rst.ml.head import head
    from spacy_rst.ml.word_tagger import WordTaggerNetwork

    return head("word_tagger", tok2vec, partial(WordTaggerNetwork, width=width, dropout=dropout))


@registry.architectures("spacy_rst.PooledParser.v1")
def build_pooled_parser(
    tok2vec: Model,
    width: int = 256,
    voters: int = 1,
    dropout: float = 0.2,
    layout_features: bool = True,
) -> Model:
    """Build the parser's default head, which scores transitions from pooled token vectors.

    width: the size of the hidden layers.
    voters: the number of classifiers, which form an ensemble.
    layout_features: whether it also sees where spans lie in their sentences and paragraphs.
    """
    from spacy_rst.ml.head import head
    from spacy_rst.ml.parser.pooled import PooledNetwork

    network = partial(
        PooledNetwork, width=width, voters=voters, dropout=dropout, layout_features=layout_features
    )
    return head("pooled_parser", tok2vec, network)


@registry.architectures("spacy_rst.PaperParser.v1")
def build_paper_parser(
    name: str | None = "distilbert/distilroberta-base",
    revision: str | None = None,
    random_weights: bool = False,
    layout_features: bool = True,
    hidden_width: int = 512,
    span_lengths: Sequence[int] = (240, 240, 28),
) -> Model:
    """Build the parser model of Guz, Huber and Carenini (2020), which has its own encoder.

    name, revision: the Hugging Face encoder. With no `name`, the model sees only the layout.
    random_weights: start the encoder from random weights, and not from the pretrained ones.
    layout_features: whether it also sees where spans lie in their sentences and paragraphs.
    hidden_width: the size of the classifier's hidden layer.
    span_lengths: how many word pieces it reads of the two top subtrees, and of the next EDU.
    """
    from spacy_rst.ml.parser.span_reader_model import span_reader

    return span_reader(
        name,
        revision,
        random_weights=random_weights,
        hidden_width=hidden_width,
        layout_features=layout_features,
        span_lengths=span_lengths,
    )


@registry.tokenizers("spacy_rst.Tokenizer.v1")
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """Return the function that makes a pipeline's tokenizer.

    It follows the language's rules, and makes a token of each character of Chinese, Japanese or
    Thai.
    """
    from spacy_rst.text.languages import rule_tokenizer

    return lambda nlp: rule_tokenizer(nlp.vocab, type(nlp))
