"""How much the checker will read and compute, and the reasons for which it stops."""

MAX_CHARACTERS = 20_000
MAX_LINES = 300
MAX_LINE_LENGTH = 600
MAX_TOKENS = 200  # in one expression
MAX_NESTING = 20
MAX_DIGITS = 12
MAX_POWER = 8
MAX_DEGREE = 12  # of a coefficient's numerator or denominator
MAX_INDEX = 30  # theta(30), theta(t + 30)
MAX_WORK = 160_000  # counted, not timed, so that a busy machine cannot change a score


class Refused(Exception):
    """The whole proof is past a limit."""


class LineError(ValueError):
    """One line has no value that the checker can use. The message is for the student."""


class Unreadable(LineError):
    """The line is not in the language, or is past a limit."""


class Undefined(LineError):
    """The line has no meaning: it divides by zero, or multiplies two vectors."""


class Beyond(LineError):
    """The line may be good mathematics, of a kind that the checker does not do."""
