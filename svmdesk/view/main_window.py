"""The main window: it puts the parts together and takes the drops."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QToolButton, QVBoxLayout, QWidget

from svmdesk.model.errors import Remedy
from svmdesk.view.banner import Banner
from svmdesk.view.canvas.canvas import Canvas
from svmdesk.view.canvas.gestures import Tool
from svmdesk.view.canvas.legend_strip import LegendStrip
from svmdesk.view.commands.class_commands import ClassCommands
from svmdesk.view.commands.edit_menu import edit_menu, tools_menu
from svmdesk.view.commands.file_menu import examples_menu, file_menu, rule_menu
from svmdesk.view.commands.help_menu import help_menu
from svmdesk.view.commands.menus import add_menu
from svmdesk.view.commands.registry import Command, Commands
from svmdesk.view.commands.toolbar import fill_toolbar
from svmdesk.view.commands.view_menu import view_menu
from svmdesk.view.dialogs import ask_for_text, tell
from svmdesk.view.drawer import POINTS_PAGE, SWEEP_PAGE, Drawer
from svmdesk.view.handler_guard import guard_handlers
from svmdesk.view.help import show_page
from svmdesk.view.panels.data import DataPanel
from svmdesk.view.panels.lines import LinesPanel
from svmdesk.view.panels.model import ModelPanel
from svmdesk.view.panels.point import PointPanel
from svmdesk.view.panels.result import ResultPanel
from svmdesk.view.project_files import ProjectFiles, source_in
from svmdesk.view.remedies import apply_remedy
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import fill, label, scrolling
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import empty_plane
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.exporter import Exporter

_DATA_TAB, _LINES_TAB, _POINT_TAB = 1, 2, 3
_MESSAGE_MS = 8000


class MainWindow(QMainWindow):
    def __init__(self, backups: Path) -> None:
        guard_handlers()
        super().__init__()
        self.theme = theme = Theme(str(QSettings().value("appearance")), self)
        self.workspace = workspace = Workspace(self)
        self.files = ProjectFiles(self, workspace, backups)
        self.canvas = Canvas(workspace, theme)
        self.banner = Banner(workspace, self.canvas, theme)
        self.legend = LegendStrip(workspace, theme)
        self.drawer = Drawer(workspace, theme)
        self.model_panel = ModelPanel(workspace, theme)
        self.result_panel = ResultPanel(workspace, theme)
        self.data_panel = DataPanel(workspace)
        self.lines_panel = LinesPanel(workspace)
        self.point_panel = PointPanel(workspace)
        self.tabs = QTabWidget(documentMode=True)
        self.reading = label()
        self.progress = [ProgressStrip(r) for r in (self.files.loader, workspace.trainer.runner)]
        self._lay_out()
        self.commands = Commands(self)
        self._classes = ClassCommands(
            workspace, self.canvas, partial(ask_for_text, self), partial(tell, self)
        )
        self._add_commands()
        self._connect()
        self._restore_layout()
        self.setAcceptDrops(True)
        self.canvas.setFocus()

    @cached_property
    def exporter(self) -> "Exporter":
        from svmdesk.view.exporter import Exporter  # the window starts sooner without it

        return Exporter(self, self.workspace)

    def show_tab(self, page: int) -> None:
        self.tabs.setCurrentIndex(page)
        self.tabs.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc acts on the picture, wherever the focus is."""
        if event.key() == Qt.Key.Key_Escape:
            self.canvas.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if source := source_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.files.open(source)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            settings.setValue(name, splitter.saveState())
        settings.setValue("drawer", str(self.drawer.page))
        settings.setValue("appearance", self.theme.appearance)
        self.drawer.hide()
        self.workspace.trainer.close()
        self.files.autosaver.close()
        for runner in self.findChildren(Runner):
            runner.close()

    def _lay_out(self) -> None:
        for title, panel in (
            ("Result", self.result_panel),
            ("Data", self.data_panel),
            ("Your lines", self.lines_panel),
            ("Point", self.point_panel),
        ):
            self.tabs.addTab(scrolling(panel), title)
        self.tabs.setAccessibleName("Panels")
        self.tabs.tabBar().setExpanding(True)
        picture, self._side = QWidget(), QWidget()
        for widget, parts in (
            (picture, (self.banner, self.canvas, self.legend)),
            (self._side, (self.model_panel, self.tabs)),
        ):
            layout = fill(QVBoxLayout(widget), *parts)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        self.canvas.setMinimumSize(300, 160)
        down = _split(Qt.Orientation.Vertical, picture, self.drawer, [400, 230])
        across = _split(Qt.Orientation.Horizontal, down, self._side, [930, 350])
        self._splitters = {"drawer split": down, "side split": across}
        self.setCentralWidget(across)
        self.statusBar().addWidget(self.reading, 1)
        self.reading.setMinimumWidth(1)
        for strip in self.progress:
            self.statusBar().addPermanentWidget(strip)
            strip.hide()
        self._resize_text()

    def _add_commands(self) -> None:
        workspace, files, commands = self.workspace, self.files, self.commands
        rule = rule_menu(workspace, lambda: self.exporter)
        tab_titles = [self.tabs.tabText(page) for page in range(self.tabs.count())]
        for menu in (
            file_menu(
                workspace, files, lambda: self.exporter, rule, self._start_afresh, self.close
            ),
            edit_menu(workspace, rule, self._classes.entries(), self._copy, self._paste),
            tools_menu(workspace, self.canvas),
            view_menu(workspace, self.canvas, self.drawer, self.theme, tab_titles, self.show_tab),
            examples_menu(files),
            help_menu(commands, partial(show_page, self)),
        ):
            add_menu(self.menuBar(), menu, commands)
        commands.add(Command("solve", "Solve", workspace.solve))
        fill_toolbar(bar := self.addToolBar("Toolbar"), commands)
        add_button = bar.widgetForAction(commands["tool.add"])
        assert isinstance(add_button, QToolButton)
        self._classes.equip(add_button)
        for signal in (
            workspace.figure_changed,
            workspace.marks_changed,
            workspace.view_changed,
            workspace.history.indexChanged,
            self.canvas.tool_changed,
            self.drawer.changed,
            self.theme.changed,
        ):
            signal.connect(self._refresh_commands)
        self.theme.changed.connect(self._paint_icons)
        self._paint_icons()

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.said.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE_MS))
        workspace.opened.connect(self._opened)
        workspace.trainer.runner.failed.connect(lambda text: tell(self, text))
        for signal in (
            workspace.history.indexChanged,
            workspace.history.cleanChanged,
            self.files.saved,
        ):
            signal.connect(self._show_title)
        self.canvas.pointed.connect(self.reading.setText)
        self.canvas.tool_changed.connect(self._follow_tool)
        self.banner.chosen.connect(self._remedy)
        self.data_panel.read_again.connect(self.files.read_with)
        self.theme.changed.connect(self._resize_text)

    def _restore_layout(self) -> None:
        settings = QSettings()

        def stored(name: str) -> QByteArray:
            value = settings.value(name)
            return value if isinstance(value, QByteArray) else QByteArray()

        if not self.restoreGeometry(stored("geometry")):
            room = self.screen().availableSize()
            # Room for the frame: under Wine, a window as wide as the screen is never painted.
            self.resize(min(1280, room.width() - 16), min(800, room.height() - 40))
        for name, splitter in self._splitters.items():
            splitter.restoreState(stored(name))
        if (page := str(settings.value("drawer"))) in (str(POINTS_PAGE), str(SWEEP_PAGE)):
            self.drawer.toggle(int(page))

    def _resize_text(self) -> None:
        self._splitters["side split"].setFont(self.theme.font())
        self._side.setMinimumWidth(round(23.5 * self._side.fontMetrics().height()))
        # Tall enough for Cancel, so that its coming and going does not move the plot.
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 16)

    def _refresh_commands(self) -> None:
        self.commands.refresh()
        self._classes.show_marks(
            *(self.commands[f"tool.{name}"] for name in ("circle", "square", "add"))
        )

    def _paint_icons(self) -> None:
        self.commands.paint_icons(self.theme.style.palette)

    def _start_afresh(self) -> None:
        if self.files.replace_with(empty_plane()):
            self.canvas.set_tool(Tool.CIRCLE)

    def _copy(self) -> None:
        if self.drawer.page == POINTS_PAGE:
            self.drawer.points.copy()
        else:
            self.exporter.copy_figure()

    def _paste(self) -> None:
        is_in_table = self.drawer.page == POINTS_PAGE and self.drawer.isAncestorOf(
            self.focusWidget() or self
        )
        self.files.paste(append=is_in_table and self.drawer.points.table.is_on_new_row)

    def _opened(self) -> None:
        self.canvas.set_tool(Tool.SELECT)
        self.tabs.setCurrentIndex(0)
        self._show_title()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.workspace.name.replace('[*]', '[*][*]')}[*] – svmdesk")
        self.setWindowModified(self.workspace.has_unsaved_work)

    def _follow_tool(self) -> None:
        if page := {Tool.LINE: _LINES_TAB, Tool.PROBE: _POINT_TAB}.get(self.canvas.tool):
            self.tabs.setCurrentIndex(page)

    def _remedy(self, remedy: Remedy | str) -> None:
        if isinstance(remedy, Remedy):
            show_data = partial(self.show_tab, _DATA_TAB)
            apply_remedy(self, remedy, self.workspace, self.files.read_again, show_data)
        else:
            self.commands[remedy].trigger()


def _split(
    orientation: Qt.Orientation, main: QWidget, other: QWidget, sizes: list[int]
) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    splitter.addWidget(main)
    splitter.addWidget(other)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes(sizes)
    return splitter
