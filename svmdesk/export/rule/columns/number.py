"""A column of numbers, which may carry a unit."""

from collections.abc import Sequence
from dataclasses import dataclass

from svmdesk.data.classes import class_key
from svmdesk.data.spelling import is_missing
from svmdesk.export.rule import formula_syntax as sheet
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.model.arrays import Floats

_PYTHON = '''
def number(cell, name, decimal, thousands, median, units=()):
    """The column's one feature. Whatever is not a number is a gap, and takes the median."""
    value = {"true": 1.0, "false": 0.0}.get(fold(cell))
    if value is None:
        value = number_in(cell, decimal, thousands)
    for unit in units if value is None else ():
        pattern = r"([-+\\u2212]?[\\d.,]+)" + re.escape(unit)
        if found := re.fullmatch(pattern, " ".join(str(cell).split())):
            value = parse(found[1], decimal)
            if value is None and parse(found[1], "," if decimal == "." else ".") is not None:
                raise ValueError(f"the decimal mark in {cell!r} should be {decimal!r}")
    if value is None and median is None:
        raise ValueError(f"{name} is missing or is not a number: {cell!r}")
    return {name: median if value is None else value}
'''
# Text without any of these is never a number. The dashes are zero in the accounting format.
_NUMBER_SIGNS = "0123456789０１２３４５６７８９-—−–"
# A spreadsheet stores a date as its number of days since 1900. These are in 1954 and 2119.
_FIRST_DATE, _LAST_DATE = 20_000, 80_000


@dataclass(frozen=True)
class NumberColumn(RuleColumn):
    median: float | None  # fills a gap; None if the model predicts nothing for a row with one
    suffixes: tuple[str, ...]  # the spellings of its unit, such as " cm" and "cm"

    python_function = _PYTHON

    def python_call(self, feature_names: Sequence[str]) -> str:
        arguments = self._python_arguments(feature_names[self.features[0]])
        units = f", units={self.suffixes!r}" if self.suffixes else ""
        return f"number({arguments}, median={self.median!r}{units})"

    def formula_term(self, cell: str, weights: Floats, *, brief: bool) -> str:
        stored = self._stored_number(cell, brief=brief)
        if self.suffixes or not brief:
            value = f"IF(ISTEXT({cell}),{self._text_as_number(cell, brief=brief)},{stored})"
        elif self.median is None:
            value = f"IF(ISNUMBER({cell}),{stored},{sheet.ERROR})"
        else:
            gaps = map(sheet.lowered, filter(is_missing, self.source.texts))
            word = sheet.switch(f"LOWER({cell})", dict.fromkeys(gaps, self._gap), sheet.ERROR)
            value = f"IF(ISTEXT({cell}),{word},{stored})"
        return f"{sheet.constant(weights)}*{value}"

    @property
    def _gap(self) -> str:
        return sheet.ERROR if self.median is None else sheet.number(self.median)

    def _stored_number(self, cell: str, *, brief: bool) -> str:
        """The value of a cell that is not text."""
        value = f"IF({self._may_be_date(cell, brief=brief)},{sheet.ERROR},{cell}+0)"
        if dates := [text for text in self.source.texts if sheet.converts_on_opening(text)]:
            value = f"IF(SUMPRODUCT(1*{sheet.matches_converted(cell, dates)}),{self._gap},{value})"
        if self.median is None and brief and not self.suffixes:
            return value  # the caller's ISNUMBER refuses an empty cell
        return f"IF({sheet.is_empty(cell)},{self._gap},{value})"

    def _may_be_date(self, cell: str, *, brief: bool) -> str:
        """A date or a time is a gap to the model, but a formula sees only its serial number.

        CELL recognises only some date formats. So if the column's numbers are far smaller than
        the serial numbers of dates, those are refused in any format.
        """
        by_format = f'IFERROR(LEFT(CELL("format",{cell}))="D",0)'
        if self.largest >= _FIRST_DATE / 2:
            return by_format
        by_size = f"ABS({cell}-{(_FIRST_DATE + _LAST_DATE) // 2})<{(_LAST_DATE - _FIRST_DATE) // 2}"
        return by_size if brief else f"OR({by_size},{by_format})"

    def _text_as_number(self, cell: str, *, brief: bool) -> str:
        words, other = {'"true"': "1", '"false"': "0"}, sheet.ERROR
        if self.median is not None:
            signs = sheet.array(map(sheet.text, _NUMBER_SIGNS))
            has_sign = f"SUMPRODUCT(1*ISNUMBER(FIND({signs},{cell})))"
            other = f"IF({has_sign},{sheet.ERROR},{self._gap})"
            typos = [] if brief else filter(self._is_known_typo, self.source.texts)
            words |= dict.fromkeys(['"-"', *map(sheet.lowered, typos)], self._gap)
        word = sheet.switch(f"LOWER({sheet.trimmed(cell)})", words, other)
        return f"IFERROR({sheet.parsed(cell, self.decimal, self.suffixes)},{word})"

    def _is_known_typo(self, text: str) -> bool:
        """Whether a training cell looks like a number to the formula but was a gap, as 1O is."""
        # The formula ignores letter case, and "usd 5" in capitals is a number.
        is_word = all(isinstance(class_key(each), str) for each in (text, text.upper()))
        return is_word and not self.suffixes and not set(text).isdisjoint(_NUMBER_SIGNS)
