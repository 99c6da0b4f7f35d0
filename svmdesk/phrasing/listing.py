"""The columns of the list of predictions, the lines above it, and its sorting and filtering."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from svmdesk.analysis.listing import Group, Listing, column_ranks, text_ranks
from svmdesk.data.spelling import any_number
from svmdesk.data.wording import counted, shortened
from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.tasks.outliers import UNUSUAL, Flag
from svmdesk.phrasing.notation import number, percent, span
from svmdesk.phrasing.prediction import (
    prediction_caveats,
    result_sentences,
    row_reasons,
    row_warnings,
)
from svmdesk.runtime.progress import Progress

_CLASSES_COUNTED = 8
_LONGEST_NAME = 24
_COMPARISONS = {
    **dict.fromkeys((">=", "≥"), operator.ge),
    **dict.fromkeys(("<=", "≤"), operator.le),
    ">": operator.gt,
    "<": operator.lt,
}


@dataclass(frozen=True, eq=False)
class ListColumn:
    key: str  # the same for every model, so that the sorting outlasts a change
    title: str
    text: Callable[[int], str]  # of a row
    ranks: Callable[[Progress], Floats]  # sorts all rows; NaN comes last in either direction
    is_numeric: bool = False


@dataclass(frozen=True)
class Query:
    """Which rows are listed, and in which order."""

    group: Group | int | None = None  # see `Listing.in_group`
    words: str = ""  # part of an identifier, or a comparison such as “> 50%”
    sort: str = ""  # the key of a ListColumn
    descending: bool = False


@dataclass(frozen=True, eq=False)
class WordedListing:
    listing: Listing
    columns: tuple[ListColumn, ...]
    counts: str
    score: str
    notes: tuple[str, ...]
    groups: tuple[tuple[str, Group | int | None], ...]  # each with its title
    _ranks: dict[str, Floats] = field(default_factory=dict)  # of the columns sorted by so far

    @staticmethod
    def of(listing: Listing) -> "WordedListing":
        notes = tuple(prediction_caveats(listing.prediction))
        words = _counts(listing), " ".join(_score(listing)), notes, _groups(listing)
        return WordedListing(listing, _columns(listing), *words)

    @property
    def search_hint(self) -> str:
        name, figure = self.columns[0].title, "> 0"
        if self.listing.probability is not None:
            figure = "> 50%"
        elif not self.listing.prediction.classes and self.listing.count:
            figure = f"> {number(float(np.nan_to_num(self.listing.predicted[0])), 2)}"
        return f"Filter by {class_name(name)}, or {figure}"

    def rows(self, query: Query, progress: Progress) -> Indices:
        listing, is_shown = self.listing, np.ones(self.listing.count, np.bool_)
        if any(query.group == group for _, group in self.groups) and query.group is not None:
            is_shown &= listing.in_group(query.group)
        if words := query.words.strip():
            is_shown &= _matching(listing, words, progress)
        rows = np.flatnonzero(is_shown)
        for column in self.columns:
            if column.key == query.sort:
                if column.key not in self._ranks:
                    self._ranks[column.key] = column.ranks(progress)
                ranks = self._ranks[column.key][rows]
                return rows[np.argsort(-ranks if query.descending else ranks, kind="stable")]
        return rows


def chance(probability: float) -> str:
    """A probability, which is never rounded to a certainty."""
    if probability < 0.0005:
        return "< 0.1%"
    return "> 99.9%" if probability >= 0.9995 else percent(probability)


def class_name(name: str) -> str:
    return shortened(" ".join(name.split()), _LONGEST_NAME)


def _figures(listing: Listing) -> Floats:
    """What “> 5” compares: the predicted number, the probability, or else the score."""
    if not listing.prediction.classes:
        return listing.predicted
    return listing.scores if listing.probability is None else listing.probability


def _matching(listing: Listing, words: str, progress: Progress) -> Mask:
    comparison = re.fullmatch(f"({'|'.join(_COMPARISONS)})(.*)", words)
    if comparison is None or (limit := any_number(comparison[2])) is None:
        return listing.named_like(words, progress)
    if listing.probability is not None and limit > 1:  # a percentage without its sign
        limit /= 100
    return np.asarray(_COMPARISONS[comparison[1]](_figures(listing), limit))


def _columns(listing: Listing) -> tuple[ListColumn, ...]:
    prediction, name, label = listing.prediction, listing.identifier, listing.label
    classes, lines = prediction.classes, prediction.table.lines.astype(np.float64)

    def figures(key: str, title: str, values: Floats, text: Callable[[float], str]) -> ListColumn:
        def cell(row: int) -> str:
            return "" if np.isnan(values[row]) else text(float(values[row]))

        return ListColumn(key, title, cell, lambda _: values, key != "predicted" or not classes)

    name_ranks = (lambda _: lines) if name is None else partial(column_ranks, name)
    columns = [ListColumn("name", name.name if name else "Line", listing.name, name_ranks)]
    spelled = (lambda index: classes[int(index)]) if classes else number
    columns.append(figures("predicted", "Prediction", listing.predicted, spelled))
    if listing.probability is not None:
        title = "Probability" + (f" of {class_name(classes[1])}" if len(classes) == 2 else "")
        columns.append(figures("figure", title, listing.probability, chance))
    elif classes:
        columns.append(figures("figure", "Score", listing.scores, partial(number, digits=3)))
    elif prediction.interval is not None:
        low, high = map(prediction.for_all_rows, prediction.interval)

        def interval(row: int) -> str:
            return "" if np.isnan(low[row]) else span(low[row], high[row])

        columns.append(ListColumn("figure", "90% interval", interval, lambda _: low, True))
    if label is not None:
        ranks = partial(column_ranks, label)
        columns.append(ListColumn("label", "Actual", label.text, ranks, not classes))

    def warning(row: int) -> str:
        return row_warnings(prediction, np.array([row]))[0] if listing.warnings[row] else ""

    def reasons(row: int) -> str:
        return next(row_reasons(prediction, np.array([row])))

    def reason_ranks(progress: Progress) -> Floats:
        texts = row_reasons(prediction, np.arange(listing.count))
        return text_ranks(listing.count, texts, progress)

    return (
        *columns,
        ListColumn("reasons", "Reasons", reasons, reason_ranks),
        ListColumn("warning", "Warning", warning, lambda _: -listing.warnings.astype(np.float64)),
    )


def _counts(listing: Listing) -> str:
    prediction, parts = listing.prediction, [counted(listing.count, "row")]
    sizes, scored = listing.class_counts, len(prediction.scored)
    # Of two classes, it is news that one has no rows.
    present = [index for index, size in enumerate(sizes) if size or len(sizes) == 2]
    largest = sorted(sorted(present, key=lambda i: -sizes[i])[:_CLASSES_COUNTED])
    for index in largest:
        name, share = class_name(prediction.classes[index]), sizes[index] / max(1, scored)
        parts.append(f"“{name}” {sizes[index]:,} ({percent(share)})")
    if others := sum(sizes) - sum(sizes[index] for index in largest):
        parts.append(f"other classes {others:,}")
    if scored > 1 and not sizes:
        predicted = prediction.decisions.predicted
        parts.append(f"predicted from {number(predicted.min())} to {number(predicted.max())}")
    if prediction.filled_rows:
        parts.append(f"{prediction.filled_rows:,} with gaps filled")
    if scored < listing.count:
        parts.append(f"{listing.count - scored:,} without a prediction")
    warned = np.count_nonzero(listing.warnings)
    return "   ·   ".join([*parts, f"{warned:,} with a warning" if warned else "no warnings"])


def _score(listing: Listing) -> list[str]:
    prediction = listing.prediction
    confusion = prediction.confusion
    if isinstance(prediction.model.predictor.rule, Flag):
        if confusion is None or not (known := confusion.sizes[UNUSUAL]):
            return []
        usual, found = confusion.sizes[1 - UNUSUAL], confusion.counts[:, UNUSUAL].tolist()
        return [
            f"It flags {found[UNUSUAL]:,} of the {counted(known, 'known outlier')}, and "
            f"{found[1 - UNUSUAL]:,} of the {counted(usual, 'other labelled row')}."
        ]
    sentences = result_sentences(prediction)
    if confusion is not None and sum(size > 0 for size in confusion.sizes) > 1:
        sentences.append(
            f"Always naming the commonest class gives {percent(confusion.baseline)}. "
            f"Balanced accuracy: {percent(confusion.score(True))}."
        )
    return sentences


def _groups(listing: Listing) -> tuple[tuple[str, Group | int | None], ...]:
    sizes: list[tuple[str, Group | int | None, int]] = [("All rows", None, listing.count)]
    for index, size in enumerate(listing.class_counts):
        sizes.append((f"Predicted {class_name(listing.prediction.classes[index])}", index, size))
    sizes.append(("With a warning", Group.WARNED, int(np.count_nonzero(listing.warnings))))
    if listing.prediction.confusion is not None:
        sizes.append(("Predicted wrongly", Group.WRONG, int(np.count_nonzero(listing.is_wrong))))
    return tuple((f"{title} ({size:,})", group) for title, group, size in sizes)
