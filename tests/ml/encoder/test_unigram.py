"""A tokenizer of only the pieces in a text must give what the whole tokenizer gives."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

from spacy_rst.ml.encoder.pieces import PieceTokenizer

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
PIECES = ["▁", "a", "b", "f", "i", "ab", "ba", "aa", "▁a", "▁ab", "abab", "▁fi", "語語", "ab", "zz"]


def whole_tokenizer(*, splits=True, **settings):
    scored = [(piece, -1.0 - index % 4) for index, piece in enumerate(PIECES)]
    vocab = [*((piece, 0.0) for piece in SPECIAL), *scored, ("rarest", -40.0), ("<mask>", 0.0)]
    tokenizer = Tokenizer(models.Unigram(vocab, unk_id=3, **settings))
    tokenizer.add_special_tokens([*SPECIAL, "<mask>"])
    if splits:
        tokenizer.normalizer = normalizers.NFKC()
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        tokenizer.decoder = decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    tokenizer.encode_special_tokens = True
    return tokenizer


@pytest.fixture(scope="module", params=[True, False])
def both(request):
    whole = whole_tokenizer(splits=request.param)
    return whole, pickle.loads(pickle.dumps(PieceTokenizer(whole.to_str())))


@given(st.lists(st.sampled_from([*"aab ﬁ語z\0\n😀", "<s>", "<unk>", "abab"])).map("".join))
def test_pieces_and_offsets_are_those_of_the_whole_tokenizer(both, text):
    whole, ours = both
    encoding = whole.encode(text, add_special_tokens=False)
    assert ours._encode(text) == (encoding.ids, [end for _, end in encoding.offsets])


def test_special_pieces_keep_their_ids_though_the_vocabulary_is_never_built_whole(both):
    whole, ours = both
    assert (ours.opening, ours.closing, ours.mask) == (0, 2, whole.token_to_id("<mask>"))
    assert ours.tokenizer.get_vocab_size() < whole.get_vocab_size() / 2


def test_a_tokenizer_with_pieces_that_are_not_substrings_is_built_whole():
    added = whole_tokenizer()
    added.add_tokens(["a b"])
    assert PieceTokenizer(added.to_str())._encode("a b")[0] == [added.token_to_id("a b")]
    assert PieceTokenizer(whole_tokenizer(byte_fallback=True).to_str()).unigram is None
