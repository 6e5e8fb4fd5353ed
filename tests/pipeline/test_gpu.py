import pytest
import spacy
import toy
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

from spacy_rst import RstError
from spacy_rst.pipeline.loading import use_gpu
from spacy_rst.training.runs import train_from_scratch


@pytest.fixture
def gpu(toy_model):
    if not (has_cupy_gpu and has_torch_cuda_gpu):
        pytest.skip("needs a GPU, cupy and a CUDA build of torch")
    use_gpu(0)
    yield
    spacy.require_cpu()


def test_a_missing_gpu_is_a_clear_error():
    with pytest.raises(RstError, match="GPU 99 cannot be used"):
        use_gpu(99)


def test_vectors_stay_on_the_gpu_and_give_the_same_trees(gpu, toy_model):
    docs = list(spacy.load(toy_model).pipe(toy.TEXTS, disable=["doc_cleaner"]))
    assert all(hasattr(doc._.trf_data.rows, "__cuda_array_interface__") for doc in docs)
    assert [toy.outline(doc) for doc in docs] == [toy.outline(doc) for doc in toy.gold_docs()]


def test_it_trains_on_the_gpu(gpu, toy_encoder, toy_gold, tmp_path):
    nlp = spacy.load(train_from_scratch(toy.config(toy_encoder, toy_gold), tmp_path))
    assert nlp.evaluate(toy.examples(nlp))["parseval_full"] == 1.0
