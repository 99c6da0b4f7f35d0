"""Two lines above the canvas for what matters most just now, each with its remedy as a button."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import counted
from svmdesk.model.errors import InputError, Remedy
from svmdesk.phrasing.prediction import prediction_summary
from svmdesk.phrasing.remarks import Remark
from svmdesk.view.canvas.canvas import Canvas
from svmdesk.view.canvas.gestures import Tool
from svmdesk.view.remedies import button_title
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import FAINT, button, fill, label, tip
from svmdesk.workspace.workspace import Workspace

_ACTIONS = {
    "data": "Show Data",
    "solve": "Solve",
    "scored": "Save scored table…",
}


@dataclass(frozen=True)
class Notice:
    text: str
    remedy: Remedy | str | None = None  # text is a key of _ACTIONS
    quiet: bool = False


def notices(workspace: Workspace, tool: Tool) -> Iterator[Notice]:
    """The most pressing first. There are always at least two."""
    figure, trainer = workspace.figure, workspace.trainer
    analysis, data = figure.analysis, figure.analysis.points
    if not trainer.is_current and not trainer.runner.busy:
        yield Notice("Solving was stopped, so the picture is not current.", "solve")
    yield from _obstacles(analysis)
    if figure.prediction_problem:
        yield Notice(figure.prediction_problem)
    if figure.prediction is not None:
        doubts = (f" {doubt.problem}" for doubt in figure.prediction.table.doubts)
        yield Notice(prediction_summary(figure.prediction) + "".join(doubts), "scored")
    if analysis.document.doubts:
        guess = f"Guessed: label {data.label}, with {data.positive} against {data.negative}."
        doubt = analysis.document.doubts[0]
        yield Notice(guess if doubt.topic in ("label", "classes") else doubt.problem, doubt.remedy)
    yield from (_notice_of(r) for r in figure.remarks if r.urgent)
    for name in analysis.suspects[:1]:
        yield Notice(f"The feature “{name}” looks like a row number or an identifier.", "data")
    if skipped := len(analysis.selection.skipped):
        yield Notice(
            f"{counted(skipped, 'row')} skipped for a missing or unreadable value.", "data"
        )
    yield from (_notice_of(r) for r in figure.remarks if r.remedy and not r.urgent)
    if workspace.is_example and tool is Tool.SELECT:
        yield Notice(
            "This is an example. Drop a CSV or a workbook here, or paste cells.", quiet=True
        )
    elif tool is Tool.SELECT:
        size = f"{counted(len(data.y), 'point')}, {counted(len(data.features), 'feature')}"
        yield Notice(f"{size}. {data.label}: {data.positive} against {data.negative}.", quiet=True)
    if tool is Tool.SELECT and not figure.plane.shows_features:
        yield Notice(
            "All features are used; distances to the boundary are exact. Edit in the Points table.",
            quiet=True,
        )
    yield Notice(tool.value, quiet=True)
    yield Notice("", quiet=True)


def _notice_of(remark: Remark) -> Notice:
    return Notice(remark.brief, Remedy(remark.remedy) if remark.remedy else None)


def _obstacles(analysis: Analysis) -> Iterator[Notice]:
    positives, negatives = analysis.points.class_sizes
    if not positives and not negatives:
        yield Notice(
            "No points yet. Choose Circle or Square in the toolbar and click, or type "
            "them under Points."
        )
    elif not (positives and negatives):
        have, need = ("circles", "square (−1)") if positives else ("squares", "circle (+1)")
        yield Notice(f"There are only {have} so far. Add a {need} to get a boundary.")
    elif analysis.overlap is not None:
        count = len(analysis.overlap.points)
        yield Notice(
            f"No hard margin: the hulls of the {count} ringed points meet, so no line "
            "separates them.",
            Remedy("soft"),
        )
    elif isinstance(analysis.outcome, InputError):
        yield Notice(str(analysis.outcome), analysis.outcome.remedy)
    elif isinstance(analysis.outcome, ArithmeticError):
        is_standardised = analysis.document.settings.standardize
        yield Notice(str(analysis.outcome), None if is_standardised else Remedy("standardize"))


class _Line(QWidget):
    def __init__(self, banner: "Banner") -> None:
        super().__init__()
        self.notice = Notice("")
        self.text = label()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.button = button("", lambda: banner.remedy_chosen.emit(self.notice.remedy))
        layout = fill(QHBoxLayout(self), self.text, self.button)
        layout.setContentsMargins(12, 1, 4, 1)
        layout.setStretch(0, 1)

    def show_notice(self, notice: Notice, title: str) -> None:
        if notice != self.notice or title != self.button.text():
            self.notice = notice
            self.text.setToolTip(tip(notice.text))
            self.text.setForegroundRole(FAINT if notice.quiet else QPalette.ColorRole.WindowText)
            self.button.setText(title)
            self.button.setVisible(notice.remedy is not None)
            self._elide()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._elide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if not self.notice.quiet:
                painter.fillRect(self.rect().adjusted(0, 0, 0, -1), QColor(240, 180, 40, 56))

    def _elide(self) -> None:
        room = self.width() - 24 - (self.button.sizeHint().width() if self.notice.remedy else 0)
        self.text.setText(
            self.fontMetrics().elidedText(self.notice.text, Qt.TextElideMode.ElideRight, room)
        )


class Banner(QWidget):
    """Its height is fixed, so that the plot never jumps when a message comes or goes."""

    remedy_chosen = Signal(object)

    def __init__(self, workspace: Workspace, canvas: Canvas, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._canvas, self._theme = workspace, canvas, theme
        self.lines = [_Line(self), _Line(self)]
        layout = fill(QVBoxLayout(self), *self.lines)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for signal in (workspace.trainer.runner.busy_changed, canvas.tool_changed, theme.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        self.setFixedHeight(2 * (QFontMetrics(self._theme.font()).height() + 12))
        shown = islice(notices(self._workspace, self._canvas.tool), len(self.lines))
        for line, notice in zip(self.lines, shown, strict=True):
            line.show_notice(notice, self._title(notice.remedy))

    def _title(self, remedy: Remedy | str | None) -> str:
        if isinstance(remedy, Remedy):
            return button_title(remedy, self._workspace)
        return _ACTIONS[remedy] if remedy else ""
