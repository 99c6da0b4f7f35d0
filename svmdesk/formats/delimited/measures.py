"""Tells one column of numbers with a unit, such as 185 cm, from two columns between spaces."""

import re

from svmdesk.data.spelling import UNIT, is_comment

_START = 1 << 14  # characters that hold the header
_MEASURE = re.compile(r'^ *"?[-+−]?[\d.,]+[ \u00a0]+([^\s\d"]+)"? *$', re.MULTILINE)
_NAMES_OF_A_UNIT_COLUMN = frozenset({"unit", "units"})


def is_column_of_measures(text: str) -> bool:
    """Whether every number is followed by the same word, which no header names as a column."""
    first = _MEASURE.search(text, 0, _START)
    if first is None:
        return False
    unit = first[1]
    # To the very end: the second class of a sorted table may come late.
    measure = rf' *"?[-+−]?[\d.,]+[ \u00a0]*{re.escape(unit)}"? *$'
    other_row = re.compile(rf"^(?!{measure}| *#)[^\n\d]*\d", re.MULTILINE)
    if other_row.search(text, first.start()):
        return False
    above = [line.split() for line in text[: first.start()].split("\n") if line.strip()]
    header = next((words for words in reversed(above) if not is_comment(words[0])), [])
    if len(header) == 1 or (header and header[-1][0] in "(["):
        return True
    # A lone letter may as well be a class, as m is beside a height.
    is_unit = bool(UNIT.fullmatch(unit)) and not (len(unit) == 1 and unit.isalpha())
    return is_unit and not _NAMES_OF_A_UNIT_COLUMN.intersection(map(str.casefold, header[1:]))
