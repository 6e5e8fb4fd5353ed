"""Training and scoring GumDrop's stacked ensembles (Yu et al. 2019) on a DISRPT corpus.

One pipeline serves DISRPT's two scenarios: "conll", with gold sentences and syntax, and "tok", with
tokens alone. `cli.steps.gumdrop` runs these modules in order.
"""
