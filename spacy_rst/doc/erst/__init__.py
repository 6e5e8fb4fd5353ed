"""The layers of eRST (Zeldes et al. 2025): signals and secondary edges."""

from .connectives import DM, connective_signals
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
from .nodes import SecondaryEdge, Signal, extent_of

__all__ = [
    "DM",
    "ELEMENT_IDS",
    "SECONDARY_EDGES",
    "SIGNALS",
    "SIGNAL_TYPES",
    "SecondaryEdge",
    "Signal",
    "connective_signals",
    "extent_of",
    "get_secondary_edges",
    "get_signals",
    "keeping_annotations",
    "set_secondary_edges",
    "set_signals",
]
