import torch

from spacy_rst.ml.parser import pooled


@torch.no_grad()
def test_the_table_is_the_same_in_blocks(monkeypatch):
    torch.manual_seed(0)
    voter = pooled.Voter(input_width=4, labels=2, width=8, dropout=0).eval()
    documents = [(torch.randn(size, 12), torch.zeros(size, dtype=torch.long)) for size in (7, 2)]
    whole = voter(documents)
    monkeypatch.setattr(pooled, "BLOCK_EDUS", 3)
    torch.testing.assert_close(voter(documents), whole)
