import pytest

from spacy_rst.pipeline.loading import MODELS, load_bare
from spacy_rst.text.languages import blank
from spacy_rst.text.tokens import plain_english


@pytest.fixture(scope="module", params=["read", "any language", "bundled"])
def tokens(request):
    loaders = {"read": plain_english, "any language": lambda: blank("xx")}
    nlp = loaders.get(request.param, lambda: load_bare("en_rst_small", None))()
    return lambda text: [token.text for token in nlp.tokenizer(text)]


def test_sentences_with_no_space_between_them_are_parted(tokens):
    assert " ".join(tokens("today?We left!I know?!Él")) == "today ? We left ! I know ?! Él"


def test_addresses_and_code_stay_whole(tokens):
    text = "https://example.org/a?Key page.php?Action=edit Sheet1!A1 x?Y ok?isSet"
    assert tokens(text) == text.split()


@pytest.mark.parametrize("model", ["en_rst_small", "en_rst_base"])
def test_a_bundled_model_stores_the_tokenizer_that_it_builds(model):
    built = load_bare(model, None).tokenizer
    assert (
        built.infix_finditer.__self__.pattern.encode()
        in (MODELS / model / "tokenizer").read_bytes()
    )
