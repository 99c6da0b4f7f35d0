"""What the user leaves with: exports, copies and predictions."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from svmdesk.analysis.prediction import predict
from svmdesk.data.table import ReadOptions, Table
from svmdesk.data.wording import first_few
from svmdesk.drawing.figure import Figure
from svmdesk.drawing.page_size import PageSize, parse_size
from svmdesk.export import registry as exports
from svmdesk.export.command import command_line, fit_command
from svmdesk.export.rule.forms import FORMS
from svmdesk.export.rule.formula import as_formula, cell_of
from svmdesk.export.spreadsheet import prediction_csv
from svmdesk.formats.atomic import protect_sources
from svmdesk.formats.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.model.progress import Watch
from svmdesk.view import dialogs
from svmdesk.view.painting.pages import figure_image, write_drawing
from svmdesk.view.remedies import offer_to_reread
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace


class Exporter:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace
        self._predicted_path: Path | None = None
        self.figure_size: PageSize | None = None

    def set_figure_size(self, size: PageSize | None) -> None:
        self.figure_size = size
        self._workspace.said.emit(f"Figures are now {size or 'of the standard size'}.")

    def ask_for_figure_size(self) -> None:
        prompt = "The width and the height in centimetres, such as 12 x 9:"
        if (typed := dialogs.ask_for_text(self._window, prompt)) is None:
            return
        try:
            self.set_figure_size(parse_size(typed))
        except InputError as error:
            dialogs.tell(self._window, str(error))

    def export(self, kind: str) -> None:
        path = self._target(f"Export the {kind}", kind, exports.ENDINGS[kind])
        if path is None or (figure := self._current()) is None:
            return
        if not exports.is_drawn(kind, path):
            self._write(
                path,
                lambda watch: exports.write_text_export(
                    path, kind, figure.analysis, watch, for_excel=True
                ),
            )
            return
        try:
            write_drawing(path, kind, figure, self._workspace.view, self.figure_size)
        except InputError as error:
            dialogs.tell(self._window, str(error))
        else:
            self._workspace.said.emit(f"Wrote {path.name}.")

    def copy_figure(self) -> None:
        if figure := self._current():
            image = figure_image(figure, self._workspace.view, self.figure_size)
            QGuiApplication.clipboard().setImage(image)
            self._workspace.said.emit("Copied the figure.")

    def copy_rule(self, form: str) -> None:
        if not ((figure := self._current()) and figure.analysis.classifier):
            return
        analysis, message = figure.analysis, "Copied the rule."
        try:
            QGuiApplication.clipboard().setText(FORMS[form](analysis))
        except InputError as error:
            dialogs.tell(self._window, str(error))
            return
        if FORMS[form] is as_formula:
            cells = [cell_of(analysis, place) for place in range(len(analysis.dataset.columns))]
            message += f" It reads {first_few(cells)}."
        self._workspace.said.emit(message)

    def copy_command(self) -> None:
        workspace, words = self._workspace, None
        source, path = workspace.source, workspace.source_path
        if source is not None and path is not None:
            words = fit_command(workspace.document, path, source.options)
        if words is None and workspace.project and not workspace.has_unsaved_work:
            words = ["svmdesk", "fit", str(workspace.project.path.absolute())]
        if words is None:
            dialogs.tell(
                self._window,
                "No command can make this model from a table's file, as the work was edited or "
                "has no such file. Save it as a project, and the command will open that.",
            )
            return
        QGuiApplication.clipboard().setText(command_line(words))
        workspace.said.emit("Copied the command.")

    def predict(self) -> None:
        if path := dialogs.file_to_open(self._window, "Choose a table to predict"):
            self._predict(path, ReadOptions())

    def _predict(self, path: Path, options: ReadOptions) -> None:
        if (figure := self._current()) is None:
            return

        def refused(error: InputError) -> None:
            source = Source(path, options)
            offer_to_reread(
                self._window, error, source, lambda new: self._predict(path, new.options)
            )

        def work(watch: Watch) -> Table:
            table = read_table(path, options, watch, verbatim=True)
            predict(figure.analysis, table, watch)  # refuses a table that lacks a column
            return table

        if table := dialogs.run_with_progress(self._window, "Reading", work, refused):
            self._predicted_path = path
            self._workspace.set_new_table(table)

    def save_predictions(self) -> None:
        path = self._target("Save the scored table", "scored", (".csv",))
        if path and (figure := self._current()) and (prediction := figure.prediction):
            self._write(
                path,
                lambda watch: exports.write_text(
                    path, prediction_csv(prediction, watch), for_excel=True
                ),
            )

    def _current(self) -> Figure | None:
        if self._workspace.trainer.is_current:
            return self._workspace.figure
        dialogs.tell(self._window, "The answer is not up to date yet. Try again once it is solved.")
        return None

    def _target(self, title: str, kind: str, endings: tuple[str, ...]) -> Path | None:
        path = dialogs.file_to_save(self._window, title, f"{self._workspace.stem}-{kind}", endings)
        if path is None:
            return None
        try:
            name, source = self._workspace.document.table.name, self._workspace.source_path
            protect_sources(path, name, source, self._predicted_path)
        except InputError as error:
            dialogs.tell(self._window, str(error))
            return None
        return path

    def _write(self, path: Path, write: Callable[[Watch], str | None]) -> None:
        def work(watch: Watch) -> str:
            remark = write(watch)
            return f"Wrote {path.name}. {remark}" if remark else f"Wrote {path.name}."

        if message := dialogs.run_with_progress(self._window, "Writing", work):
            self._workspace.said.emit(message)
