"""The rule as a spreadsheet formula for the file's first row of data."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.spelling import MISSING
from svmdesk.export.rule import formula_syntax as sheet
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.export.rule.columns.registry import rule_columns
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.tasks.voting import lowest_positive_score

_MAX_CHARACTERS = 8192
# Excel keeps 15 digits of a constant, so a score may be off by this share of its terms' sizes.
_RELATIVE_ROUNDING = 2e-14
_SAMPLED_ROWS = 1000
# A spreadsheet stores a date as its number of days since 1900. These are in 1954 and 2119.
_FIRST_DATE, _LAST_DATE = 20_000, 80_000
_STEEP = "1E30"  # ATAN of a score times this is ±π/2


def as_formula(analysis: Analysis) -> str:
    """Raises InputError if the table was transposed, or the formula is too long for Excel."""
    if analysis.table.transposed:
        raise InputError("A formula needs a row for each point, and this table was transposed.")
    for brief in (False, True):
        formula = _formula(analysis, brief=brief)
        if len(formula) <= _MAX_CHARACTERS:
            return formula
    raise InputError(
        f"The formula would have {len(formula):,} characters, and Excel takes at most "
        f"{_MAX_CHARACTERS:,}. Copy the rule as Python, or use Predict."
    )


def is_formula_brief(analysis: Analysis) -> bool:
    """Whether the full formula is too long for Excel, so that one that reads less is given."""
    return len(_formula(analysis, brief=False)) > _MAX_CHARACTERS


def formula_cells(analysis: Analysis) -> list[str]:
    """The addresses of the cells that the formula reads."""
    return [_address(analysis, column) for column in rule_columns(analysis)]


def _formula(analysis: Analysis, *, brief: bool) -> str:
    write = _vote if analysis.has_several_classes else _comparison
    return (write if analysis.has_classes else _estimate)(analysis, brief=brief)


def _estimate(analysis: Analysis, *, brief: bool) -> str:
    """The formula for regression."""
    machine = analysis.required_linear()
    score = _scores(analysis, machine.w[:, None], np.array([machine.b]), brief=brief)
    return f"=EXP({score})" if machine.settings.log_target else f"={score}"


def _comparison(analysis: Analysis, *, brief: bool) -> str:
    """The formula for two classes, which compares the score with the threshold."""
    classifier = analysis.required_classifier()
    (machine,), (tolerance,) = classifier.linear_machines, _tolerances(classifier)
    score = _scores(analysis, machine.w[:, None], np.array([machine.b]), brief=brief)
    least = lowest_positive_score(classifier.threshold) - tolerance
    if classifier.threshold > 0:  # a score within rounding of 0 is 0, and so below the threshold
        least = max(least, tolerance)
    negative, positive = map(sheet.text, classifier.classes)
    return f"=IF({score}>={sheet.number(float(least))},{positive},{negative})"


def _vote(analysis: Analysis, *, brief: bool) -> str:
    """The formula for several classes. Arrays let it read each cell once without the newer LET.

    One array holds each pair's score and then each class's sum of scores. ATAN turns a pair's
    score into ±π/2, which is its vote, and squeezes a sum so that it can only break a tie. MMULT
    adds these up for each class. The last two digits of the largest total name its class.
    """
    classifier = analysis.required_classifier()
    machines, count = classifier.linear_machines, len(classifier.classes)
    signs = np.zeros((len(machines), count))
    for row, machine in zip(signs, machines, strict=True):
        row[list(machine.pair)] = -1, 1
    weights = np.column_stack([machine.w for machine in machines])
    biases = np.array([machine.b for machine in machines])
    scores = _scores(
        analysis,
        np.hstack([weights, weights @ signs]),
        np.concatenate([biases + _tolerances(classifier), biases @ signs]),
        brief=brief,
    )
    steepness = ",".join([_STEEP] * len(machines) + ["1"] * count)
    tally = sheet.constant(np.vstack([2 * signs, np.eye(count)]))
    totals = f"ROUND(MMULT(ATAN(({scores})*{{{steepness}}}),{tally})*1E9,0)*100"
    # The first class gets the highest number, since it wins among equal totals.
    winner = f"MOD(SUMPRODUCT(MAX({totals}+{sheet.constant(np.arange(count, 0.0, -1))})),100)"
    return f"=CHOOSE({winner},{','.join(map(sheet.text, reversed(classifier.classes)))})"


def _scores(analysis: Analysis, weights: Floats, biases: Floats, *, brief: bool) -> str:
    """x·weights + biases, where `weights` has a row for each feature."""
    terms = [
        column.formula_term(_address(analysis, column), weights[column.features], brief=brief)
        for column in rule_columns(analysis)
    ]
    if analysis.dataset.fills_gaps:
        terms.append(f"IF({_count_of_values(analysis)},0,{sheet.ERROR})")
    if test := _has_date_among_numbers(analysis, brief=brief):
        terms.append(f"IF({test},{sheet.ERROR},0)")
    if brief and (count := _count_of_unread_texts(analysis)):
        terms.append(f"IF({count},{sheet.ERROR},0)")
    first, *rest = *terms, sheet.constant(biases)
    return first + "".join(term if term.startswith("-") else f"+{term}" for term in rest)


def _has_date_among_numbers(analysis: Analysis, *, brief: bool) -> str:
    """A test for a date or a time, which the model reads as a gap and a formula as a number.

    The cell's format shows it. So does its size, in a column of numbers far smaller than dates.
    """
    columns = [column for column in rule_columns(analysis) if column.takes_numbers]
    if not columns:
        return ""
    cells = [_address(analysis, column) for column in columns]
    codes = list(map(sheet.format_code, cells))
    if not brief:  # in LibreOffice, a boolean has the code of an unknown date format
        pairs = zip(cells, codes, strict=True)
        codes = [f'IF(ISNUMBER({cell})>ISLOGICAL({cell}),{code},"")' for cell, code in pairs]
    small = [each for each in columns if each.largest < _FIRST_DATE / 2 and not each.kind.missing]
    counts = (
        f'COUNTIFS({run},">{_FIRST_DATE}",{run},"<{_LAST_DATE}")'
        for run, _ in _runs(analysis, small)
    )
    return "+".join([sheet.has_date_format("&".join(codes)), *counts])


def _runs(
    analysis: Analysis, columns: Iterable[RuleColumn[ColumnKind]]
) -> Iterator[tuple[str, list[RuleColumn[ColumnKind]]]]:
    """Each run of adjacent columns, after the address of its range."""
    ordered = sorted(columns, key=lambda column: column.position)
    for _, run in groupby(enumerate(ordered), lambda each: each[1].position - each[0]):
        adjacent = [column for _, column in run]
        yield f"{_address(analysis, adjacent[0])}:{_address(analysis, adjacent[-1])}", adjacent


def _count_of_values(analysis: Analysis) -> str:
    """A formula that counts the row's features that are not gaps.

    A row with none gets no prediction.
    """
    counts = []
    for cells, adjacent in _runs(analysis, rule_columns(analysis)):
        codes = {code.lower() for column in adjacent for code in column.kind.missing}
        counts.append(f"SUMPRODUCT({sheet.is_none_of(cells, MISSING | codes)}-ISERROR({cells}))")
    return "+".join(counts)


def _count_of_unread_texts(analysis: Analysis) -> str:
    """A formula that counts the texts which the brief terms fill, although they are no gaps.

    One test for a whole range is far shorter than one in each term.
    """
    counts = []
    for cells, adjacent in _runs(analysis, (c for c in rule_columns(analysis) if c.fills_any_text)):
        gaps = sheet.gap_words(text for column in adjacent for text in column.source.texts)
        counts.append(f"SUMPRODUCT(ISTEXT({cells})*{sheet.is_none_of(cells, gaps)})")
    return "+".join(counts)


def _tolerances(classifier: Classifier) -> Floats:
    """For each pair, how far below 0 rounding may push the score of a point on the boundary."""
    X = classifier.points.X
    magnitudes = abs(X[:: 1 + X.shape[0] // _SAMPLED_ROWS])
    sizes = (
        np.median(np.asarray(magnitudes @ np.abs(m.w))) + abs(m.b)
        for m in classifier.linear_machines
    )
    return np.array([float(f"{max(_RELATIVE_ROUNDING * size, 1e-14):.0e}") for size in sizes])


def _address(analysis: Analysis, column: RuleColumn[ColumnKind]) -> str:
    table = analysis.table
    row = int(table.lines[0]) - table.record_offset
    return f"{_letters(column.position)}{max(row, 2 if table.has_header else 1)}"


def _letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
