"""Reads the table that is to be predicted, and saves its predictions."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from svmdesk.analysis.evaluation import with_held_out_figures
from svmdesk.analysis.prediction import matching_columns
from svmdesk.data.table import Table
from svmdesk.export.predictions import ENDINGS, predictions_kind, write_predictions
from svmdesk.formats.tables.registry import file_stem
from svmdesk.model.errors import InputError
from svmdesk.phrasing.prediction import interval_sentence
from svmdesk.runtime.progress import Progress
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.remedies import offer_to_reread
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.opening import Source
from svmdesk.workspace.predicting import Predicting
from svmdesk.workspace.workspace import Workspace


class PredictionFiles:
    def __init__(
        self, window: QWidget, workspace: Workspace, evaluator: Evaluator, predicting: Predicting
    ) -> None:
        self._window, self._workspace = window, workspace
        self._evaluator, self._predicting = evaluator, predicting

    def read(self, source: Source, instead: dialogs.Offer | None = None) -> bool:
        """Make it the new table, unless it is refused. `instead` is offered with a refusal."""
        analysis, window = self._predicting.analysis, self._window
        if analysis is None:
            is_solved = self._workspace.trainer.is_current
            text = "There is no model to predict with." if is_solved else dialogs.NOT_CURRENT
            dialogs.show_message(window, text, instead)
            return False

        def work(progress: Progress) -> Table:
            model = analysis.trained
            table = source.read(progress, verbatim=True, lone_text=model.lone_text)
            matching_columns(model, table)  # refuses a table that lacks a column
            return table

        def refused(error: InputError) -> None:
            if error.remedy is None:
                dialogs.show_message(window, str(error), instead)
            else:
                offer_to_reread(window, error, source, self.read)

        if table := dialogs.run_with_progress(window, "Reading", work, refused):
            self._predicting.set_table(table, source)
        return table is not None

    def settle_doubt(self) -> None:
        source, table = self._workspace.new_source, self._predicting.table
        if source and table and table.doubts:
            error = InputError(table.doubts[0].problem, table.doubts[0].remedy)
            offer_to_reread(self._window, error, source, self.read)

    def save(self, *, explains: bool) -> None:
        workspace, predicting = self._workspace, self._predicting
        stem = f"{file_stem(predicting.table.name) if predicting.table else workspace.stem}-scored"
        inputs = workspace.input_files(self._evaluator.test)
        path = dialogs.file_to_save(
            self._window, "Save the predictions", stem, ENDINGS, predictions_kind, inputs
        )
        if path is None:
            return
        analysis, prediction = predicting.analysis, predicting.prediction
        if analysis is None or prediction is None:
            dialogs.show_message(self._window, dialogs.NOT_CURRENT)
            return
        held = predicting.held_out.value if predicting.is_active else None
        lacks_figures = predicting.is_active and bool(predicting.held_out.problem)
        known = self._evaluator.evaluation

        def work(progress: Progress) -> str:
            model = prediction.model
            if not lacks_figures:
                found = held or with_held_out_figures(analysis, progress, known=known)
                model = replace(model, calibration=found.calibration, half_width=found.half_width)
            scored = replace(prediction, model=model)
            write_predictions(path, scored, progress, probabilities=True, explains=explains)
            return f"Wrote {path.name}. {'' if model.classes else interval_sentence(scored)}"

        if message := dialogs.run_with_progress(self._window, "Writing", work):
            workspace.said.emit(message.strip())
