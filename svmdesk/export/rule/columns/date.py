"""A column of dates, with features for its number of days, month, weekday and hour."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from svmdesk.data.kinds.date import FIRST_SERIAL, LAST_SERIAL, SERIAL_OF_1970, DateKind
from svmdesk.data.kinds.date_spelling import DATE_PATTERNS, MONTH_NUMBERS
from svmdesk.export.rule import formula_syntax as sheet
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.model.arrays import Floats
from svmdesk.model.calendar import ASPECTS, DAY_SECONDS
from svmdesk.model.learning.parts import GAP, Encoding

_PYTHON = r'''
def date(cell, name, order, fills_gaps, numbers, categories):
    """`numbers` has an aspect, median, centre and spread; `categories` an aspect and a value."""
    aspects = {}
    if not is_gap(cell):
        moment = moment_in(fold(cell), order) + datetime.timedelta(seconds=0.5)
        aspects["days"] = (moment - datetime.datetime(1970, 1, 1)).days
        aspects |= {"month": moment.month, "weekday": moment.isoweekday(), "hour": moment.hour}
    elif not fills_gaps:
        raise ValueError(f"{name} is missing")
    x = {f: (aspects.get(a, m) - centre) / spread for f, (a, m, centre, spread) in numbers.items()}
    return x | {f: float(aspects.get(a) == value) for f, (a, value) in categories.items()}


def moment_in(text, order):
    """`order` is "dmy" or "mdy", for a date such as 01/02/2024. A time zone is ignored."""
    clock = r"(?:(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|[-+][\d:]+)?)?"
    day, hour, minute, second, noon = re.fullmatch("(.*?)" + clock, text).groups("0")
    found = next(filter(None, (re.fullmatch(each, day, re.ASCII) for each in DATES)), None)
    if found is None:
        raise ValueError(f"{text!r} is not a date that this rule can read")
    parts = found.groupdict()
    year, month, day = int(parts["year"]), parts.get("month"), parts.get("day", 1)
    if len(parts["year"]) == 2:
        year += 2000 if year <= 68 else 1900
    if month is None:
        if not order:
            raise ValueError(f"it is unclear whether {text!r} has the day or the month first")
        day, month = (parts["first"], parts["second"])[:: 1 if order == "dmy" else -1]
    hour = int(hour) if noon == "0" else int(hour) % 12 + 12 * (noon == "pm")
    second, fraction = divmod(float(second), 1)
    numbers = map(int, (year, MONTHS.get(month, month), day, hour, minute, second))
    return datetime.datetime(*numbers) + datetime.timedelta(seconds=fraction)
'''
# Each takes the date's serial number. A category is counted from 1.
_FORMULAS = {
    "days": "INT({})-DATE(1970,1,1)",
    "month": "MONTH({})",
    "weekday": "WEEKDAY({},2)",
    "hour": "HOUR({})",
}
# Where the year, the month and the day start in a text of ten characters, and its two separators.
_LAYOUTS = {"": (1, 6, 9, 5, 8), "dmy": (7, 4, 1, 3, 6), "mdy": (7, 1, 4, 3, 6)}


class DateColumn(RuleColumn[DateKind]):
    python_function = (
        f"{_PYTHON}\n\nDATES = [\n{''.join(f'    {each!r},{chr(10)}' for each in DATE_PATTERNS)}]\n"
        f"MONTHS = {MONTH_NUMBERS!r}\n"
    )

    def python_call(self, feature_names: Sequence[str]) -> str:
        names, numbers, categories = (feature_names[index] for index in self.features), "", ""
        for part in self.parts:
            if part.values is None:
                entry = part.aspect, part.median, part.centre, part.spread
                numbers += f"        {next(names)!r}: {entry!r},\n"
                continue
            for value, name in zip(part.values, islice(names, part.width), strict=True):
                number = None if value == GAP else _all_values(part).index(value) + 1
                categories += f"        {name!r}: {(part.aspect, number)!r},\n"
        name = self.source.name
        return (
            f"date(cells[{name!r}], {name!r}, order={self.kind.order!r}, "
            f"fills_gaps={self.fills_gaps}, numbers={{\n{numbers}    }}, "
            f"categories={{\n{categories}    }})"
        )

    def formula_term(self, cell: str, weights: Floats, *, brief: bool) -> str:
        gaps = sheet.gap_words(self.source.texts) if self.fills_gaps or not brief else {""}
        words = dict.fromkeys(map(sheet.lowered, sorted(gaps)), "1")
        is_gap = sheet.switch(f"LOWER({sheet.trimmed(cell)})", words, "0")
        serial = f"IF(ISTEXT({cell}),{self._serial_of_text(cell)},{self._stored_serial(cell)})"
        terms, filling = [], np.zeros(weights.shape[1])
        for part, own in self._with_weights(weights):
            aspect = _FORMULAS[part.aspect].format(serial)
            if part.values is None:
                scaled = f"({aspect}-{sheet.number(part.centre)})/{sheet.number(part.spread)}"
                terms.append(f"{sheet.constant(own)}*{scaled}")
                filling += own[0] * ((part.median or 0.0) - part.centre) / part.spread
            else:
                by_value, zeros = dict(zip(part.values, own, strict=True)), np.zeros(own.shape[1])
                rows = np.array([by_value.get(value, zeros) for value in _all_values(part)])
                terms.append(sheet.row_of(rows, aspect))
                filling += by_value.get(GAP, zeros)
        gap = sheet.constant(filling) if self.fills_gaps else sheet.ERROR
        term = f"IF(IFERROR({is_gap},1),{gap},{'+'.join(terms)})"
        return self._unless_code(cell, gap, term)

    def _with_weights(self, weights: Floats) -> Iterator[tuple[Encoding, Floats]]:
        ends = np.cumsum([part.width for part in self.parts])
        return zip(self.parts, np.split(weights, ends[:-1]), strict=True)

    def _stored_serial(self, cell: str) -> str:
        origin = f"DATE(1970,1,1)-{SERIAL_OF_1970}"  # not 0 in a workbook that counts from 1904
        tests = [f"{cell}-({origin})>={FIRST_SERIAL}", f"{cell}<={LAST_SERIAL}"]
        if order := self.kind.order:
            # A spreadsheet that expects the other order swaps day and month as it opens the file.
            tests.append(f'IFERROR(DAY(VALUE("1/2/2003")),1)={order.index("d") + 1}')
        rounded = f"ROUND({cell}*{DAY_SECONDS},0)/{DAY_SECONDS}+1E-9"
        return f"IF(AND({','.join(tests)}),{rounded},{sheet.ERROR})"

    def _serial_of_text(self, cell: str) -> str:
        """The formula for the serial number of a date that is stored as text.

        The text is ten characters in the column's order, such as 2024-01-31, and perhaps a time.
        """
        year, month, day, *marks = _LAYOUTS[self.kind.order]
        parts = [f"MID({cell},{start},{size})" for start, size in ((year, 4), (month, 2), (day, 2))]
        # Unlike DATE, DATEVALUE refuses 30 February.
        serial = "DATEVALUE(" + '&"-"&'.join(parts) + ")"
        time = f"IF(LEN({cell})>10,TIMEVALUE(MID({cell},12,11)),0)"
        separators = "&".join(f"MID({cell},{mark},1)" for mark in marks)
        fits = f'OR({separators}={{"--","//",".."}}),IFERROR(MID({cell},12,2)+0,0)<24'
        return f"IF(AND({fits}),{serial}+{time},{sheet.ERROR})"


def _all_values(part: Encoding) -> tuple[str, ...]:
    return ASPECTS[part.aspect].values or ()
