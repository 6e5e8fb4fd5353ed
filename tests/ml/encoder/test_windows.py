import numpy
from hypothesis import given
from hypothesis import strategies as st

from spacy_rst.ml.encoder.pieces import Pieces
from spacy_rst.ml.encoder.windows import batches_of, windows_over


def pieces_of(total):
    return Pieces(numpy.arange(total), numpy.arange(0, total, 2))


@given(st.integers(1, 900), st.integers(20, 200), st.integers(0, 19))
def test_every_word_is_read_at_its_first_piece_with_weights_that_sum_to_one(total, size, overlap):
    pieces = pieces_of(total)
    sums = numpy.zeros(len(pieces.firsts))
    for window in windows_over(pieces, 0, size=size, overlap=overlap):
        assert len(window.ids) <= size
        assert (window.ids[window.positions] == pieces.firsts[window.words]).all()
        sums[window.words] += window.weights
    assert numpy.allclose(sums, 1)


@given(st.lists(st.integers(1, 300), min_size=1, max_size=8))
def test_batches_hold_every_window_once_and_need_no_padding(totals):
    windows = [
        window
        for index, total in enumerate(totals)
        for window in windows_over(pieces_of(total), index, size=50, overlap=8)
    ]
    batches = list(batches_of(windows, pieces=120))
    assert sorted(id(w) for batch in batches for w in batch) == sorted(map(id, windows))
    assert all(len({len(window.ids) for window in batch}) == 1 for batch in batches)
