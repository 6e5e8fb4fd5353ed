"""Chunks for other libraries. None of them is required: each module imports its own."""
