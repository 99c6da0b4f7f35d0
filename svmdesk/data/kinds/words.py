"""A column of free text, which gets a TF-IDF feature for each word."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from svmdesk.data.classes import has_value
from svmdesk.data.kinds.base import Cells, ColumnKind, KindNote, KindOptions
from svmdesk.data.kinds.profile import Kind, profile
from svmdesk.data.table import Column
from svmdesk.model.arrays import Mask
from svmdesk.model.errors import InputError
from svmdesk.model.texts import Texts, words_of

_FEWEST_WORDS = 5  # in a text, on average
_SAMPLED_TEXTS = 2000

# So that a column's texts are split into words only once, however often it is read.
_READ = WeakKeyDictionary[Column, dict[tuple[str, ...], Cells]]()


@dataclass(frozen=True, kw_only=True)
class WordsKind(ColumnKind):
    name = "words"

    @classmethod
    def recognise(cls, column: Column) -> str | None:
        held = profile(column)
        if held.kind is not Kind.TEXT or 2 * len(held.texts) <= max(held.filled, 2):
            return None
        sample = held.texts[:: 1 + len(held.texts) // _SAMPLED_TEXTS]
        # Counted between spaces, or an address of the web would pass for a sentence.
        words = sum(any(map(str.isalpha, run)) for text in sample for run in text.split())
        if words < _FEWEST_WORDS * len(sample):
            return None
        return f"It is free text, of {words / len(sample):.0f} words on average."

    @classmethod
    def for_column(cls, column: Column, options: KindOptions, variant: str = "") -> Self:
        return cls(missing=options.missing or ())

    @property
    def noun(self) -> str:
        return "text"

    def check(self, column: Column) -> None:
        if not any(map(words_of, profile(column).texts)):
            raise InputError(f"{column.name} has no words.")

    def read(self, column: Column, decimal: str, among: Mask | None = None) -> Cells:
        known = _READ.setdefault(column, {})
        if self.missing not in known:
            known[self.missing] = _cells(self.without_codes(column))
        return known[self.missing]

    def read_new(
        self, column: Column, decimal: str, known: tuple[str, ...], mean: float
    ) -> tuple[Column, Cells]:
        return self.without_codes(column), self.read(column, decimal)

    def size(self, column: Column, most_words: int, most_cells: int) -> tuple[int, int]:
        """How many different words it has, and about how many cells of their features are not 0.

        Counting takes long, so it stops at one more than `most_words`. Past `most_cells` it is not
        begun, and the words are given as 0.
        """
        sample = column.sampled(_SAMPLED_TEXTS)
        rows = len(sample.numbers)
        in_sample = sum(len(set(words_of(sample.text(row)))) for row in range(rows))
        if (cells := in_sample * len(column.numbers) // max(1, rows)) > most_cells:
            return 0, cells
        texts = self.read(column, ".").values
        assert isinstance(texts, Texts)
        counted = texts.counted_up_to(most_words)
        return len(counted.words) if counted else most_words + 1, cells

    def times(self, column: Column, decimal: str) -> None:
        return None

    def notes(self, column: Column) -> Iterator[KindNote]:
        yield from ()


def _cells(column: Column) -> Cells:
    rows, numbers = np.flatnonzero(has_value(column)), np.full(len(column.numbers), np.nan)
    texts = list(map(column.text, rows.tolist()))
    indices = {text: index for index, text in enumerate(sorted(set(texts)))}
    numbers[rows] = [indices[text] for text in texts]
    return Cells(numbers, Texts(indices))
