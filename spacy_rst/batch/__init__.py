"""Parsing many documents, on several cores or a cluster, in a run that can be resumed.

`inputs` finds the files, and `reading` turns them into `items`. Batches of items go to `workers`,
which run a `job`. The `journal` keeps the results until `outputs` writes them. Every command
writes its files through `output_file`, which asks `own_output` whether it may replace one.
"""
