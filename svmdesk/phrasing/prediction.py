"""Sentences that summarise the prediction of a table, and the warning for each of its rows."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from svmdesk.analysis.concerns import Cause, Concern
from svmdesk.analysis.prediction import MAX_NAMED, Prediction
from svmdesk.data.classes import classes_of, has_value
from svmdesk.data.formulas import formula_warning
from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.model.arrays import Indices
from svmdesk.model.tasks.outliers import UNUSUAL, Flag
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.reasons import reasons_of_rows

NO_PROBABILITIES = (
    "needs two classes that each have at least 2 training rows. A model file that svmdesk 2.0 "
    "saved for three or more classes has no probabilities: export it again."
)
_COPIED_ROWS = 2000
_NO_FEATURE = "every feature is missing"
_INTERVAL = "For 90% of rows like those in training, the true value lies between low and high."
_NO_INTERVAL = "There were too few training rows for a 90% interval, so low and high are empty."


def prediction_summary(prediction: Prediction) -> str:
    sentences = [scored_sentence(prediction)]
    if prediction.model.plan.predicts_numbers:
        sentences.append(interval_sentence(prediction))
    return " ".join(sentences + result_sentences(prediction) + prediction_caveats(prediction))


def scored_sentence(prediction: Prediction) -> str:
    scored = len(prediction.scored)
    text = f"{prediction.table.name}: {counted(scored, 'row')} scored"
    if prediction.filled_rows:
        text += f", {prediction.filled_rows:,} of them with gaps filled"
    if missing := len(prediction.table.lines) - scored:
        text += f", and {missing:,} left empty for a missing value"
    return text + "."


def result_sentences(prediction: Prediction) -> list[str]:
    """The share of unusual rows, or how well the rows that have a label were predicted."""
    sentences, scored = [], len(prediction.scored)
    if isinstance(prediction.model.predictor.rule, Flag):
        unusual = int(np.count_nonzero(prediction.decisions.predicted == UNUSUAL))
        sentences.append(f"Unusual: {unusual:,} ({percent(unusual / max(1, scored))}).")
    elif prediction.unknown_labels:
        names = first_few([quoted(name) for name in prediction.unknown_labels], MAX_NAMED)
        sentences.append(f"No accuracy is given, as training had no label {names}.")
    elif prediction.model.plan.predicts_numbers and prediction.truth is not None:
        if (known := prediction.is_labelled).any():
            error = float(np.abs(prediction.decisions.predicted - prediction.truth)[known].mean())
            labelled = counted(int(known.sum()), "labelled row")
            sentences.append(f"Mean absolute error on its {labelled}: {number(error)}.")
    elif prediction.confusion is not None:
        labelled = counted(prediction.confusion.total, "labelled row")
        sentences.append(f"Accuracy on its {labelled}: {percent(prediction.confusion.accuracy)}.")
        if prediction.other_classes:
            others = counted(prediction.other_classes, "row")
            sentences.append(f"That leaves out {others} of other classes.")
    return sentences


def interval_sentence(prediction: Prediction) -> str:
    return _NO_INTERVAL if prediction.interval is None else _INTERVAL


def prediction_caveats(prediction: Prediction, index: Sequence[object] | None = None) -> list[str]:
    """Warnings about unreadable cells, uncalculated formulas, and values unlike training's.

    Rows are named by their line of the file, or by their entry in `index`.
    """

    def place(row: int) -> str:
        return f"line {prediction.table.lines[row]}" if index is None else f"index {index[row]}"

    unreadable, unseen, far = (
        [concern for concern in prediction.concerns if concern.cause is cause]
        for cause in (Cause.UNREADABLE, Cause.UNSEEN, Cause.FAR)
    )
    sentences = []
    for name in dict.fromkeys(concern.kind.noun for concern in unreadable):
        cells = _cells(place, [each for each in unreadable if each.kind.noun == name])
        sentences.append(f"Not a {name}, so taken as a gap: {cells}.")
    if warning := formula_warning(prediction.columns):
        sentences.append(warning)
    if len(sparse := prediction.scored[prediction.is_mostly_filled[prediction.scored]]):
        if index is None:
            lines = [str(line) for line in prediction.table.lines[sparse[:MAX_NAMED]]]
            where = f"line{'s' * (len(sparse) > 1)} {listed(lines, len(sparse))}"
        else:
            where = listed(list(map(place, sparse[:MAX_NAMED].tolist())), len(sparse))
        sentences.append(f"Most features are missing, and were filled, in {where}.")
    if unseen:
        named = list(map(_unseen_values, unseen[:MAX_NAMED]))
        if (more := len(unseen) - MAX_NAMED) > 0:
            named.append(f"values in {counted(more, 'more column')}")
        sentences.append(
            f"Training had no such value, so it matches none of the categories: {'; '.join(named)}."
        )
    if wordless := [each for each in prediction.concerns if each.cause is Cause.NO_WORDS]:
        cells = _cells(place, wordless)
        sentences.append(f"No word was seen in training, so the text says nothing: {cells}.")
    if rescaled := [c for c in prediction.concerns if c.cause in (Cause.PERCENT, Cause.NO_PERCENT)]:
        cells = _cells(place, rescaled)
        sentences.append(f"Percent signs differ from training's, and 50% is 0.5: {cells}.")
    if far:
        sentences.append(f"Far outside the training range: {_cells(place, far)}.")
    return sentences


def row_reasons(prediction: Prediction, rows: Indices) -> Iterator[str]:
    """The reasons of each of these rows. They are empty for a row without a prediction."""
    model = prediction.model
    for first in range(0, len(rows), _COPIED_ROWS):
        positions = prediction.positions[rows[first : first + _COPIED_ROWS]]
        X = prediction.X[positions[positions >= 0]]
        found = reasons_of_rows(model.predictor, model.means, X)
        yield from (next(found) if position >= 0 else "" for position in positions.tolist())


def row_warnings(prediction: Prediction, rows: Indices) -> list[str]:
    """The warning for each of these rows, which ascend. It is empty for an ordinary row."""
    found: dict[int, list[tuple[Concern, int]]] = {}
    for concern in prediction.concerns:
        first, last = concern.rows.searchsorted([rows[0], rows[-1] + 1])
        for row in concern.rows[first:last].tolist():
            found.setdefault(row, []).append((concern, row))
    is_mostly_filled = prediction.is_mostly_filled[rows]

    def warning(row: int, is_sparse: bool) -> str:
        if prediction.is_featureless[row]:
            return _NO_FEATURE
        own = found.get(row, [])
        more = [f"and {len(own) - MAX_NAMED:,} more"] if len(own) > MAX_NAMED else []
        clauses = [*(_clause(*each) for each in own[:MAX_NAMED]), *more]
        if is_sparse:
            count = len(prediction.columns)
            clauses.insert(0, f"{prediction.gaps[row]:,} of the {count:,} features are missing")
        return "; ".join(clauses)

    return list(map(warning, rows.tolist(), is_mostly_filled.tolist()))


def _clause(concern: Concern, row: int) -> str:
    name, text = concern.column.name, concern.column.text(row).strip()
    cell = quoted(text) if text else "a gap"
    match concern.cause:
        case Cause.UNREADABLE:
            return f"{name}: {cell} is not a {concern.kind.noun}"
        case Cause.MISSING:
            return f"{name} is missing"
        case Cause.UNSEEN:
            return f"{name}: {_aspect_of(concern)}{cell} was not seen in training"
        case Cause.NO_WORDS:
            return f"{name} has no word that was seen in training"
        case Cause.PERCENT:
            return f"{name}: {cell} has a percent sign, but training had none"
        case Cause.NO_PERCENT:
            return f"{name}: {cell} has no percent sign, but training had them"
        case Cause.FAR:
            low, high = map(concern.kind.text, concern.limits.tolist())
            return f"{name}: {cell} is far outside the training range, {low} to {high}"


def _aspect_of(concern: Concern) -> str:
    return f"the {concern.aspect} of " if concern.aspect else ""


def _unseen_values(concern: Concern) -> str:
    column, among = concern.column, np.zeros(len(concern.column.numbers), np.bool_)
    among[concern.rows] = True
    values = classes_of(column, MAX_NAMED + 1, among, keep_case=concern.kind.keeps_case)
    names = [quoted(value.name) for value in values]
    names += [] if has_value(column)[concern.rows].all() else ["an empty or missing cell"]
    named = _aspect_of(concern) + first_few(names, MAX_NAMED)
    return f"{named} in {column.name}"


def _cells(place: Callable[[int], str], concerns: list[Concern]) -> str:
    cells = [
        f"{quoted(each.column.text(row))} in {each.column.name} ({place(row)})"
        for each in concerns[:MAX_NAMED]
        for row in each.rows[:MAX_NAMED].tolist()
    ]
    return listed(cells[:MAX_NAMED], sum(len(each.rows) for each in concerns))
