"""The scenes in a row at the foot of the window: click one to go to it, or drag it elsewhere."""

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QListView, QListWidget, QWidget

from svmdesk.view.commands.registry import Commands
from svmdesk.view.presenting.captions import command_button
from svmdesk.view.widgets.plain import fill, tip
from svmdesk.workspace import scenes
from svmdesk.workspace.workspace import Workspace

_CHANGED = " •"


class _Titles(QListWidget):
    """A drag moves a title along the row, as tabs are moved."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._held: int | None = None  # the scene that was pressed
        self._place = 0  # where its title is now
        self.setAccessibleName("Scenes")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        self.setAutoScroll(False)

    def refresh(self) -> None:
        lesson = self._workspace.document.lesson
        if self._held is not None:
            return
        while self.count() > len(lesson.scenes):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(lesson.scenes) - self.count()))
        for place, scene in enumerate(lesson.scenes):
            is_changed = place == lesson.place and scenes.is_changed(self._workspace)
            mark = _CHANGED if is_changed else ""
            note = "\nWhat is on show has changed since. Update stores it." if is_changed else ""
            self.item(place).setText(f"  {place + 1}  {scene.script.title}{mark}  ")
            self.item(place).setToolTip(tip(f"{scene.script.caption or scene.script.title}{note}"))
        row = -1 if lesson.place is None else lesson.place
        if row != self.currentRow():
            self.setCurrentRow(row)
            self.show_current()

    def show_current(self) -> None:
        if self.currentRow() >= 0:
            self.scrollTo(self.currentIndex(), QAbstractItemView.ScrollHint.PositionAtCenter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_current()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event)
        if event.button() == Qt.MouseButton.LeftButton and index.isValid():
            self._held = self._place = index.row()
            self.setCurrentRow(self._place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has gone to the scene already, and may have scrolled the row."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event)
        if self._held is None or not index.isValid() or index.row() == self._place:
            return
        # Only once the title would land under the hand, or two of unlike widths swap for ever.
        other, x = self.visualRect(index), event.position().x()
        width = self.visualItemRect(self.item(self._place)).width()
        if x >= other.right() - width if index.row() > self._place else x <= other.left() + width:
            self.insertItem(index.row(), self.takeItem(self._place))
            self._place = index.row()
            self.setCurrentRow(self._place)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._held = self._held, None
        if start is None or start >= len(self._workspace.document.lesson.scenes):
            self.refresh()
        elif start == self._place:
            scenes.go_to(self._workspace, start)
        else:
            scenes.move_scene(self._workspace, start, self._place)

    def _index_at(self, event: QMouseEvent) -> QModelIndex:
        spot = event.position().toPoint()
        spot.setY(self.viewport().height() // 2)
        return self.indexAt(spot)


class SceneStrip(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.titles = _Titles(workspace)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(4, 3, 4, 0)
        self._layout.setSpacing(2)
        workspace.document_changed.connect(self.titles.refresh)
        workspace.opened.connect(lambda: QTimer.singleShot(0, self, self.titles.show_current))

    def equip(self, commands: Commands) -> None:
        back, forward, *changes = (
            command_button(commands, f"scene.{name}")
            for name in ("previous", "next", "update", "edit", "add")
        )
        fill(self._layout, back, forward, self.titles, *changes)
