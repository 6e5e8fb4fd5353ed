"""All that is stored on a Doc: the record, its layers, and the extensions that show them.

This package also gives the view of a Doc that the models read.
"""
