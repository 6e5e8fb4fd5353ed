"""The error that a user can put right. The command prints it without a traceback."""


class RstError(ValueError):
    """Raised for bad input or set-up. The message names the cause and, if it can, a remedy."""
