"""The open document, its history, and what is selected in it. Main thread only."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from svmdesk.analysis.unanswered import unanswered
from svmdesk.data.document import Document
from svmdesk.data.lesson import Lesson
from svmdesk.data.stage import Stage
from svmdesk.data.table import Table
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure, figure_of
from svmdesk.formats.tables.registry import file_stem
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.tuning.grids import cost_unit
from svmdesk.workspace.opening import Opened, Source, empty_plane
from svmdesk.workspace.project_file import ProjectFile
from svmdesk.workspace.seen_grid import SeenGrid
from svmdesk.workspace.trainer import FigureRequest, Trainer

FIXED_IN_PRACTICE = "An exercise's points and settings are fixed until its solution is shown."

_NO_ROWS: Indices = np.empty(0, dtype=np.intp)


class _Found(NamedTuple):
    """A cache of the selected rows' indices among a figure's points, which every repaint needs."""

    rows: Indices
    selected: Indices
    indices: Indices


class Work(NamedTuple):
    """The state that Undo restores."""

    document: Document
    source: Source | None
    lesson: Lesson


class Workspace(QObject):
    opened = Signal()
    document_changed = Signal()
    figure_changed = Signal()
    marks_changed = Signal()  # the selection or the probe
    view_changed = Signal()
    solution_requested = Signal()  # in practice, where revealing the answer needs confirming
    said = Signal(str)  # a passing message
    staged = Signal(object)  # the Stage of a scene that has begun, whose page is to be shown
    lines_revealed = Signal()
    scene_stored = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.trainer = Trainer(self)
        self.trainer.figure_changed.connect(self._show_figure)
        blank = empty_plane()
        self.document, self.view, self.lesson = blank.document, blank.view, blank.lesson
        self.example: Opened | None = None  # as it was opened, if the work began as one
        self.source: Source | None = None
        self.project_file: ProjectFile | None = None
        self.new_table: Table | None = None
        self.new_source: Source | None = None  # where the last new table came from
        self.selected_rows = _NO_ROWS
        self._found = _Found(_NO_ROWS, _NO_ROWS, _NO_ROWS)
        self._probe: Floats | None = None
        self.seen_grid: SeenGrid | None = None
        self.revealed_lines = 0  # of the scene's caption, after its first
        # The window replaces this with a function that tells its page and tabs.
        self.window_stage: Callable[[], Stage] = Stage
        self._unanswered: Figure | None = None
        self._gammas: dict[str, float | None] = {}  # by kernel, as it was left

    @property
    def work(self) -> Work:
        return Work(self.document, self.source, self.lesson)

    @property
    def figure(self) -> Figure:
        """The figure to draw. While the answer is hidden, it does not contain the answer."""
        return self._unanswered or self.trainer.figure

    @property
    def probe(self) -> Floats | None:
        """None unless it fits the figure, which may be an earlier scene's, or have new features."""
        probe, features = self._probe, self.figure.analysis.points.features
        return probe if probe is not None and len(probe) == len(features) else None

    @property
    def stage(self) -> Stage:
        probe = None if self._probe is None else tuple(self._probe.tolist())
        selected = tuple(self.selected_rows.tolist())
        return replace(self.window_stage(), selected=selected, probe=probe)

    @property
    def is_editable(self) -> bool:
        """Whether the displayed points belong to the document, with its current columns."""
        return self.figure.analysis.document.same_columns(self.document)

    @property
    def is_practising(self) -> bool:
        return self.document.is_practice_in(self.view)

    @property
    def has_unsaved_work(self) -> bool:
        if self.document.practice is not None and not self.lesson.scenes:
            return False  # only the lines that were tried can differ
        if self.history.isClean():
            return False
        if self.example is None or self.project_file is not None:
            return True
        if self.lesson.scenes != self.example.lesson.scenes:
            return True
        if self.lesson.scenes:  # the ready-made unit is there to be played with
            return False
        # Changing only an example's settings, or drawing it again, does not count as unsaved work.
        document, opened = self.document, self.example.document
        if document.same_source(opened):
            document = replace(document, table=opened.table)
        return bool(document.lines) or not document.same_points(opened)

    @property
    def name(self) -> str:
        return self.project_file.path.name if self.project_file else self.document.table.name

    @property
    def stem(self) -> str:
        """The stem of the file names that are suggested for saving and exporting."""
        return file_stem(self.name)

    @property
    def is_example(self) -> bool:
        return self.example is not None and self.project_file is None

    @property
    def source_path(self) -> Path | None:
        return (
            self.source.content if self.source and isinstance(self.source.content, Path) else None
        )

    @property
    def selected_points(self) -> Indices:
        """The selection as indices into the figure's points."""
        rows, selected = self.figure.analysis.points.rows, self.selected_rows
        if rows is not self._found.rows or selected is not self._found.selected:
            indices = rows.searchsorted(selected)
            indices = indices[indices < len(rows)]
            indices = indices.compress(rows[indices] == selected[: len(indices)])
            self._found = _Found(rows, selected, indices)
        return self._found.indices

    def input_files(self, test: Table | None) -> list[Path | str | None]:
        """The paths or names of the tables in use, which no export may replace."""
        predicted = self.new_source.content if self.new_source else None
        names = [table.name for table in (self.document.table, self.new_table, test) if table]
        return [self.source_path, predicted if isinstance(predicted, Path) else None, *names]

    def open(self, opened: Opened) -> None:
        self.view, self.project_file = opened.view, opened.project_file
        self.example = opened if opened.is_example else None
        self.new_table = self.seen_grid = None
        self.revealed_lines = 0
        self.history.clear()
        self.install(Work(opened.document, opened.source, opened.lesson))
        self.opened.emit()
        self.view_changed.emit()

    def change(
        self, title: str, document: Document, gesture: object = None, source: Source | None = None
    ) -> None:
        """Apply a change to the document. All changes go through this method.

        Consecutive changes with the same `gesture` are merged into one undo step.
        """
        if document.practice and document.training_inputs != self.document.training_inputs:
            if self.is_practising:
                self.said.emit(FIXED_IN_PRACTICE)
                self.document_changed.emit()  # so that a control returns to the document's value
                return
            document = replace(document, practice=None)  # its question was about other points
        self.history.push(
            _Change(self, title, Work(document, source or self.source, self.lesson), gesture)
        )

    def change_lesson(self, title: str, lesson: Lesson) -> None:
        self.history.push(_Change(self, title, self.work._replace(lesson=lesson), None))

    def replace_table(self, title: str, opened: Opened) -> None:
        """Replace the data and keep the settings, as a step that can be undone."""
        document = opened.document.with_settings_of(self.document)
        self.new_table = None
        self.history.push(_Replacement(self, title, Work(document, opened.source, opened.lesson)))

    def change_settings(self, title: str, gesture: object = None, **values: Any) -> None:
        settings = self.document.settings.changed(**values)
        if settings == self.document.settings:
            return
        document = replace(self.document, settings=settings)
        if self.seen_grid is not None and values.keys() <= {"C", "gamma"}:
            analysis = self.figure.analysis
            default_cost = cost_unit(analysis.all_points, settings)
            document = self.seen_grid.recorded_in(document, default_cost, analysis.default_gamma)
        self.change(title, document, gesture)

    def choose_kernel(self, name: str) -> None:
        """Change the kernel. Each kernel remembers its own γ, as γ means something else in each."""
        settings = self.document.settings
        self._gammas[settings.kernel] = settings.gamma
        self.change_settings("Change the kernel", kernel=name, gamma=self._gammas.get(name))

    def change_view(self, **values: Any) -> None:
        view: ViewState = replace(self.view, **values)
        if view != self.view:
            self.view = view
            self.view_changed.emit()

    def look_at(self, pair: tuple[str, str] | None) -> None:
        """Inspect two of several classes, or all of them."""
        if pair != self.view.pair:
            self.change_view(pair=pair)
            self.selected_rows = _NO_ROWS  # otherwise Delete could remove hidden points
            self.solve()

    def show_trial(self, kind: str | None, fold: int | None = None) -> None:
        """Show the model on one of TRIALS."""
        self.change_view(trial=kind, fold=self.view.fold if fold is None else fold)
        self.solve()

    def hide_answer(self, hidden: bool) -> None:
        if self.is_practising and not hidden:
            self.solution_requested.emit()
            self.view_changed.emit()  # if that was declined, a toggle returns to its state
        else:
            self._set_hidden(hidden)

    def reveal_solution(self) -> None:
        self._set_hidden(False)

    def _set_hidden(self, hidden: bool) -> None:
        if hidden != self.view.answer_hidden:
            self.change_view(answer_hidden=hidden)
            self._show_figure()
            if self.trainer.is_current:  # the notices follow the trainer, which has nothing to do
                self.solve()

    def reveal_lines(self, count: int) -> None:
        self.revealed_lines = count
        self.lines_revealed.emit()

    def set_stage(self, stage: Stage) -> None:
        self._probe = None if stage.probe is None else np.array(stage.probe)
        self.select_rows(np.array(stage.selected, np.intp))
        self.staged.emit(stage)

    def select(self, points: Indices) -> None:
        self.select_rows(self.figure.analysis.points.rows[points])

    def select_rows(self, rows: Indices) -> None:
        self.selected_rows = np.sort(rows)
        self.marks_changed.emit()

    def set_probe(self, x: Floats | None) -> None:
        self._probe = x
        self.marks_changed.emit()

    def set_new_table(self, table: Table | None) -> None:
        self.new_table = table
        self.solve()

    def solve(self) -> None:
        view = self.view
        request = FigureRequest(self.document, self.new_table, view.pair, view.trial, view.fold)
        self.trainer.request(request)

    def _show_figure(self) -> None:
        figure, earlier = self.trainer.figure, self._unanswered
        self._unanswered = None
        if self.view.answer_hidden:
            self._unanswered = figure_of(unanswered(figure.analysis), earlier or figure)
        self.figure_changed.emit()

    def install(self, work: Work) -> None:
        """Make this the open work, without an undo step. Only undo commands may call it."""
        document = work.document
        if not document.same_columns(self.document):
            self.selected_rows, self._probe, self._gammas = _NO_ROWS, None, {}
        if document.row_count < self.document.row_count:
            self.selected_rows = self.selected_rows[self.selected_rows < document.row_count]
        self.document, self.source, self.lesson = work
        self.solve()
        self.document_changed.emit()


class _Change(QUndoCommand):
    """An undo step for a change. Documents share their table, so it holds only what differs."""

    def __init__(
        self,
        workspace: Workspace,
        title: str,
        after: Work,
        gesture: object,
    ) -> None:
        super().__init__(title)
        self._workspace = workspace
        self._before = workspace.work
        self._after = after
        self._gesture = gesture

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or other._gesture is not self._gesture:
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._workspace.install(self._after)

    def undo(self) -> None:
        self._workspace.install(self._before)


class _Replacement(_Change):
    """An undo step that replaces the data.

    The new data belong to no project file, so that Save cannot write them over the old work.
    """

    def __init__(self, workspace: Workspace, title: str, after: Work) -> None:
        super().__init__(workspace, title, after, None)
        self._other: tuple[ProjectFile | None, Opened | None] = None, None
        self._ends_practice = workspace.is_practising

    def redo(self) -> None:
        self._swap_origins()
        super().redo()

    def undo(self) -> None:
        self._swap_origins()
        if self._ends_practice:  # the answer that has been revealed since was to the other data
            self._workspace.hide_answer(True)
        super().undo()

    def _swap_origins(self) -> None:
        workspace = self._workspace
        current = workspace.project_file, workspace.example
        workspace.project_file, workspace.example = self._other
        self._other = current
