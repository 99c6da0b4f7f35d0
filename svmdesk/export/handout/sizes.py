"""How much a sheet writes out before it summarises."""

MOST_ROWS = 30  # of a table
MOST_COORDINATES = 4  # of a point that is written as a vector
MOST_TERMS = 12  # of a sum
MOST_CHARACTERS = 58  # of a vector or an equation, which are never broken
LARGEST_MATRIX = 8
LOWEST_POINTS = 10  # of a large table, those whose y·f(x) is listed

_POWER_OF_TEN = 3  # characters that “×10” takes more than “e”


def printed_length(formula: str) -> int:
    return len(formula) + _POWER_OF_TEN * formula.count("e")
