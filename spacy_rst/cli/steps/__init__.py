"""The `python -m` steps that project.yml runs. Their work is in `workflows`."""
