"""Analysis of raw text: its blocks, its language, and what the models should read of it.

Nothing here knows what spacy-rst stores on a Doc.
"""
