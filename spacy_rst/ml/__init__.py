"""The networks and statistical models, and the code that joins torch networks to thinc.

`encoder` is the shared transformer. A head is a task's own network on top of its vectors:
`word_tagger` and `parser` are the heads, and `head` wraps them for thinc. `gumdrop` has the stacked
ensembles. The spaCy components that use them all are in `spacy_rst.pipeline`.
"""
