"""The errors that a user can put right. The command prints them without a traceback."""


class RstError(ValueError):
    """Bad input or set-up. The message names the cause and, where it can, the remedy."""
