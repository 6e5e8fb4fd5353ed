"""Shift-reduce RST parsing, after Guz, Huber and Carenini (2020).

`transitions` defines the parser's states and actions, and `decoding` builds trees with them. A
`classifier` scores the actions: `pooled` is the default network, and `span_reader` is the paper's.
`oracle`, `loss` and `distillation` train either.
"""
