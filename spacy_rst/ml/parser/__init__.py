"""Shift-reduce RST parsing, after Guz, Huber and Carenini (2020).

Start at `transitions`, which defines the parser's states and actions. `decoding` builds trees with
them, within the `constraints` of a document's layout. A `classifier` scores the actions: `pooled`
is the default network, and `span_reader` is the paper's. `oracle`, `loss` and `distillation` train
either.

These words recur, also in the shapes of tensors:

S2, S1, Q1: the second subtree on the stack, the top one, and the first EDU in the queue.
focus, foci: the five EDU numbers that describe a state to a classifier. See `Focus`.
derivation: the sequence of actions that builds a tree.
bracket: a constraint that a run of EDUs must form a subtree.
label: a nuclearity with a relation, as in "NS:cause".
voter: one member of an ensemble of networks.
"""
