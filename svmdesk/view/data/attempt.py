"""Applies the Data page's changes, and keeps the reason if one is refused."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, Signal

from svmdesk.model.errors import InputError
from svmdesk.workspace.workspace import FIXED_IN_PRACTICE, Workspace

_P = ParamSpec("_P")


class Attempt(QObject):
    finished = Signal()  # also if nothing changed, so that the controls show the plan again

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.refusal: InputError | None = None  # until the next attempt or change
        workspace.document_changed.connect(self._forget)

    def __call__(
        self,
        change: Callable[Concatenate[Workspace, _P], object],
        *arguments: _P.args,
        **options: _P.kwargs,
    ) -> None:
        self._forget()
        try:
            if self._workspace.is_practising:
                raise InputError(FIXED_IN_PRACTICE)
            change(self._workspace, *arguments, **options)
        except InputError as error:
            self.refusal = error
        self.finished.emit()

    def _forget(self) -> None:
        self.refusal = None
