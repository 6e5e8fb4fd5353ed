"""The shared transformer, which gives a vector for each token in one pass over a document.

`model` and `listener` are the thinc layers, `shim` loads and stores the weights, and `network` is
the torch module. On a CPU, a BERT or RoBERTa predicts through an int8 backend in place of torch
(`backends`, `int8`). An "update" is a LoRA adapter (`low_rank`), and a "piece" is a subword token.
"""
