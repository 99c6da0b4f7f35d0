"""A column of numbers, which may carry a unit."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.spelling import UNIT, is_limit
from svmdesk.export.rule import formula_syntax as sheet
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.model.arrays import Floats

_PYTHON = '''
def number(cell, name, decimal, thousands, median, units=(), limits=True):
    """The column's one feature. Whatever is not a number is a gap, and takes the median."""
    value = {"true": 1.0, "false": 0.0}.get(fold(cell))
    if value is None:
        value = number_in(cell, decimal, thousands)
    pattern = r"(?:([<>\\u2264\\u2265])=? ?)?([-+\\u2212]?[\\d.,]+(?:[eE][-+]?\\d+)?)(.*)"
    found = value is None and re.fullmatch(pattern, " ".join(str(cell).split()))
    if found and (limits and found[3] in ("", *units) if found[1] else found[3] in units):
        value = parse(found[2], decimal)
        if value is None and parse(found[2], "," if decimal == "." else ".") is not None:
            raise ValueError(f"the decimal mark in {cell!r} should be {decimal!r}")
        if found[1] in ("<", "\\u2264") and (value or 0) > 0:
            value /= 2  # a value below the limit of detection counts as half of that limit
    if value is None and median is None:
        raise ValueError(f"{name} is missing or is not a number: {cell!r}")
    return {name: median if value is None else value}
'''
# Text without any of these is never a number. The dashes are zero in the accounting format.
_NUMBER_SIGNS = "0123456789０１２３４５６７８９-—−–"


class NumberColumn(RuleColumn[NumberKind]):
    python_function = _PYTHON

    @cached_property
    def decimal(self) -> str:
        return self.kind.decimal_mark(self.source, self.table_decimal)

    @cached_property
    def largest(self) -> float:
        numbers = self.kind.read(self.source, self.table_decimal).numbers
        return float(np.fmax.reduce(np.abs(numbers), initial=0.0))

    @property
    def takes_numbers(self) -> bool:
        return True

    @property
    def fills_any_text(self) -> bool:
        return self.median is not None and not (self.suffixes or self._limits or self.kind.missing)

    @property
    def median(self) -> float | None:
        """The value that fills a gap; None if the model does not predict rows with gaps."""
        return self.parts[0].median

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The spellings of its unit, such as " cm" and "cm"."""
        unit = self.kind.unit
        return (f" {unit}", unit)[: 2 if UNIT.fullmatch(unit) else 1] if unit else ()

    @cached_property
    def _limits(self) -> dict[str, str]:
        """Maps each detection limit in training, such as <0.5, to its value. Both are literals."""
        spelled = self.kind.spelled_numbers(self.source, self.table_decimal).items()
        return {sheet.lowered(text): sheet.number(n) for text, n in spelled if is_limit(text)}

    def python_call(self, feature_names: Sequence[str]) -> str:
        arguments = self._python_arguments(feature_names[self.features[0]])
        units = f", units={self.suffixes!r}" if self.suffixes else ""
        limits = "" if self.kind.reads_limits else ", limits=False"
        return f"number({arguments}, median={self.median!r}{units}{limits})"

    def formula_term(self, cell: str, weights: Floats, *, brief: bool) -> str:
        stored = self._stored_number(cell, brief=brief)
        if self.suffixes or self._limits or not brief:
            value = f"IF(ISTEXT({cell}),{self._text_as_number(cell, brief=brief)},{stored})"
        elif self.median is None:
            value = f"IF(ISNUMBER({cell}),{stored},{sheet.ERROR})"
        elif self.fills_any_text:
            number = sheet.unless_signed_twin(cell, self.source.texts, f"{cell}+0")
            value = f"IF(ISNUMBER({cell})+ISLOGICAL({cell}),{number},{self._gap})"
        else:
            is_other = sheet.is_none_of(cell, sheet.gap_words(self.source.texts))
            word = f"IF({is_other},{sheet.ERROR},{self._gap})"
            value = f"IF(ISTEXT({cell}),{word},{stored})"
        return f"{sheet.constant(weights)}*{self._unless_code(cell, self._gap, value)}"

    @property
    def _gap(self) -> str:
        return sheet.ERROR if self.median is None else sheet.number(self.median)

    def _stored_number(self, cell: str, *, brief: bool) -> str:
        """The value of a cell that is not text."""
        value = sheet.unless_signed_twin(cell, self.source.texts, f"{cell}+0")
        if self.median is None and brief and not (self.suffixes or self._limits):
            return value  # the caller's ISNUMBER refuses an empty cell
        return f"IF({sheet.is_empty(cell)},{self._gap},{value})"

    def _text_as_number(self, cell: str, *, brief: bool) -> str:
        words, other = {'"true"': "1", '"false"': "0"}, sheet.ERROR
        if self.median is not None:
            signs = sheet.array(map(sheet.text, _NUMBER_SIGNS))
            has_sign = f"SUMPRODUCT(1*ISNUMBER(FIND({signs},{cell})))"
            other = f"IF({has_sign},{sheet.ERROR},{self._gap})"
            typos = [] if brief else filter(self._is_known_typo, self.source.texts)
            words |= dict.fromkeys(['"-"', *map(sheet.lowered, typos)], self._gap)
        word = sheet.switch(f"LOWER({sheet.trimmed(cell)})", words | self._limits, other)
        return f"IFERROR({sheet.parsed(cell, self.decimal, self.suffixes)},{word})"

    def _is_known_typo(self, text: str) -> bool:
        """Whether a training cell, such as 1O, was a gap but looks like a number to the formula."""
        # The formula ignores letter case, and "usd 5" in capitals is a number.
        is_word = all(isinstance(class_key(each), str) for each in (text, text.upper()))
        return is_word and not self.suffixes and not set(text).isdisjoint(_NUMBER_SIGNS)
