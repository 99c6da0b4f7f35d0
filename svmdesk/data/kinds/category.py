"""A column of categories, which gets a 0/1 feature for each value."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmdesk.data.booleans import with_booleans_like
from svmdesk.data.classes import class_indices, class_key, classes_of, has_value
from svmdesk.data.kinds.base import Cells, ColumnKind, KindNote, KindOptions
from svmdesk.data.kinds.profile import MOST_COUNTED_VALUES, profile
from svmdesk.data.spelling import has_leading_zero, with_unlike_units
from svmdesk.data.table import Column
from svmdesk.data.value_labels import with_labels_like
from svmdesk.data.wording import counted, first_few, quoted
from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.errors import Remedy

_TWO_LETTER_WORDS = frozenset({"no", "ok", "ja", "si", "sí"})
_GROUPS_NAMED = 3
_UNSEEN = " "  # stands for every value that training did not have; no real value is a space


@dataclass(frozen=True, kw_only=True)
class CategoryKind(ColumnKind):
    name = "category"

    @classmethod
    def recognise(cls, column: Column) -> str:
        held = profile(column)
        if held.padded:
            return f"Its numbers have leading zeros, as {quoted(held.padded)} has, so are codes."
        if mixed := with_unlike_units(column.texts):
            return f"It mixes units, as in {quoted(mixed[0])} and {quoted(mixed[-1])}."
        if held.numbers:
            return f"Its numbers are mixed with other codes, such as {quoted(held.texts[0])}."
        return "It holds text."

    @classmethod
    def for_column(cls, column: Column, options: KindOptions, variant: str = "") -> Self:
        keeps_case = options.keep_case or _case_matters(column)
        return cls(missing=options.missing or (), keeps_case=keeps_case)

    def read(self, column: Column, decimal: str, among: Mask | None = None) -> Cells:
        column = self.without_codes(column)
        found = classes_of(column, among=among, keep_case=self.keeps_case)
        # A spreadsheet drops leading zeros, so 007 and 7 are one value. It is shown as 007.
        codes = *filter(has_leading_zero, column.texts), *with_unlike_units(column.texts)
        spellings = {class_key(text): text for text in codes}
        values = tuple(spellings.get(class_key(each.name), each.name) for each in found)
        return Cells(self._indices(column, values), values)

    def read_new(
        self, column: Column, decimal: str, known: tuple[str, ...], mean: float
    ) -> tuple[Column, Cells]:
        column = self.without_codes(spelled_like(column, known))
        return column, Cells(self._indices(column, known), (*known, _UNSEEN))

    def times(self, column: Column, decimal: str) -> None:
        return None

    def _indices(self, column: Column, values: tuple[str, ...]) -> Floats:
        """Each cell's index in `values`; len(values) for any other value, and NaN for a gap."""
        indices = class_indices(column, values, keep_case=self.keeps_case)
        return np.where(indices >= 0, indices, np.where(has_value(column), len(values), np.nan))

    def notes(self, column: Column) -> Iterator[KindNote]:
        held = profile(self.without_codes(column))
        if held.padded:
            text = f"{column.name} is read as categories, as {quoted(held.padded)} has a leading 0."
            yield KindNote(text, Remedy("kind", (f"{column.name}=number",)))
        elif with_unlike_units(column.texts):
            text = f"{column.name} is read as categories, as it mixes percentages and money."
            yield KindNote(text, Remedy("kind", (f"{column.name}=number",)))
        elif held.numbers > held.words > 0 and column.declared is None:
            text = (
                f"{column.name} is mostly numbers but is read as categories, for "
                f"{counted(held.words, 'cell')} such as {quoted(held.texts[0])}."
            )
            yield KindNote(text, Remedy("kind", (f"{column.name}=number",)))
        if groups := _spellings_by_case(held.texts):
            named = first_few([" and ".join(map(quoted, each)) for each in groups], _GROUPS_NAMED)
            if self.keeps_case:
                yield KindNote(f"In {column.name}, letter case tells values apart: {named}.")
            else:
                text = f"In {column.name}, spellings that differ in case are merged: {named}."
                yield KindNote(text, Remedy("keep_case"))


def spelled_like(column: Column, known: tuple[str, ...]) -> Column:
    """The column, with its value labels and booleans spelled as they were in training."""
    return with_booleans_like(with_labels_like(column, known), known)


def _case_matters(column: Column) -> bool:
    held = profile(column)
    groups = _spellings_by_case(held.texts)
    keys = (str(class_key(spellings[0])) for spellings in groups)
    has_codes = any(len(key) == 2 and key.isalpha() for key in set(keys) - _TWO_LETTER_WORDS)
    return bool(groups) and (column.declared is not None or held.values == 1 or has_codes)


def _spellings_by_case(texts: list[str]) -> list[list[str]]:
    """The groups of texts that differ only in letter case."""
    groups: dict[str | float, dict[str | float, str]] = {}
    for text in texts[: 2 * MOST_COUNTED_VALUES]:
        groups.setdefault(class_key(text), {}).setdefault(class_key(text, True), text.strip())
    return [sorted(group.values()) for group in groups.values() if len(group) > 1]
