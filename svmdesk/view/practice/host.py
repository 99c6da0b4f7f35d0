"""Puts the practice panel in the side panel's place while the document is an exercise."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmdesk.data.project import Project
from svmdesk.runtime.progress import Progress
from svmdesk.view.commands.registry import Command
from svmdesk.view.shell import dialogs
from svmdesk.view.widgets.columns import stack
from svmdesk.workspace.opening import Opened
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.practice.panel import PracticePanel


class PracticeHost(QWidget):
    """The modules behind practice are imported late, so that the window opens sooner."""

    began = Signal()

    def __init__(
        self, workspace: Workspace, side: QWidget, open_it: Callable[[Opened], object]
    ) -> None:
        super().__init__()
        self._workspace, self._side, self._open = workspace, side, open_it
        stack(self, side)
        workspace.document_changed.connect(self._follow_document)
        workspace.opened.connect(self._announce)
        workspace.solution_requested.connect(lambda: self.panel.ask_for_solution())

    @cached_property
    def panel(self) -> "PracticePanel":
        from svmdesk.view.practice.panel import PracticePanel

        panel, layout = PracticePanel(self._workspace, self._another), self.layout()
        assert layout is not None
        layout.addWidget(panel)
        return panel

    def commands(self) -> list[Command]:
        def mark() -> None:
            from svmdesk.view.shell.marking_dialog import ask_for_marking

            ask_for_marking(self.window())

        return [
            Command("practice.new", "New practice exer&cise…", self._choose_kind),
            Command("mark_answers", "&Mark answers…", mark),
        ]

    def _follow_document(self) -> None:
        is_exercise = self._workspace.document.practice is not None
        if is_exercise != self._side.isHidden():
            self._side.setHidden(is_exercise)
            self.panel.setVisible(is_exercise)

    def _announce(self) -> None:
        if self._workspace.document.practice is not None:
            self.began.emit()

    def _choose_kind(self) -> None:
        from svmdesk.homework.practice import KINDS, new_exercise

        if kind := dialogs.choose(self, "Which kind of exercise?", list(KINDS)):
            self._start(partial(new_exercise, KINDS[kind]))

    def _another(self) -> None:
        from svmdesk.homework.practice import new_exercise

        now = self._workspace.document
        self._start(partial(new_exercise, now.settings, points=now.row_count, like=now.practice))

    def _start(self, generate: Callable[[Progress], Project]) -> None:
        if project := dialogs.run_with_progress(self, "Finding an exercise", generate):
            self._open(Opened.of(project))
