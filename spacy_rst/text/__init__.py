"""From a text to its blocks, and to what the models should read of it. It knows no Doc."""
