"""A column of categories, with a 0/1 feature for each value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmdesk.data.classes import class_key
from svmdesk.data.spelling import MISSING, is_missing
from svmdesk.export.rule import formula_syntax as sheet
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.model.arrays import Floats

_PYTHON = '''
def category(cell, name, decimal, thousands, fills_gaps, values):
    """A 0/1 feature for each value, and under None for a gap. An unseen value sets none."""
    key = number_in(cell, decimal, thousands, known=values)
    if key is None:
        key = fold(cell)
    if key not in values and hasattr(cell, "isoformat"):
        key = key.removesuffix(" 00:00:00") if cell == cell else ""  # pandas' NaT is a gap
    if cell is None or (key not in values and (key == "" or str(cell).strip().casefold() in GAPS)):
        if not fills_gaps:
            raise ValueError(f"{name} is missing")
        key = None
    return {feature: float(feature == values.get(key)) for feature in values.values()}
'''
_PLAIN_LETTERS = "abcdefghijklmnopqrstuvwxyz _/.?"
_LONGEST_PLAIN_WORD = 20


@dataclass(frozen=True)
class CategoryColumn(RuleColumn):
    """Its features are counted from 0. A value that training did not have sets none of them."""

    feature_by_key: dict[str | float, int]  # by `class_key`, with the aliases of booleans
    gap_feature: int | None  # None if no training row had a gap
    fills_gaps: bool

    python_function = f"{_PYTHON}\n\nGAPS = {sorted(MISSING)!r}\n"

    def python_call(self, feature_names: Sequence[str]) -> str:
        values = dict[str | float | None, int](self.feature_by_key.items())
        if self.gap_feature is not None:
            values[None] = self.gap_feature
        names = [feature_names[feature] for feature in self.features]
        lines = "".join(f"        {key!r}: {names[index]!r},\n" for key, index in values.items())
        arguments = f"{self._python_arguments(self.source.name)}, fills_gaps={self.fills_gaps}"
        return f"category({arguments}, values={{\n{lines}    }})"

    def formula_term(self, cell: str, weights: Floats, *, brief: bool) -> str:
        """Looks the cell up to get a row of the weights, counted from 1."""
        weights = np.vstack([weights, np.zeros(weights.shape[1])])  # for an unseen value
        stored = f"IF({sheet.is_empty(cell)},{self._gap_row},{self._row_of_stored(cell)})"
        row = f"IF(ISTEXT({cell}),{self._row_of_text(cell, brief=brief)},{stored})"
        column = 1 if weights.shape[1] == 1 else 0  # 0 gives the whole row
        return f"INDEX({sheet.constant(weights)},{row},{column})"

    @property
    def _unseen_row(self) -> str:
        return str(len(self.features) + 1)

    @property
    def _gap_row(self) -> str:
        if not self.fills_gaps:
            return sheet.ERROR
        return self._unseen_row if self.gap_feature is None else str(self.gap_feature + 1)

    @property
    def _word_rows(self) -> dict[str, str]:
        features = self.feature_by_key.items()
        return {key: str(index + 1) for key, index in features if isinstance(key, str)}

    @property
    def _number_rows(self) -> dict[str, str]:
        features = self.feature_by_key.items()
        return {sheet.number(key): str(i + 1) for key, i in features if isinstance(key, float)}

    def _row_of_text(self, cell: str, *, brief: bool) -> str:
        texts, words = self.source.texts, self._word_rows
        gaps = {"", *filter(is_missing, texts)}
        if not brief:
            gaps |= {"#n/a", *(word for word in MISSING if set(word) <= set(_PLAIN_LETTERS))}
        spellings = dict.fromkeys(sorted(gaps), self._gap_row)
        spellings |= {text: words[key] for text in texts if (key := class_key(text)) in words}
        cases = {sheet.lowered(text): row for text, row in (spellings | words).items()}
        other = sheet.ERROR
        if numbers := self._number_rows:
            other = sheet.switch(sheet.parsed(cell, self.decimal), numbers, self._unseen_row)
        if not brief:
            other = f"IF({_is_plain_word(cell)},{self._unseen_row},{other})"
        if any("\n" in text for text in texts):
            cell = f'SUBSTITUTE({cell},CHAR(10)," ")'
        return sheet.switch(f"LOWER({sheet.trimmed(cell)})", cases, other)

    def _row_of_stored(self, cell: str) -> str:
        """For a number, a date or a boolean. It may have been text, such as 1-2, in the file."""
        words, numbers, unseen = self._word_rows, self._number_rows, self._unseen_row
        other = sheet.ERROR if any(re.search(r"\d", word) for word in words) else unseen
        if converted := list(filter(sheet.converts_on_opening, words)):
            # No match divides by zero, and the offset puts two matches past the last row.
            rows = sheet.array(str(10_000 + int(words[word])) for word in converted)
            total = f"SUMPRODUCT({sheet.matches_converted(cell, converted)}*{rows})"
            other = f"ROUND(1/(1/MAX(0,{total}-10000)),0)"
        row = sheet.switch(cell, numbers, other)
        if numbers or "true" in words or "false" in words:
            true, false = (words.get(word, unseen) for word in ("true", "false"))
            return f"IF(ISLOGICAL({cell}),IF({cell},{true},{false}),{row})"
        return row


def _is_plain_word(cell: str) -> str:
    """Whether the text is too short and plain to be another spelling of a known value."""
    count = _LONGEST_PLAIN_WORD
    positions = sheet.array(map(str, range(1, count + 1)))
    letters = f'MID(LOWER({cell})&REPT(" ",{count}),{positions},1)'
    plain = f'SUMPRODUCT(1*ISNUMBER(FIND({letters},"{_PLAIN_LETTERS}")))'
    return f"AND(LEN({cell})<={count},{plain}={count})"
