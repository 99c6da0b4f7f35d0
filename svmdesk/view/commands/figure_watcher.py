"""Says when a new figure calls for the commands' states to be worked out again."""

from PySide6.QtCore import QObject, QTimer, Signal

from svmdesk.analysis.analysis import Analysis
from svmdesk.workspace.workspace import Workspace

_PAUSE_MS = 150


class FigureWatcher(QObject):
    """Asking every command takes a tenth of a slider's step, so it waits for the slider to rest.

    It does not wait if the step has changed the kind of result, on which some commands depend.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._document, self._kind = workspace.document, object()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.changed)
        workspace.figure_changed.connect(self._follow)

    def _follow(self) -> None:
        analysis = self._workspace.figure.analysis
        kind = _kind_of_result(analysis)
        can_wait = kind == self._kind and analysis.document.is_a_slide_from(self._document)
        self._document, self._kind = analysis.document, kind
        if can_wait:
            self._pause.start()
        else:
            self._pause.stop()
            self.changed.emit()


def _kind_of_result(analysis: Analysis) -> object:
    machines = analysis.model.machines if analysis.model else ()
    boundaries = [machine.has_boundary for machine in machines]
    return type(analysis.outcome), analysis.pair, boundaries, analysis.exact is None
