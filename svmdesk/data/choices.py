"""Which columns and classes of a table are used, and how."""

from dataclasses import dataclass, replace
from functools import cached_property

from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.table import Table


@dataclass(frozen=True)
class Choices:
    label: int
    # The +1 class alone, against all the rest; the +1 and the −1 class; or three or more.
    classes: tuple[str, ...]
    features: tuple[int, ...]
    kinds: tuple[ColumnKind, ...]  # one for each column of the table
    fill: bool = False  # whether rows with gaps are kept

    @property
    def has_several_classes(self) -> bool:
        return len(self.classes) > 2

    @property
    def keeps_case(self) -> bool:
        """Whether letter case tells the classes apart."""
        return self.kinds[self.label].keeps_case

    @cached_property
    def text(self) -> frozenset[int]:
        """The features whose cells are not numbers."""
        return frozenset(index for index in self.features if not self.kinds[index].holds_numbers)

    def with_features(self, table: Table, features: tuple[int, ...]) -> "Choices":
        """Features keep the order given, unless one is text: then they have the table's."""
        are_numbers = all(self.kinds[index].holds_numbers for index in features)
        return replace(self, features=features if are_numbers else tuple(sorted(features)))
