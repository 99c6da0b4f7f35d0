"""What the Python rule and the formula need from any kind of column."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.table import Column
from svmdesk.export.rule import formula_syntax as sheet
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.parts import Encoding

Kind_co = TypeVar("Kind_co", bound=ColumnKind, covariant=True)


@dataclass(frozen=True)
class RuleColumn(ABC, Generic[Kind_co]):
    source: Column
    kind: Kind_co
    parts: tuple[Encoding, ...]
    position: int  # in a spreadsheet, with A as 0
    features: range  # the indices of the features that it is encoded as
    table_decimal: str
    fills_gaps: bool

    python_function: ClassVar[str]
    """The source of the function that `python_call` calls."""

    @abstractmethod
    def python_call(self, feature_names: Sequence[str]) -> str:
        """An expression that gives this column's features of `cells`, as a dict by name."""

    @abstractmethod
    def formula_term(self, cell: str, weights: Floats, *, brief: bool) -> str:
        """The formula for the cell's contribution to the scores.

        `weights` has a row for each of this column's features, and a column for each score.

        A spreadsheet has no regular expressions and no Unicode normalisation. So the term accepts
        the cells whose meaning it can be sure of, and gives an error for the rest. A `brief` term
        accepts fewer cells, which lets a model with many columns fit into one formula.
        """

    @property
    def takes_numbers(self) -> bool:
        """Whether a date or a time in its cell would pass for a number that means something."""
        return False

    @property
    def fills_any_text(self) -> bool:
        """Whether its brief term takes all text for a gap, so that the formula must check it."""
        return False

    @cached_property
    def decimal(self) -> str:
        """The decimal mark of its cells."""
        return self.table_decimal

    @cached_property
    def largest(self) -> float:
        """The largest magnitude among its numbers."""
        return float(np.fmax.reduce(np.abs(self.source.numbers), initial=0.0))

    @property
    def python_cell(self) -> str:
        """An expression for this column's cell of `row`."""
        cell, codes = f"cell_in(row, {self.source.name!r})", list(map(class_key, self.kind.missing))
        return f"unless_code({cell}, {codes!r}, {self.decimal!r})" if codes else cell

    def _python_arguments(self, name: str) -> str:
        return (
            f"cells[{self.source.name!r}], {name!r}, "
            f"decimal={self.decimal!r}, thousands={self.largest >= 1000}"
        )

    def _unless_code(self, cell: str, gap: str, value: str) -> str:
        """The formula `value`, or `gap` if the cell holds a code for a missing value."""
        if not (codes := self.kind.missing):
            return value
        tests = [f"LOWER({sheet.trimmed(cell)})={sheet.lowered(code)}" for code in codes]
        if numbers := [sheet.number(k) for k in map(class_key, codes) if isinstance(k, float)]:
            number = f"IF(ISNUMBER({cell}),{cell},{sheet.parsed(cell, self.decimal)})"
            tests.append(f"IFERROR(OR({number}={sheet.array(numbers)}),0)")
        return f"IF(IFERROR(OR({','.join(tests)}),0),{gap},{value})"
