"""The shared transformer, which gives a vector for each token in one pass over a document.

`model` and `listener` are the thinc layers, `shim` loads and stores the weights, and `network` is
the torch module. On a CPU, `backends` replaces torch at prediction time.
"""
