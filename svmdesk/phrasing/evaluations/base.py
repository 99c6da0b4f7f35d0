"""What is said of the evaluation of every task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, TypeVar

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.plan.unused import NAMES
from svmdesk.data.table import Column
from svmdesk.data.wording import capitalised, counted, first_few, listed, quoted, shortened
from svmdesk.model.arrays import Indices, Matrix, dense_row
from svmdesk.model.errors import Remedy
from svmdesk.model.evaluation.importance import Importance
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.leaks import Leak
from svmdesk.model.rows import Rows
from svmdesk.model.texts import Texts
from svmdesk.phrasing.evaluations.lead import Lead
from svmdesk.phrasing.folds import fold_notes, how_held_out, new_rows, selection_notes
from svmdesk.phrasing.notation import linear_form, percent
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.prediction import prediction_caveats
from svmdesk.phrasing.reasons import reasons
from svmdesk.phrasing.tuning import model_name, split_notes

NAMES_SHOWN = 4
SEARCH = Remedy("search")
GUESSING, MAYBE_GUESSING = "No better than guessing.", "It may be no better than guessing."
_ENDINGS = {
    "": ".",
    GUESSING: ", which is no better than guessing.",
    MAYBE_GUESSING: ", which may be no better than guessing.",
}

_MOST_IDENTIFIERS, _LONGEST_NAME = 2, 40
_FEW_ROWS = 20
_NEARLY_ALL = 0.999  # caps an interval's lower end, which must not be rounded up to 100%

E = TypeVar("E", bound=Evaluation, covariant=True)


@dataclass(frozen=True, eq=False)
class RowList:
    """A table of rows, the most remarkable first. A row's texts are worked out on request."""

    title: str
    header: Sequence[str]
    numeric: range  # the columns that hold figures
    table_rows: Indices  # each listed row's index in its table
    texts: Callable[[int], Sequence[str]]  # of all columns but the last
    reasons: Callable[[int], str]  # the last column, which is slow to work out under a kernel
    free_text: range = range(0)  # the columns that hold the beginnings of long texts

    def first(self, count: int) -> list[Sequence[str]]:
        places = range(min(count, len(self.table_rows)))
        return [(*self.texts(place), self.reasons(place)) for place in places]


@dataclass(frozen=True)
class Claim:
    """What a model does on held-out rows, to follow “On new rows”."""

    text: str
    verdict: str = ""  # from `guessing_verdict`, by the measure that the text speaks of


@dataclass(frozen=True)
class Phrasing(ABC, Generic[E]):
    BASELINE: ClassVar[str] = ""  # a sentence on what the baseline is
    UNLABELLED: ClassVar[str] = "for a missing value"  # why a test row may not be evaluated

    evaluation: E

    @property
    @abstractmethod
    def measure(self) -> str:
        """The name of the score, as it stands within a sentence."""

    @property
    @abstractmethod
    def claim(self) -> Claim: ...

    @property
    def lead(self) -> Lead:
        """What the page, the side panel, the report and the commands open with."""
        claim, verdict = self.claim, self.verdict
        ending, count = _ENDINGS[claim.verdict], self.evaluation.held_out.rows.count
        if claim.verdict == MAYBE_GUESSING and count < _FEW_ROWS:
            ending = f", but {count} rows are too few to tell that from guessing."
        return Lead(
            f"On {self.rows} {claim.text}{ending}",
            capitalised(self.measure),
            self.score,
            self.ends(self.evaluation.score),
            self.baseline,
            "" if claim.verdict else verdict,
            bool(claim.verdict or verdict),
        )

    @property
    def baseline(self) -> str:
        """What the score is to be compared with, by the same measure."""
        return self.comparison

    @property
    @abstractmethod
    def comparison(self) -> str:
        """A few words on what the score is to be compared with, such as “baseline 62.0%”."""

    @property
    @abstractmethod
    def verdict(self) -> str:
        """A short warning if the model may be of no use, or else nothing."""

    @property
    @abstractmethod
    def figures(self) -> str:
        """A sentence or two with the other held-out figures."""

    @property
    @abstractmethod
    def rule(self) -> str:
        """How the model turns its scores into a prediction."""

    @property
    @abstractmethod
    def training(self) -> str:
        """The score on the training rows, as part of a sentence."""

    @property
    def title(self) -> str:
        analysis = self.evaluation.analysis
        return f"Predicting {analysis.dataset.task.label} in {analysis.table.name}"

    @property
    def model(self) -> str:
        """The kernel and the settings, such as “RBF, C = 3, γ = 0.1”."""
        return model_name(self.evaluation.analysis.document.settings)

    @property
    def labels(self) -> str:
        """What the training rows' labels are, to follow their count and a comma."""
        return ""

    def value(self, score: float) -> str:
        return percent(score)

    def ends(self, interval: Interval) -> str:
        return _share_ends(interval)

    def interval(self, interval: Interval) -> str:
        return f"{self.value(interval.score)} ({self.ends(interval)})"

    @property
    def score(self) -> str:
        return self.value(self.evaluation.score.score)

    def comparison_with(self, earlier: str) -> str:
        """Like `comparison`, with the score before the last change."""
        return f"{self.comparison}, was {earlier}"

    @property
    def brief(self) -> str:
        """The score for one line of the side panel."""
        return f"{self.interval(self.evaluation.score)}, {self.comparison}"

    @property
    def subject(self) -> str:
        """What is measured, and on which rows, such as “accuracy on new patients”."""
        return f"{self.measure} on {self.rows}"

    @property
    def rows(self) -> str:
        """What the score is for, such as “new patients”."""
        analysis, split = self.evaluation.analysis, self.evaluation.split
        return new_rows(analysis, split) if split else "the test file"

    @property
    def headline(self) -> str:
        score = self.interval(self.evaluation.score)
        return f"{capitalised(self.subject)} {score}, {self.comparison}"

    @property
    def remark(self) -> str:
        """The side panel's second line, if there is nothing to warn of."""
        return capitalised(self.subject) + (", corrected." if self.evaluation.search else ".")

    @property
    def method(self) -> str:
        evaluation = self.evaluation
        if evaluation.split is None:
            assert evaluation.test is not None
            rows = counted(evaluation.held_out.rows.count, "row")
            how = f"Evaluated on {rows} of {evaluation.test.table.name}."
        else:
            how = how_held_out(evaluation.analysis, evaluation.split)
        text = f"{how} The range is a 95% confidence interval."
        if (search := evaluation.search) is not None:
            plain = self.value(evaluation.held_out.score(evaluation.balanced))
            models = counted(len(search.candidates), "model")
            text += f" The score is corrected for the choice among {models}; uncorrected, {plain}."
            if evaluation.analysis.document.current_search is None:
                chosen = model_name(search.best.settings)
                text += f" The correction was measured on this table for {chosen}."
        return text

    @property
    @abstractmethod
    def output(self) -> tuple[str, bool]:
        """The name of `Evaluation.outputs`, and whether their mean is a share."""

    def importance_title(self, importance: Importance) -> str:
        return f"{self.measure} lost if shuffled"

    @property
    def warnings(self) -> list[Note]:
        """The notes on the predictions and the data. They need no model of all the rows."""
        evaluation, analysis = self.evaluation, self.evaluation.analysis
        notes, search = [*self.model_warnings()], analysis.document.current_search
        if search and search.chooser == "search" and search.is_finished:  # it would find the same
            notes = [
                replace(each, remedy=None) if each.remedy == SEARCH else each for each in notes
            ]
        if evaluation.split is not None:
            notes += fold_notes(analysis, evaluation.split)
        notes += selection_notes(analysis, evaluation.split)
        return [*notes, *self._copy_warnings(), *_leak_warnings(evaluation.leak, self.answer)]

    @property
    def notes(self) -> list[Note]:
        """All notes on the evaluation. The `urgent` ones put the score itself in doubt."""
        evaluation, notes = self.evaluation, self.warnings
        if evaluation.test is None:
            notes += map(Note, split_notes(evaluation.split))
        else:
            notes += map(Note, prediction_caveats(evaluation.test))
            if left := len(evaluation.test.table.lines) - evaluation.held_out.rows.count:
                notes.append(
                    Note(f"Not evaluated: {counted(left, 'test row')}, {self.UNLABELLED}.")
                )
        return [*notes, *self.own_notes()]

    @property
    def answer(self) -> str:
        """What is predicted, as in “gives the class away”."""
        return quoted(self.evaluation.analysis.dataset.task.label)

    def model_warnings(self) -> Iterator[Note]:
        """What is wrong with the model's predictions. These notes come first."""
        return iter(())

    def own_notes(self) -> Iterator[Note]:
        """The task's other notes, which come last."""
        return iter(())

    def _copy_warnings(self) -> Iterator[Note]:
        """A note on copies in training. It is urgent if the other rows do clearly worse."""
        evaluation, copies = self.evaluation, self.evaluation.copies
        if not (count := int(np.count_nonzero(copies))):
            return
        held_out, is_urgent = evaluation.held_out, True
        text = f"Rows with copies in training: {count:,} of the {held_out.rows.count:,} held out."
        if not copies.all():
            rest = held_out.score(evaluation.balanced, ~copies)
            text += f" The {self.measure} is {self.value(rest)} without the copies."
            is_urgent = self.is_worse(rest, held_out.interval(evaluation.balanced))
        remedy = Remedy("group_copies") if held_out.is_cross_validated else None
        yield Note(text, remedy, urgent=is_urgent)

    def is_worse(self, score: float, interval: Interval) -> bool:
        return score < interval.low

    @property
    def row_list(self) -> RowList | None:
        """The rows that most deserve a look."""
        return None

    @property
    def _free_text(self) -> list[Column]:
        """The evaluated table's first column of free text that the model uses, if it has one."""
        analysis, test = self.evaluation.analysis, self.evaluation.test
        dataset, table = analysis.dataset, analysis.table if test is None else test.table
        pairs = zip(dataset.columns, dataset.values, strict=True)
        names = {name for name, values in pairs if isinstance(values, Texts)}
        return [column for column in table.columns if column.name in names][:1]

    def named_rows(
        self,
        title: str,
        rows: Rows,
        X: Matrix,
        order: Indices,
        header: Sequence[str],
        cells: Callable[[int], Sequence[str]],
    ) -> RowList:
        """List each row's line, identifiers, free text, figures (`cells`) and reasons."""
        analysis, test = self.evaluation.analysis, self.evaluation.test
        plan = analysis.document.plan
        names_alone = [index for index, reason in plan.role_reasons.items() if reason == NAMES]
        naming = [analysis.table.columns[i] for i in plan.naming_columns or names_alone[:1]]
        if test is not None:
            names = {column.name for column in naming}
            naming = [column for column in test.table.columns if column.name in names]
        naming, free = naming[:_MOST_IDENTIFIERS], self._free_text

        def texts(place: int) -> Sequence[str]:
            point = int(order[place])
            row = int(rows.rows[point])
            identifiers = (shortened(column.text(row), _LONGEST_NAME) for column in naming)
            beginnings = (quoted(column.text(row)) for column in free)
            return rows.short_name(point), *identifiers, *beginnings, *cells(point)

        def why(place: int) -> str:
            model = analysis.trained
            return reasons(model.predictor, model.means, dense_row(X, int(order[place])))

        header = "row", *(column.name for column in naming + free), *header
        free_text = range(1 + len(naming), 1 + len(naming + free))
        numeric = range(free_text.stop, len(header) - 1)
        return RowList(title, header, numeric, rows.rows[order], texts, why, free_text)


def interval_text(interval: Interval) -> str:
    """For a share, such as “81.2% (77.5–84.4%)”."""
    return f"{percent(interval.score)} ({_share_ends(interval)})"


def _share_ends(interval: Interval) -> str:
    return f"{100 * min(interval.low, _NEARLY_ALL):.1f}–{percent(interval.high)}"


def guessing_verdict(scores: Sequence[tuple[Interval, float]]) -> str:
    """A warning unless some score's whole interval lies above its baseline."""
    if any(interval.low > baseline for interval, baseline in scores):
        return ""
    if any(interval.score > baseline for interval, baseline in scores):
        return MAYBE_GUESSING
    return GUESSING


def _leak_warnings(leak: Leak | None, answer: str) -> Iterator[Note]:
    if leak is None:
        return
    names = [quoted(name) for name in leak.columns]
    if leak.weights:
        text = (
            f"{listed(names)} give {answer} away, as it equals "
            f"{linear_form(leak.weights, leak.constant, leak.columns, 3)}. They are of use only "
            "if they will be known before it is."
        )
    else:
        subject = names[0] if len(names) == 1 else f"Each of {first_few(names, NAMES_SHOWN)}"
        text = (
            f"{subject} alone gives {answer} away. Leave it out if it is a row number, was "
            f"computed from {answer}, or is known only afterwards."
        )
    yield Note(text, Remedy("exclude", leak.columns), urgent=True)
