"""The shipped base model. Its encoder is a 500 MB download, so these tests need it cached."""

import pytest
import spacy
from huggingface_hub import try_to_load_from_cache

import spacy_rst
from spacy_rst.pipeline.loading import locate

TEXT = "Library to open on Sundays\n\nIf the trial goes well, it will stay open because we asked."


@pytest.fixture(scope="module")
def nlp():
    config = spacy.util.load_config(locate("en_rst_base") / "config.cfg")
    encoder = config["components"]["transformer"]["model"]
    cached = try_to_load_from_cache(
        encoder["name"], "model.safetensors", revision=encoder["revision"]
    )
    if not isinstance(cached, str):
        pytest.skip("load en_rst_base once to fetch its encoder")
    return spacy_rst.load("en_rst_base")


def test_it_finds_plain_discourse_relations(nlp):
    doc = nlp(TEXT)
    relations = {node.span.text: node.relation for node in doc._.rst_tree.walk()}
    assert relations["Library to open on Sundays"] == "organization-heading"
    assert relations["If the trial goes well,"] == "contingency-condition"
    assert [span.text for span in doc._.connectives] == ["If", "because"]


def test_a_batch_changes_no_digit(nlp):
    def scores(doc):
        return [node.score for node in doc._.rst_tree.walk()]

    texts = [TEXT, "We left although it rained.", " ".join([TEXT] * 20)]
    assert [scores(doc) for doc in nlp.pipe(texts)] == [scores(nlp(text)) for text in texts]
