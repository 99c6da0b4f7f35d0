"""What the Python rule and the formula need from any kind of column."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from svmdesk.data.table import Column
from svmdesk.model.arrays import Floats


@dataclass(frozen=True)
class RuleColumn(ABC):
    source: Column
    position: int  # in a spreadsheet, with A as 0
    features: range  # the indices of the features that it is encoded as
    decimal: str  # the decimal mark of its cells
    largest: float  # the largest magnitude among its numbers

    python_function: ClassVar[str]
    """The source of the function that `python_call` calls."""

    @abstractmethod
    def python_call(self, feature_names: Sequence[str]) -> str:
        """An expression that gives this column's features of `row`, as a dict by name."""

    @abstractmethod
    def formula_term(self, cell: str, weights: Floats, *, brief: bool) -> str:
        """The cell's contribution to the scores. `weights` is this column's features × scores.

        A spreadsheet has no regular expressions and no Unicode normalisation. So the term accepts
        the cells whose meaning it can be sure of, and gives an error for the rest. A `brief` term
        accepts fewer cells, which lets a model with many columns fit into one formula.
        """

    def _python_arguments(self, name: str) -> str:
        return (
            f"cell_in(row, {self.source.name!r}), {name!r}, "
            f"decimal={self.decimal!r}, thousands={self.largest >= 1000}"
        )
