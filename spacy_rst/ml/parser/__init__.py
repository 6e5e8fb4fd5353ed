"""Shift-reduce RST parsing (Guz, Huber and Carenini 2020)."""
