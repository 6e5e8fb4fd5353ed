"""The shipped base model. Its encoder is a 500 MB download, so these tests need it cached."""

import pytest

TEXT = "Library to open on Sundays\n\nIf the trial goes well, it will stay open because we asked."


@pytest.fixture(scope="module")
def nlp(bundled):
    return bundled("en_rst_base")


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
