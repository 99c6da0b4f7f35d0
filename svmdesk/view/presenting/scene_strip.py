"""The row of scenes at the bottom of the window. Click one to go to it, or drag it to reorder."""

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QListView, QListWidget, QWidget

from svmdesk.phrasing.captions import as_text
from svmdesk.view.commands.registry import Commands
from svmdesk.view.presenting.title_bar import command_button
from svmdesk.view.widgets.plain import escape_tool_tip, fill_layout
from svmdesk.workspace import scenes
from svmdesk.workspace.workspace import Workspace

_CHANGED_MARK = " •"


class _SceneList(QListWidget):
    """The scenes' titles, which can be dragged along the row like tabs."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._pressed_row: int | None = None  # the scene under the held mouse button
        self._drag_row = 0  # where that scene's title has been dragged to
        self.setAccessibleName("Scenes")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        self.setAutoScroll(False)

    def refresh(self) -> None:
        lesson = self._workspace.lesson
        if self._pressed_row is not None or not (lesson.scenes or self.count()):
            return
        while self.count() > len(lesson.scenes):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(lesson.scenes) - self.count()))
        for index, scene in enumerate(lesson.scenes):
            is_changed = index == lesson.position and scenes.is_changed(self._workspace)
            mark = _CHANGED_MARK if is_changed else ""
            note = (
                "\nThe view has changed since. Update stores it in this scene."
                if is_changed
                else ""
            )
            self.item(index).setText(f"  {index + 1}  {scene.script.title}{mark}  ")
            self.item(index).setToolTip(
                escape_tool_tip((as_text(scene.script.caption, {}) or scene.script.title) + note)
            )
        row = -1 if lesson.position is None else lesson.position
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
            self._pressed_row = self._drag_row = index.row()
            self.setCurrentRow(self._drag_row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore it: the first click has opened the scene, and may have scrolled the list."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event)
        if self._pressed_row is None or not index.isValid() or index.row() == self._drag_row:
            return
        # Move the title only if it would land under the pointer. Otherwise two titles of different
        # widths would swap back and forth.
        other, x = self.visualRect(index), event.position().x()
        width = self.visualItemRect(self.item(self._drag_row)).width()
        if (
            x >= other.right() - width
            if index.row() > self._drag_row
            else x <= other.left() + width
        ):
            self.insertItem(index.row(), self.takeItem(self._drag_row))
            self._drag_row = index.row()
            self.setCurrentRow(self._drag_row)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed_row = self._pressed_row, None
        if start is None or start >= len(self._workspace.lesson.scenes):
            self.refresh()
        elif start == self._drag_row:
            scenes.go_to(self._workspace, start)
        else:
            scenes.move_scene(self._workspace, start, self._drag_row)

    def _index_at(self, event: QMouseEvent) -> QModelIndex:
        position = event.position().toPoint()
        position.setY(self.viewport().height() // 2)
        return self.indexAt(position)


class SceneStrip(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.titles = _SceneList(workspace)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(4, 3, 4, 0)
        self._layout.setSpacing(2)
        workspace.document_changed.connect(self.titles.refresh)
        workspace.opened.connect(lambda: QTimer.singleShot(0, self, self.titles.show_current))

    def add_buttons(self, commands: Commands) -> None:
        """Add the buttons, once the window's commands exist."""
        names = "previous", "next", "go_to", "update", "edit", "move-1", "move+1", "delete", "add"
        buttons = [command_button(commands, f"scene.{name}") for name in names]
        for button in buttons:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        fill_layout(self._layout, *buttons[:3], self.titles, *buttons[3:])
