import numpy
import pytest
import spacy
import toy
from spacy.util import load_model_from_config
from thinc.api import Adam, fix_random_seed

from spacy_rst import RstError
from spacy_rst.doc.words import Words
from spacy_rst.ml.encoder.hugging_face import fetch_description
from spacy_rst.ml.encoder.pieces import PieceTokenizer
from spacy_rst.ml.parser.layout import Units
from spacy_rst.ml.parser.span_reader import SpanTexts
from spacy_rst.training.runs import merged_config

PAPER = toy.ROOT / "configs" / "paper"
CYCLE = ["we", "left", "early", "because", "it", "rained", "the"]


def paper_pipeline(encoder, *overlays):
    config = merged_config([PAPER / f"{name}.cfg" for name in ("parser", *overlays)], {})
    model = config["components"]["rst_parser"]["model"]
    model.update(name=model["name"] and str(encoder), revision=None)
    fix_random_seed(1)
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.initialize(lambda: toy.examples(nlp))
    return nlp


def sequence_for(encoder, sizes, focus, gap=" ", **lengths):
    """The encoder's input, as pieces, over EDUs of `sizes` one-piece words; and those words."""
    tokenizer = PieceTokenizer(fetch_description(str(encoder), None)["tokenizer"])
    texts = [CYCLE[i % len(CYCLE)] for i in range(sum(sizes))]
    words = Words.of(spacy.blank("en")(gap.join(texts)))
    units = Units.of(words, numpy.cumsum([0, *sizes[:-1]]), words.paragraph_starts)
    ids = SpanTexts([units], tokenizer, **lengths).sequence(numpy.array(focus))
    return [tokenizer.tokenizer.id_to_token(i) for i in ids], texts


def test_paragraph_breaks_add_no_piece(toy_encoder):
    spans = toy_encoder, [3, 2, 4, 6], [0, 2, 3, 0, 2]
    assert sequence_for(*spans, gap="\n\n") == sequence_for(*spans)


def test_short_spans_are_padded_with_masks_at_fixed_positions(toy_encoder):
    pieces, words = sequence_for(toy_encoder, [3, 2, 4, 6], [0, 2, 3, 0, 2])
    assert pieces[0] == "[CLS]"
    assert pieces[1:242] == words[:5] + ["[MASK]"] * 235 + ["[SEP]"]
    assert pieces[242:483] == words[5:9] + ["[MASK]"] * 236 + ["[SEP]"]
    assert pieces[483:] == words[9:15] + ["[MASK]"] * 22 + ["[SEP]"]
    assert len(pieces) == 512


def test_long_spans_keep_their_two_ends(toy_encoder):
    pieces, words = sequence_for(toy_encoder, [300, 241, 40], [0, 1, 2, 0, 1])
    assert pieces[1:241] == words[:120] + words[180:300]
    assert pieces[242:482] == words[300:420] + words[421:541]
    assert pieces[483:511] == words[541:555] + words[567:581]


def test_an_empty_queue_is_all_masks(toy_encoder):
    pieces, _ = sequence_for(toy_encoder, [3, 2], [0, 1, 2, 0, 1])
    assert pieces[483:] == ["[MASK]"] * 28 + ["[SEP]"]


def test_it_overfits_the_toy_treebank_and_reloads(toy_encoder, tmp_path):
    nlp, optimizer = paper_pipeline(toy_encoder), Adam(0.01)
    gold = toy.gold_docs()[:2]
    for _ in range(30):
        nlp.update(toy.examples(nlp)[:2], sgd=optimizer)
    nlp.to_disk(tmp_path)
    for parser in (nlp, spacy.load(tmp_path)):
        parsed = parser.pipe(toy.gold_docs()[:2])
        assert [toy.outline(doc) for doc in parsed] == [toy.outline(doc) for doc in gold]


def test_each_ablation_removes_its_part(toy_encoder):
    def network(*overlays):
        return paper_pipeline(toy_encoder, *overlays).get_pipe("rst_parser").model.shims[0].network

    whole = network()
    assert whole.hidden[0].in_features == 32 + 280
    assert network("no_roberta").hidden[0].in_features == 280
    assert network("no_features").hidden[0].in_features == 32
    pretrained = whole.transformer.get_input_embeddings().weight
    assert network("pretrain").transformer.get_input_embeddings().weight.equal(pretrained)
    untrained = network("no_language_model").transformer.get_input_embeddings().weight
    assert not untrained.equal(pretrained)
    with pytest.raises(RstError, match="no input"):
        network("no_roberta", "no_features")


def test_the_cpu_size_reads_shorter_spans_of_any_length(toy_encoder):
    parser = paper_pipeline(toy_encoder, "cpu").get_pipe("rst_parser")
    assert list(parser.model.shims[0].network.span_lengths) == [14, 14, 8]
    pieces, words = sequence_for(toy_encoder, [9, 1, 2], [0, 1, 2, 0, 1], lengths=(3, 2, 1))
    expected = [words[0], *words[7:9], "[SEP]", words[9], "[MASK]", "[SEP]", words[11], "[SEP]"]
    assert pieces[1:] == expected
