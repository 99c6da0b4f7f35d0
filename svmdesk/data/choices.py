"""Which columns and classes of a table are used, and how."""

from dataclasses import dataclass, replace

from svmdesk.data.kinds import Kind, profile
from svmdesk.data.table import Table


@dataclass(frozen=True)
class Choices:
    label: int
    # The +1 class alone, against all the rest; the +1 and the −1 class; or three or more.
    classes: tuple[str, ...]
    features: tuple[int, ...]
    text: frozenset[int] = frozenset()  # the features that are read as text
    units: tuple[tuple[int, str], ...] = ()  # those whose cells carry a unit, each with it
    fill: bool = False  # whether rows with gaps are kept

    @property
    def has_several_classes(self) -> bool:
        return len(self.classes) > 2

    def with_features(self, table: Table, features: tuple[int, ...]) -> "Choices":
        """A column that is a feature already is read as before; a new one by what it holds."""
        kept = set(features) & set(self.features)
        text = set(self.text & kept)
        units = {index: unit for index, unit in self.units if index in kept}
        for index in set(features) - kept:
            held = profile(table.columns[index])
            if held.kind is Kind.TEXT:
                text.add(index)
            elif held.kind is Kind.MEASURES:
                units[index] = held.unit
        ordered = tuple(sorted(features)) if text else features
        return replace(
            self, features=ordered, text=frozenset(text), units=tuple(sorted(units.items()))
        )
