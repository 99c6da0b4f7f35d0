"""Limits on how much a sheet writes out in full. Beyond them it summarises."""

MAX_ROWS = 30  # in a table
MAX_COORDINATES = 4  # in a point that is written as a vector
MAX_TERMS = 12  # in a sum
MAX_CHARACTERS = 58  # in a vector or an equation, neither of which is broken across lines
MAX_MATRIX_SIZE = 8  # rows and columns of a kernel matrix
LISTED_POINTS = 10  # a large table lists only this many points, those with the lowest y·f(x)

_POWER_OF_TEN = 3  # 1e5 is printed with “×10”, which takes this many more characters


def printed_length(formula: str) -> int:
    """The approximate number of characters that the formula takes once it is typeset."""
    return len(formula) + _POWER_OF_TEN * formula.count("e")
