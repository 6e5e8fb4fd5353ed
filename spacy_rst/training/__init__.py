"""Training the components: corpora, the resumable loop, distillation and calibration.

`adaptation` does the work of `spacy-rst train`. It builds on `runs`, which sets up a pipeline from
config files and hands it to `loop`. The loop resumes from `checkpoints`, once `recipes` has found
that they are from the same config and data. `corpora` makes and reads the training data, and
`gumdrop` trains the stacked ensembles.
"""
