"""The spaCy components, their factories, and the loading of trained pipelines."""
