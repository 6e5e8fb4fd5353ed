"""The layers of eRST (Zeldes et al. 2025): signals and secondary edges."""
