"""The window's commands that export files and copy to the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from svmdesk.analysis.evaluation import evaluate, explained
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.wording import first_few
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.page import FigureOptions
from svmdesk.export.base import Export
from svmdesk.export.command import (
    command_line,
    model_arguments,
    scene_arguments,
    table_arguments,
    validation_arguments,
)
from svmdesk.export.documents import FigureExport
from svmdesk.export.report.content import report_of
from svmdesk.export.report.parts import Report
from svmdesk.export.rule.forms import FORMS
from svmdesk.export.rule.formula import as_formula, formula_cells, is_formula_brief
from svmdesk.formats.overwriting import FileKind
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, subtask
from svmdesk.view.painting.pages import figure_image, write_drawing, write_png
from svmdesk.view.painting.report import write_report
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.figure_dialog import FigureDialog
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.scenes import unchanged_scene_number
from svmdesk.workspace.workspace import Workspace


class Exporter:
    def __init__(self, window: QWidget, workspace: Workspace, evaluator: Evaluator) -> None:
        self._window, self._workspace, self._evaluator = window, workspace, evaluator
        self._figure_options, self._figure_ending = FigureOptions(), FigureExport.endings[0]

    def export(self, export: Export) -> None:
        endings = export.endings
        if isinstance(export, FigureExport):
            if not self._ask_for_figure_options():
                return
            endings = tuple(sorted(endings, key=self._figure_ending.__ne__))
        kind_of = partial(export.file_kind, table=self._workspace.document.table)
        title = f"Export the {export.name}"
        path = self._ask_for_target(title, export.name, endings, kind_of)
        if path is None or (figure := self._current_figure()) is None:
            return
        view, options = self._workspace.view, self._figure_options
        if not export.is_painted(path):
            write = partial(export.write, path, figure.analysis, for_excel=True)
            self._write_in_background(path, write)
        elif export.name == "report":
            self._write_report(path, figure)
        elif path.suffix.lower() == ".png":  # compressing a PNG is slow
            image = figure_image(figure, view, options)
            self._write_in_background(path, lambda progress: write_png(path, image))
        else:
            self._write_now(path, partial(write_drawing, path, export, figure, view, options))

    def _ask_for_figure_options(self) -> bool:
        """Returns whether the figure is to be saved. The dialog may also copy it instead."""
        if (figure := self._current_figure()) is None:
            return False
        chosen = self._figure_options, self._figure_ending
        dialog = FigureDialog(self._window, figure, self._workspace.view, *chosen)
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if not is_accepted:
            return False
        self._figure_options, self._figure_ending = dialog.options, dialog.ending
        if dialog.wants_copy:
            self.copy_figure()
        return not dialog.wants_copy

    def copy_figure(self) -> None:
        if figure := self._current_figure():
            image = figure_image(figure, self._workspace.view, self._figure_options)
            QGuiApplication.clipboard().setImage(image)
            self._workspace.said.emit("Copied the figure.")

    def copy_rule(self, form: str) -> None:
        if not ((figure := self._current_figure()) and figure.analysis.model):
            return
        analysis, message = figure.analysis, "Copied the rule."
        try:
            QGuiApplication.clipboard().setText(FORMS[form](analysis))
        except InputError as error:
            dialogs.show_message(self._window, str(error))
            return
        if FORMS[form] is as_formula:
            message += f" It reads {first_few(formula_cells(analysis))}."
            if is_formula_brief(analysis):
                message += (
                    " It was shortened to fit Excel, so a new category or a number stored as text "
                    "gives an error."
                )
        self._workspace.said.emit(message)

    def copy_command(self) -> None:
        if (words := self._model_arguments(lambda path: str(path.absolute()))) is None:
            dialogs.show_message(
                self._window,
                "No command can make this model from a table's file, as the work was edited or "
                "has no such file. Save it as a project, and the command will open that.",
            )
            return
        QGuiApplication.clipboard().setText(command_line(["svmdesk", "fit", *words]))
        self._workspace.said.emit("Copied the command.")

    def _write_report(self, path: Path, figure: Figure) -> None:
        evaluator = self._evaluator
        existing, test = evaluator.evaluation, evaluator.test
        evaluator.runner.cancel()  # otherwise the same evaluation would run twice at once
        commands = []  # built now, because a search may change the model during the wait
        if (words := self._model_arguments(lambda path: path.name)) is not None:
            words += validation_arguments(self._workspace.document, test.name if test else None)
            commands.append(command_line(["svmdesk", "evaluate", *words]))

        def work(progress: Progress) -> tuple[Evaluation, Report]:
            evaluation = existing or evaluate(figure.analysis, test, subtask(progress, 0.0, 0.4))
            if not evaluation.is_explained:
                evaluation = explained(evaluation, subtask(progress, 0.4, 0.4))
            return evaluation, report_of(evaluation, commands, subtask(progress, 0.8, 0.2))

        if (done := dialogs.run_with_progress(self._window, "Evaluating", work)) is None:
            return
        evaluation, report = done
        evaluator.adopt(evaluation)
        self._write_now(path, partial(write_report, path, report))

    def _model_arguments(self, name_of: Callable[[Path], str]) -> list[str] | None:
        """The file and the options with which a command reproduces this model, or None."""
        workspace = self._workspace
        source, path, project = workspace.source, workspace.source_path, workspace.project_file
        is_saved = project is not None and not (workspace.has_unsaved_work or project.has_changed)
        # Only a project records that a search chose the model, which the score is corrected for.
        prefers_project = is_saved and workspace.document.search is not None
        if source is not None and path is not None and not prefers_project:
            words = table_arguments(workspace.document, source.options)
            if words is not None:
                return [name_of(path), *words, *model_arguments(workspace.document)]
        if not (project and is_saved):
            return None
        # Going to a scene leaves nothing to save, but the file opens at the scene that was saved.
        return [name_of(project.path), *scene_arguments(unchanged_scene_number(workspace))]

    def _write_now(self, path: Path, write: Callable[[], str | None]) -> None:
        try:
            remark = write()
        except InputError as error:
            dialogs.show_message(self._window, str(error))
        else:
            self._workspace.said.emit(f"Wrote {path.name}. {remark or ''}".strip())

    def _current_figure(self) -> Figure | None:
        if self._workspace.trainer.is_current:
            return self._workspace.figure
        dialogs.show_message(self._window, dialogs.NOT_CURRENT)
        return None

    def _ask_for_target(
        self, title: str, name: str, endings: tuple[str, ...], kind_of: Callable[[Path], FileKind]
    ) -> Path | None:
        """Ask where to save an export, and return None if the user cancels.

        An earlier export of the same kind may be replaced, unless it is now in use as data.
        """
        workspace = self._workspace
        inputs = workspace.input_files(self._evaluator.test)
        stem = f"{workspace.stem}-{name}"
        return dialogs.file_to_save(self._window, title, stem, endings, kind_of, inputs)

    def _write_in_background(self, path: Path, write: Callable[[Progress], str | None]) -> None:
        def work(progress: Progress) -> str:
            remark = write(progress)
            return f"Wrote {path.name}. {remark}" if remark else f"Wrote {path.name}."

        if message := dialogs.run_with_progress(self._window, "Writing", work):
            self._workspace.said.emit(message)
