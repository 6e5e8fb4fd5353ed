"""All that is stored on a Doc: the record, its layers and their extensions.

It also gives the view of a Doc that the models read.
"""
