"""The layers that eRST (Zeldes et al. 2025) adds to a tree: signals and secondary edges."""

# ruff: noqa: F401  (every import is a re-export)
from .connectives import DM, MARKERS, connective_signals, marked_connectives
from .layers import (
    ELEMENT_IDS,
    SECONDARY_EDGES,
    SIGNAL_TYPES,
    SIGNALS,
    get_secondary_edges,
    get_signals,
    keeping_annotations,
    set_secondary_edges,
    set_signals,
)
from .nodes import Extent, SecondaryEdge, Signal, extent_of
