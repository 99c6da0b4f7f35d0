"""Pieces of spreadsheet formulas that mean the same in Excel 2019 and in LibreOffice.

Arrays are evaluated inside SUMPRODUCT, so that no formula has to be entered as an array formula.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from svmdesk.data.spelling import MISSING, is_missing
from svmdesk.export.rule.terms import digits
from svmdesk.model.arrays import Floats

ERROR = "NA()"
PLAIN_LETTERS = "abcdefghijklmnopqrstuvwxyz _/.?"
GAP_WORDS = frozenset({"#n/a", *(word for word in MISSING if set(word) <= set(PLAIN_LETTERS))})

_UNUSED_CELL = "$IV$65536"  # the last one of the smallest sheet
_MAX_CASES = 126  # of one SWITCH in Excel
_LONGEST_LITERAL = 127  # Excel allows 255 UTF-16 units, and a character may take two
_CONVERTED = re.compile(
    r"\d[-/:]\d|\d\.\d+\.\d|(?=.*\d).*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
    re.IGNORECASE,
)


def number(value: float) -> str:
    return digits(value).upper()


def text(value: str) -> str:
    """A literal on one line, since a line break would split the pasted formula into two cells."""
    return _literal(" ".join(value.split()))


def lowered(value: str) -> str:
    """An expression for the text in lower case.

    Text beyond ASCII is left to the spreadsheet's LOWER, whose result may differ from Python's.
    """
    return text(value.lower()) if value.isascii() else f"LOWER({text(value)})"


def array(literals: Iterable[str]) -> str:
    return "{" + ",".join(literals) + "}"


def constant(values: Floats) -> str:
    """One number, or an array constant."""
    rows = ";".join(",".join(map(number, row)) for row in np.atleast_2d(values + 0.0).tolist())
    return rows if values.size == 1 else f"{{{rows}}}"


def row_of(values: Floats, row: str) -> str:
    """A row of an array constant, counted from 1."""
    return f"INDEX({constant(values)},{row},{1 if values.shape[1] == 1 else 0})"  # 0: all columns


def switch(value: str, cases: Mapping[str, str], default: str) -> str:
    pairs = [f"{case},{result}" for case, result in cases.items()]
    for start in reversed(range(0, len(pairs), _MAX_CASES)):
        default = f"SWITCH({value},{','.join(pairs[start : start + _MAX_CASES])},{default})"
    return default


def is_empty(cell: str) -> str:
    """A test for an empty cell. An error such as #N/A counts as empty, as it does in a table."""
    return f"ISBLANK({cell})+ISERROR({cell})"


def trimmed(cell: str) -> str:
    return f'TRIM(SUBSTITUTE({cell},UNICHAR(160)," "))'


def gap_words(texts: Iterable[str]) -> set[str]:
    """The usual spellings of a gap, and any other among these texts."""
    return {"", *GAP_WORDS, *filter(is_missing, texts)}


def is_none_of(cells: str, words: Iterable[str]) -> str:
    """A test of each cell, which ignores letter case and outer spaces. An error passes it."""
    joined = text(f"|{'|'.join(sorted({word.strip().lower() for word in words}))}|")
    return f'ISERROR(FIND("|"&LOWER({trimmed(cells)})&"|",{joined}))'


def parsed(cell: str, decimal: str, units: Sequence[str] = ()) -> str:
    """An expression that parses a text cell as a number in any locale, or gives an error."""
    spelled = trimmed(cell)
    if not units:
        spelled = f'MID({spelled},1+OR(LEFT({cell})={{"$","€","£"}}),400)'
    # With an exponent appended, Excel cannot take the text for a date or a time.
    spelled += '&"E0"'
    replacements = {f"{unit}E0": "E0" for unit in units} or {"%E0": "E-2"}
    replacements["−"] = "-"
    # NUMBERVALUE skips spaces and thousands separators wherever they are, so make them errors.
    replacements |= dict.fromkeys([" ", ","] if decimal == "." else [" ", ".", ",E"], "x")
    for old, new in replacements.items():
        spelled = f"SUBSTITUTE({spelled},{_literal(old)},{_literal(new)})"
    return f'NUMBERVALUE({spelled},"{decimal}"," ")'


def converts_on_opening(value: str) -> bool:
    """Whether a spreadsheet may store this text as a date or a time, as it does with 1-2."""
    return len(value) < _LONGEST_LITERAL and bool(_CONVERTED.search(value))


def unless_signed_twin(cell: str, texts: Iterable[str], value: str) -> str:
    """The formula `value`, or an error if the number in the cell may have been one of the texts.

    LibreOffice can turn 5+ into a plain 5 as it opens a file, and no formula can tell them apart.
    """
    twins = [each for each in texts if re.fullmatch(r"[\d.,]{1,20}\+", each)]
    return f"IF(SUMPRODUCT(1*{matches_converted(cell, twins)}),{ERROR},{value})" if twins else value


def format_code(cell: str) -> str:
    return f'CELL("format",{cell})'


def has_date_format(codes: str) -> str:
    """A test of whether any of these joined format codes may be that of a date or a time.

    Such a code starts with D, except that LibreOffice gives G for ISO and custom dates. It gives F0
    for a cell without a format, where Excel gives G. So G counts unless an unused cell has it too.
    """
    return f'ISNUMBER(FIND("D",SUBSTITUTE({codes},"G",IF({format_code(_UNUSED_CELL)}="G","","D"))))'


def matches_converted(cell: str, values: Sequence[str]) -> str:
    """An array that says which of the texts, once converted to a number, equal the cell."""
    converted = f"VALUE({array(text(value.upper()) for value in values)})"
    return f"ISNUMBER(1/(ROUND({cell}-{converted},6)=0))"


def _literal(value: str) -> str:
    starts = range(0, len(value) or 1, _LONGEST_LITERAL)
    pieces = (value[start : start + _LONGEST_LITERAL].replace('"', '""') for start in starts)
    return "&".join(f'"{piece}"' for piece in pieces)
