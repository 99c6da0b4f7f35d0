"""Distinguishes one column of quantities, such as `185 cm`, from two space-separated columns."""

import re

from svmdesk.data.spelling import UNIT, is_comment

_SAMPLE_SIZE = 1 << 14  # characters in which the first quantity is searched for
_MEASURE = re.compile(r'^ *"?[-+−]?[\d.,]+[ \u00a0]+([^\s\d"]+)"? *$', re.MULTILINE)
_NAMES_OF_A_UNIT_COLUMN = frozenset({"unit", "units"})


def is_column_of_measures(text: str) -> bool:
    """Whether every number is followed by the same unit, and the header has no column for it."""
    first = _MEASURE.search(text, 0, _SAMPLE_SIZE)
    if first is None:
        return False
    unit = first[1]
    # Search the whole text: the word may be a class, and in a sorted table the next class comes
    # late.
    measure = rf' *"?[-+−]?[\d.,]+[ \u00a0]*{re.escape(unit)}"? *$'
    other_row = re.compile(rf"^(?!{measure}| *#)[^\n\d]*\d", re.MULTILINE)
    if other_row.search(text, first.start()):
        return False
    above = [line.split() for line in text[: first.start()].split("\n") if line.strip()]
    header = next((words for words in reversed(above) if not is_comment(words[0])), [])
    if len(header) == 1 or (header and header[-1][0] in "(["):
        return True
    # A single letter could be a class: in `1.85 m`, the m may mean male.
    is_unit = bool(UNIT.fullmatch(unit)) and not (len(unit) == 1 and unit.isalpha())
    return is_unit and not _NAMES_OF_A_UNIT_COLUMN.intersection(map(str.casefold, header[1:]))
