"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.prediction import Prediction
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.spelling import is_number
from svmdesk.data.table import Column, number_text
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.judging.calibration import Calibration
from svmdesk.model.learning.machine import State
from svmdesk.model.progress import Watch, unwatched
from svmdesk.phrasing.evaluation import reasons
from svmdesk.phrasing.summary import VOTE_STATES

Cells = Callable[[Indices], Sequence[str]]

_BLOCK = 2000  # rows, for which the window must wait


def inert(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    bare = text.strip()
    runs = len(bare) > 1 and bare[0] in "=+-@" and not is_number(bare)
    return "'" + text if runs else text


def numbers(values: Floats) -> Cells:
    return lambda rows: [number_text(value + 0.0) for value in values[rows].tolist()]


def coded(codes: NDArray[np.integer | np.bool_], texts: Sequence[str]) -> Cells:
    safe = [inert(text) for text in texts]
    return lambda rows: [safe[code] for code in codes[rows].tolist()]


def column_cells(column: Column) -> Cells:
    return lambda rows: [inert(column.text(row)) for row in rows.tolist()]


def csv_blocks(
    columns: Sequence[tuple[str, Cells]], rows: Indices, watch: Watch, delimiter: str = ","
) -> Iterator[str]:
    """The header and the rows, a few thousand at a time."""

    def written(records: Iterator[tuple[str, ...]]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(records)
        return text.getvalue()

    yield written(iter([tuple(inert(name) for name, _ in columns)]))
    for first in range(0, len(rows), _BLOCK):
        watch(first / len(rows))
        block = rows[first : first + _BLOCK]
        yield written(zip(*(cells(block) for _, cells in columns), strict=True))


def points_csv(
    analysis: Analysis,
    watch: Watch = unwatched,
    points: Indices | None = None,
    delimiter: str = ",",
) -> Iterator[str]:
    """The points that the analysis looks at, with their score, ξ, α and state."""
    rule, machine, data = analysis.rule, analysis.machine, analysis.points
    assert rule is not None
    dataset, decisions = analysis.dataset, rule.training
    cells = dataset.cells[dataset.rows.searchsorted(data.rows)]
    slack, alpha = rule.largest
    if machine is None:
        states = coded(decisions.classes != data.membership, VOTE_STATES)
    else:
        states = coded(machine.states, [state.title for state in State])
    features = zip(dataset.columns, cells.T, dataset.values, strict=True)
    columns = [
        ("line", numbers(np.where(data.lines > 0, data.lines, np.nan))),
        *((name, _feature_cells(column, values)) for name, column, values in features),
        (data.label, coded(data.membership, data.classes)),
        ("score", numbers(decisions.scores)),
        ("predicted", coded(decisions.classes, data.classes)),
        ("slack", numbers(slack)),
        ("alpha", numbers(alpha)),
        ("state", states),
    ]
    return csv_blocks(
        columns, np.arange(data.count) if points is None else points, watch, delimiter
    )


def prediction_csv(
    prediction: Prediction,
    watch: Watch = unwatched,
    calibration: Calibration | None = None,
    explainer: TrainedModel | None = None,
) -> Iterator[str]:
    """A `calibration` adds the probability of the +1 class, and an `explainer` the reasons."""
    table, count = prediction.table, len(prediction.table.lines)
    scores, predicted = np.full(count, np.nan), np.full(count, len(prediction.classes))
    scores[prediction.scored] = prediction.decisions.scores
    predicted[prediction.scored] = prediction.decisions.classes
    columns = [
        *((c.header if table.has_header else c.name, column_cells(c)) for c in table.columns),
        ("score", numbers(scores)),
        ("predicted", coded(predicted, (*prediction.classes, ""))),
    ]
    if calibration is not None:
        chances = np.full(count, np.nan)
        chances[prediction.scored] = calibration.probabilities(prediction.decisions.scores)
        columns.append(("probability", numbers(chances)))
    if explainer is not None:
        columns.append(("reasons", _reason_cells(prediction, explainer, watch)))
    return csv_blocks(columns, np.arange(count), watch)


def _reason_cells(prediction: Prediction, model: TrainedModel, watch: Watch) -> Cells:
    places = np.full(len(prediction.table.lines), -1)
    places[prediction.scored] = np.arange(len(prediction.scored))

    def cell(place: int) -> str:
        watch(place / len(places))
        return inert(reasons(model.predictor, model.means, prediction.X[place]))

    return lambda rows: [cell(place) if place >= 0 else "" for place in places[rows].tolist()]


def _feature_cells(cells: Floats, values: tuple[str, ...] | None) -> Cells:
    if values is None:
        return numbers(cells)
    return coded(np.nan_to_num(cells, nan=len(values)).astype(np.intp), (*values, ""))
