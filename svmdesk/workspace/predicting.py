"""Keeps the new rows' list, and the explanation of one row, up to date with the model."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import with_held_out_figures
from svmdesk.analysis.listing import Case, Listing
from svmdesk.analysis.new_rows import Fields, single_row, with_cells
from svmdesk.analysis.prediction import Prediction, matching_columns, predict
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.table import Table
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import InputError
from svmdesk.phrasing.listing import Query, WordedListing
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.derived import Derived
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace

_FEWEST_ROWS_TO_OVERTAKE = 2000  # in a longer table, the selected row is first predicted alone


class Basis(NamedTuple):
    """What the form needs of the model."""

    model: TrainedModel
    fields: Fields
    matches: Indices | None  # see `matching_columns`; None without a table that suits the model
    is_constant: bool  # whether it gives every training row the same class or number


class Arranged(NamedTuple):
    worded: WordedListing
    rows: Indices  # those that pass the filter, in their order


class Predicting(QObject):
    """The trainer predicts the new table, for the picture too. All else is derived here.

    Nothing is worked out unless it is active, so a hidden page costs the slider no time.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace, evaluator: Evaluator) -> None:
        super().__init__(workspace)
        self._workspace, self._evaluator = workspace, evaluator
        self.basis = Derived[Basis]("Preparing", self, self._update)
        self.held_out = Derived[TrainedModel]("Holding rows out", self, self._update)
        self.listing = Derived[WordedListing]("Listing", self, self._update)
        self.arranged = Derived[Arranged]("Sorting", self, self._update)
        self.case = Derived[Case]("Explaining", self, self._update)
        self.stages = self.basis, self.held_out, self.listing, self.arranged, self.case
        self.table: Table | None = None  # as it was read; the workspace has it with its changes
        self.query = Query()
        self.row: int | None = None  # the selected row of the table, or None for the typed row
        self._changed_cells: dict[tuple[int, str], str] = {}  # by row and column name
        self._typed: dict[int, str] = {}  # by the index of the training table's column
        self._typed_for: Table | None = None
        self.is_active = False
        for signal in (workspace.document_changed, workspace.figure_changed, evaluator.changed):
            signal.connect(self._update)
        workspace.trainer.runner.busy_changed.connect(self._update)

    @property
    def analysis(self) -> Analysis | None:
        """That of the open document, if it has a model which may be shown."""
        analysis = self._workspace.figure.analysis
        is_current = analysis.document is self._workspace.document
        return analysis if is_current and analysis.model is not None else None

    @property
    def prediction(self) -> Prediction | None:
        """That of the new table as it is now, by the model as it is now."""
        found = self._workspace.figure.prediction
        return (
            found if self.analysis and found and found.table is self._workspace.new_table else None
        )

    @property
    def is_stopped(self) -> bool:
        trainer = self._workspace.trainer
        is_unsolved = not (trainer.is_current or trainer.runner.busy)
        return is_unsolved or any(stage.is_stopped for stage in self.stages)

    @property
    def changed_rows(self) -> set[int]:
        return {row for row, _ in self._changed_cells}

    @property
    def is_row_changed(self) -> bool:
        return bool(self._typed) if self.row is None else self.row in self.changed_rows

    def set_active(self, is_active: bool) -> None:
        self.is_active = is_active
        for stage in self.stages:
            stage.pause()
        self._update()

    def resume(self) -> None:
        if not self._workspace.trainer.is_current:
            self._workspace.solve()
        self.set_active(True)

    def set_table(self, table: Table | None, source: Source | None = None) -> None:
        self._start_over(table)
        self._workspace.new_source = source
        self._workspace.set_new_table(table)
        self._update()

    def set_query(self, query: Query) -> None:
        self.query = query
        self._update()

    def select(self, row: int | None) -> None:
        if row != self.row:
            self.row = row
            self._update()

    def cell(self, position: int) -> str:
        """The selected row's text in a field."""
        basis, table = self.basis.latest, self.table
        assert basis is not None
        if self.row is None:
            return self._typed.get(
                basis.model.plan.features[position], basis.fields[position].typical
            )
        if table is None or basis.matches is None:
            return ""
        index = basis.matches[basis.model.plan.features[position]]
        read = table.columns[index].text(self.row) if index >= 0 else "0"
        return self._changed_cells.get((self.row, self._column_name(position)), read)

    def set_cell(self, position: int, text: str) -> None:
        if (basis := self.basis.latest) is None:
            return
        if self.row is None:
            self._typed = self._typed | {basis.model.plan.features[position]: text}
            self._update()
        elif basis.matches is not None:
            self._change_cells(
                self._changed_cells | {(self.row, self._column_name(position)): text}
            )

    def restore_row(self) -> None:
        """Take back the changes to the selected row."""
        if self.row is None:
            self._typed = {}
            self._update()
        else:
            cells = self._changed_cells.items()
            self._change_cells({key: text for key, text in cells if key[0] != self.row})

    def _column_name(self, position: int) -> str:
        basis = self.basis.latest
        assert basis is not None and basis.matches is not None and self.table is not None
        index = basis.matches[basis.model.plan.features[position]]
        return self.table.columns[index].name if index >= 0 else basis.fields[position].name

    def _change_cells(self, cells: dict[tuple[int, str], str]) -> None:
        assert self.table is not None
        self._changed_cells = cells
        self._workspace.set_new_table(with_cells(self.table, cells) if cells else self.table)
        self._update()

    def _start_over(self, table: Table | None) -> None:
        self.table, self._changed_cells = table, {}
        self.query, self.row = Query(), None if table is None else 0
        self.basis.withdraw()
        if self.basis.latest is not None:  # the form stays, so that the page does not flicker
            self.basis.latest = self.basis.latest._replace(matches=None)
        for stage in (self.listing, self.arranged, self.case):
            stage.withdraw()
            stage.latest = None

    def _update(self) -> None:
        workspace = self._workspace
        if workspace.new_table is None and self.table is not None:  # other work was opened
            self._start_over(None)
        if not self.is_active:
            return
        if (analysis := self.analysis) is not None:
            self._derive(analysis)
        else:
            shown, is_hidden = workspace.figure.analysis, workspace.view.answer_hidden
            # While a model of the same columns is on its way, the last results stay, greyed out.
            stays = shown.model is not None and shown.document.same_columns(workspace.document)
            self.held_out.pause()  # a finished one outlasts a change of the threshold
            for stage in (self.basis, self.listing, self.arranged, self.case):
                stage.withdraw()
                stage.latest = stage.latest if stays and not is_hidden else None
        self.changed.emit()

    def _derive(self, analysis: Analysis) -> None:
        document, table = analysis.document, self.table
        self.basis.want((document, table), partial(_basis, analysis, table, self.basis.latest))
        self._derive_held_out(analysis)
        if (basis := self.basis.value) is None:
            for stage in (self.listing, self.arranged, self.case):
                stage.withdraw()
            return
        if self._typed_for is not document.table:
            self._typed, self._typed_for = {}, document.table
        if basis.matches is None:
            self.row = None
        model, held, prediction = basis.model, self.held_out.value, self.prediction
        if held is not None:
            model = replace(model, calibration=held.calibration, half_width=held.half_width)
        self._derive_list(prediction, model, held)
        self._derive_case(basis, prediction, model, held)

    def _derive_held_out(self, analysis: Analysis) -> None:
        """If the evaluator is about to hold the same rows out, wait for it and use its result."""
        evaluator, known = self._evaluator, self._evaluator.evaluation
        inputs = analysis.document.training_inputs, analysis.document.plan.validation
        is_coming = known is None and evaluator.refusal is None and not evaluator.needs_asking
        if is_coming and inputs != self.held_out.inputs:
            self.held_out.withdraw()
        else:
            self.held_out.want(inputs, partial(with_held_out_figures, analysis, known=known))

    def _derive_list(self, found: Prediction | None, model: TrainedModel, held: object) -> None:
        if found is None:
            self.listing.withdraw()
        else:
            self.listing.want(
                (found, held),
                lambda progress: WordedListing.of(
                    Listing.of(replace(found, model=model), progress)
                ),
            )
        if (worded := self.listing.value) is None:
            self.arranged.withdraw()
        else:
            query = self.query
            self.arranged.want(
                (worded, query), lambda progress: Arranged(worded, worded.rows(query, progress))
            )

    def _derive_case(
        self, basis: Basis, found: Prediction | None, model: TrainedModel, held: object
    ) -> None:
        row, typed, table = self.row, self._typed, self._workspace.new_table
        is_short = table is not None and len(table.lines) < _FEWEST_ROWS_TO_OVERTAKE
        if row is not None and found is None and is_short:
            self.case.withdraw()
            return

        def work(progress: Progress) -> Case:
            if row is None or table is None:
                return Case.of(predict(model, basis.fields.typed_row(typed), progress), 0)
            if found is None:  # the row need not wait for a million others
                return Case.of(predict(model, single_row(table, row), progress), 0)
            return Case.of(replace(found, model=model), row)

        self.case.want((basis.model, held, typed if row is None else (table, row, found)), work)


def _basis(
    analysis: Analysis, table: Table | None, earlier: Basis | None, progress: Progress
) -> Basis:
    model, dataset = analysis.trained, analysis.dataset
    is_known = earlier is not None and earlier.fields.dataset is dataset
    fields = earlier.fields if earlier and is_known else Fields(dataset, model)
    fields.typed_row({})  # makes the fields, so that the main thread need not
    try:
        matches = None if table is None else matching_columns(model, table)
    except InputError:  # the figure has this problem too
        matches = None
    predicted = analysis.required_model().training.predicted
    is_constant = analysis.plan.task_type.NEEDS_LABEL and predicted.min() == predicted.max()
    return Basis(model, fields, matches, bool(is_constant))
