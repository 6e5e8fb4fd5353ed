"""Stacked ensembles for sentences, EDUs and connectives, after GumDrop (Yu et al. 2019).

Several unlike models, the `members`, label each word from its `features`. A metalearner combines
their predictions, and `stack` trains the whole.
"""
