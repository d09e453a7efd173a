"""The one error that commands report without a traceback."""


class UserError(Exception):
    """Bad input. The message is one line: the file, the cause, and what to do."""
