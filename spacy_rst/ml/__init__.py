"""The networks and statistical models, and the code that joins torch networks to thinc.

`encoder` is the shared transformer, `word_tagger` and `parser` are the heads that read its vectors,
and `gumdrop` has the stacked ensembles. The spaCy components that use them are in
`spacy_rst.pipeline`.
"""
