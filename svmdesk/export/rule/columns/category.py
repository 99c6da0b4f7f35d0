"""A column of categories, with a 0/1 feature for each value."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from svmdesk.data.booleans import boolean_aliases
from svmdesk.data.classes import class_key
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.export.rule import formula_syntax as sheet
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.parts import GAP

_PYTHON = '''
def category(cell, name, decimal, thousands, fills_gaps, values, keep_case=False):
    """A 0/1 feature for each value, and under None for a gap. An unseen value sets none."""
    key = number_in(cell, decimal, thousands, known=values)
    if key is None:
        key = fold(cell, keep_case)
    if key not in values and hasattr(cell, "isoformat"):
        key = key.removesuffix(" 00:00:00")
    if cell is None or (key not in values and is_gap(cell)):
        if not fills_gaps:
            raise ValueError(f"{name} is missing")
        key = None
    return {feature: float(feature == values.get(key)) for feature in values.values()}
'''
_LONGEST_PLAIN_WORD = 20


class CategoryColumn(RuleColumn[CategoryKind]):
    """Writes a column of categories into a rule.

    Its features are counted from 0. A value that training did not have sets none of them.
    """

    python_function = _PYTHON

    @cached_property
    def feature_by_key(self) -> dict[str | float, int]:
        """Maps each value's `class_key`, and each alias of a boolean, to its feature."""
        features = {value: feature for feature, value in enumerate(self.parts[0].values or ())}
        features.pop(GAP, None)
        features |= {alias: features[value] for alias, value in boolean_aliases(features).items()}
        return {class_key(name, self.kind.keeps_case): each for name, each in features.items()}

    @property
    def gap_feature(self) -> int | None:
        """The feature that marks a missing value, or None if no training row had one."""
        values = self.parts[0].values or ()
        return values.index(GAP) if GAP in values else None

    @property
    def takes_numbers(self) -> bool:
        return bool(self._number_rows) and not any(map(sheet.converts_on_opening, self._word_rows))

    def python_call(self, feature_names: Sequence[str]) -> str:
        values = dict[str | float | None, int](self.feature_by_key.items())
        if self.gap_feature is not None:
            values[None] = self.gap_feature
        names = [feature_names[feature] for feature in self.features]
        lines = "".join(f"        {key!r}: {names[index]!r},\n" for key, index in values.items())
        arguments = f"{self._python_arguments(self.source.name)}, fills_gaps={self.fills_gaps}"
        arguments += ", keep_case=True" if self.kind.keeps_case else ""
        return f"category({arguments}, values={{\n{lines}    }})"

    def formula_term(self, cell: str, weights: Floats, *, brief: bool) -> str:
        """A formula that looks up the cell's value and takes its row of the weights (from 1)."""
        weights = np.vstack([weights, np.zeros(weights.shape[1])])  # for an unseen value
        stored = f"IF({sheet.is_empty(cell)},{self._gap_row},{self._row_of_stored(cell)})"
        row = f"IF(ISTEXT({cell}),{self._row_of_text(cell, brief=brief)},{stored})"
        return sheet.row_of(weights, self._unless_code(cell, self._gap_row, row))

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
        # Without filling, the brief term gives an error for these as for any unknown text.
        gaps = sheet.gap_words(texts) if self.fills_gaps or not brief else ()
        spellings = dict.fromkeys(sorted(gaps), self._gap_row)
        keys = ((text, class_key(text, self.kind.keeps_case)) for text in texts)
        known = {text: words[key] for text, key in keys if key in words} | words
        exact = {}
        if self.kind.keeps_case:  # SWITCH ignores letter case, as `class_key` does for booleans
            exact = {t: row for t, row in known.items() if t.lower() not in ("true", "false")}
        spellings |= {text: row for text, row in known.items() if text not in exact}
        cases = {sheet.lowered(text): row for text, row in spellings.items()}
        other = sheet.ERROR
        if numbers := self._number_rows:
            other = sheet.switch(sheet.parsed(cell, self.decimal), numbers, self._unseen_row)
        if not brief:
            other = f"IF({_is_plain_word(cell)},{self._unseen_row},{other})"
        if any("\n" in text for text in texts):
            cell = f'SUBSTITUTE({cell},CHAR(10)," ")'
        other = sheet.switch(f"LOWER({sheet.trimmed(cell)})", cases, other)
        matches = {f"EXACT({sheet.trimmed(cell)},{sheet.text(t)})": row for t, row in exact.items()}
        return sheet.switch("TRUE", matches, other)

    def _row_of_stored(self, cell: str) -> str:
        """The formula for the row of weights of a cell that holds a number, date or boolean.

        Such a cell may have been text in the file, such as 1-2, that the spreadsheet converted.
        """
        words, numbers, unseen = self._word_rows, self._number_rows, self._unseen_row
        other = sheet.ERROR if any(re.search(r"\d", word) for word in words) else unseen
        if converted := list(filter(sheet.converts_on_opening, words)):
            # No match divides by zero, and the offset puts two matches past the last row.
            rows = sheet.array(str(10_000 + int(words[word])) for word in converted)
            total = f"SUMPRODUCT({sheet.matches_converted(cell, converted)}*{rows})"
            other = f"ROUND(1/(1/MAX(0,{total}-10000)),0)"
        row = sheet.unless_signed_twin(cell, words, sheet.switch(cell, numbers, other))
        if numbers or "true" in words or "false" in words:
            true, false = (words.get(word, unseen) for word in ("true", "false"))
            return f"IF(ISLOGICAL({cell}),IF({cell},{true},{false}),{row})"
        return row


def _is_plain_word(cell: str) -> str:
    """Whether the text is too short and plain to be another spelling of a known value."""
    count = _LONGEST_PLAIN_WORD
    positions = sheet.array(map(str, range(1, count + 1)))
    letters = f'MID(LOWER({cell})&REPT(" ",{count}),{positions},1)'
    plain = f'SUMPRODUCT(1*ISNUMBER(FIND({letters},"{sheet.PLAIN_LETTERS}")))'
    return f"AND(LEN({cell})<={count},{plain}={count})"
