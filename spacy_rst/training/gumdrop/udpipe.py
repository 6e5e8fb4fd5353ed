"""Training a quick UDPipe model on a corpus's own syntax: tokenizer, tagger and parser."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from ufal.udpipe import ProcessingError, Sentence, Sentences, Trainer

from ...errors import RstError

# Far fewer passes than UDPipe's defaults, which take an hour on 200,000 tokens.
TOKENIZER = "epochs=3;dimension=16;batch_size=25;learning_rate=0.01"
TAGGER = (
    "iterations=3;models=1;use_lemma=0;provide_lemma=0;"
    "guesser_suffix_rules=6;guesser_enrich_dictionary=4"
)
PARSER = (
    "iterations=4;hidden_layer=100;structured_interval=0;single_root=1;embedding_form=30;"
    "transition_oracle=static;learning_rate=0.03;learning_rate_final=0.005"
)


def train_udpipe(docs: Iterable[Doc]) -> bytes:
    """Train a model on the Docs' dependency trees, and return the contents of its .udpipe file.

    Its tokenizer expects spaces between all tokens.
    Raises RstError if no Doc has dependencies, or if UDPipe fails.
    """
    sentences = Sentences()
    for doc in docs:
        if len(doc) and doc.has_annotation("DEP"):
            for span in doc.sents:
                sentences.append(_sentence(span))
    if not len(sentences):
        raise RstError(
            "The corpus has no dependency trees to train UDPipe on. Name a UDPipe model instead."
        )
    error = ProcessingError()
    model = Trainer.train(
        "morphodita_parsito", sentences, Sentences(), TOKENIZER, TAGGER, PARSER, error
    )
    if error.occurred():
        raise RstError(f"UDPipe cannot learn from this corpus: {error.message}")
    return model


def _sentence(span: Span) -> Sentence:
    sentence = Sentence()
    tokens = [token for token in span if not token.is_space]
    numbers = {token.i: number for number, token in enumerate(tokens, 1)}
    for token in tokens:
        word = sentence.addWord(token.text)
        word.upostag = token.pos_ or token.tag_ or "X"
        word.xpostag, word.feats = token.tag_, str(token.morph)
    for token in tokens:
        head, dep = (0, "root") if token.head == token else (numbers[token.head.i], token.dep_)
        sentence.setHead(numbers[token.i], head, dep)
    return sentence
