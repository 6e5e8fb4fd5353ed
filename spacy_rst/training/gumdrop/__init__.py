"""The `gumdrop` workflow: train and score the stacks on a corpus in DISRPT's layout."""
