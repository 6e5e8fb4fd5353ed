"""The members of the paper's three stacks."""
