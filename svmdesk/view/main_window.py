"""The main window: it assembles the panels and menus, and accepts dropped files and text."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QTableView, QToolButton

from svmdesk.model.errors import Remedy
from svmdesk.view.commands.figure_watcher import FigureWatcher
from svmdesk.view.commands.registry import Command, Commands
from svmdesk.view.commands.tab_order import move_focus
from svmdesk.view.commands.text_box_shortcuts import TextBoxShortcuts
from svmdesk.view.commands.toolbar import fill_toolbar
from svmdesk.view.data.host import DataHost
from svmdesk.view.evaluate.host import EvaluateHost
from svmdesk.view.frame import Frame
from svmdesk.view.menus.class_commands import ClassCommands
from svmdesk.view.menus.edit_menu import edit_commands
from svmdesk.view.menus.export_menu import export_commands
from svmdesk.view.menus.file_menu import file_commands
from svmdesk.view.menus.help_menu import help_commands
from svmdesk.view.menus.lecture_menu import (
    full_screen_commands,
    lecture_commands,
    teaching_exports,
    unit_command,
)
from svmdesk.view.menus.menu_bar import fill_menu_bar
from svmdesk.view.menus.tools import tool_commands
from svmdesk.view.menus.view_menu import view_commands
from svmdesk.view.pages import Page, Pages
from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.view.picture.host import PictureHost
from svmdesk.view.picture.page import PicturePage
from svmdesk.view.picture.panels.side_panel import SidePanel
from svmdesk.view.practice.host import PracticeHost
from svmdesk.view.predict.host import PredictHost
from svmdesk.view.presenting.player import PlayButton
from svmdesk.view.presenting.presenter import Presenter
from svmdesk.view.presenting.scene_dialog import ask_for_scene
from svmdesk.view.shell.dialogs import show_message
from svmdesk.view.shell.handler_guard import guard_handlers
from svmdesk.view.shell.project_files import ProjectFiles, source_in
from svmdesk.view.shell.remedies import apply_remedy
from svmdesk.view.staging import Staging
from svmdesk.view.widgets.copying import copy_selection
from svmdesk.view.widgets.flat import FlatToolBar
from svmdesk.view.widgets.plain import label
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import empty_plane
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.data.page import DataPage
    from svmdesk.view.shell.exporter import Exporter

_TAB_KEYS = "Ctrl+1", "Ctrl+3", "Ctrl+4"  # Ctrl+2 shows the Data page
_MESSAGE_MS = 8000
_EVALUATION_PROGRESS_DELAY = 1.5  # automatic evaluation shows a progress bar only after this long
_DRAWER_OPEN = "0"  # the value in QSettings for an open drawer


class MainWindow(QMainWindow):
    def __init__(self, backups: Path) -> None:
        guard_handlers()
        super().__init__()
        self.theme = theme = Theme(str(QSettings().value("appearance")), self)
        self.workspace = workspace = Workspace(self)
        self.files = ProjectFiles(self, workspace, backups)
        self.evaluator = evaluator = Evaluator(workspace)
        self.side = side = SidePanel(workspace, evaluator, theme)
        self.model_panel, self.result_panel, self.tabs = side.model, side.result, side.tabs
        self.lines_panel, self.point_panel = side.lines, side.point
        self.picture = picture = PicturePage(workspace, evaluator, theme)
        self.pages = pages = Pages(workspace, theme, self)
        self._data = DataHost(workspace, evaluator, pages)
        self.evaluating = EvaluateHost(workspace, evaluator, pages, theme)
        self.predicting = PredictHost(workspace, evaluator, pages, theme)
        hosts = self._data, PictureHost(picture, pages), self.evaluating, self.predicting
        pages.hosts.update(zip(Page, hosts, strict=True))
        self.practice = PracticeHost(workspace, side, self.files.replace_with)
        self.frame = Frame(workspace, evaluator, theme, pages, self.practice)
        self.practice.began.connect(partial(self.frame.show_side_panel, True))
        self.scene = self.frame.scene
        for each in picture.trials.samples.sliders:
            each.add_button(PlayButton(each.slider, self.scene.player, theme))
        self.files.saving.connect(self.scene.player.stop)
        Staging(workspace, pages, self.frame, side.tabs)
        self.canvas, self.banner = picture.canvas, picture.banner
        self.legend, self.drawer = picture.legend, self.frame.drawer
        self.presenter = Presenter(self, theme)
        self.toolbar = FlatToolBar("Toolbar")
        self.reading = label()
        runners = self.files.loader, workspace.trainer.runner
        self.progress = [ProgressStrip(runner) for runner in runners]
        self.progress.append(ProgressStrip(self.evaluating.searcher.runner, shows_time_left=True))
        self.progress.append(ProgressStrip(evaluator.runner, _EVALUATION_PROGRESS_DELAY))
        self._lay_out()
        self.commands = Commands(self)
        self._classes = ClassCommands(self, workspace, self.canvas, pages)
        self._add_commands()
        self._connect()
        self._restore_layout()
        self.setAcceptDrops(True)
        self.canvas.setFocus()

    @cached_property
    def exporter(self) -> "Exporter":
        from svmdesk.view.shell.exporter import Exporter  # the window starts sooner without it

        return Exporter(self, self.workspace, self.evaluator)

    @property
    def data_page(self) -> "DataPage":
        return self._data.page

    def show_tab(self, page: int) -> None:
        """Show a side panel. If it is meant for typing, give the focus to its first field."""
        self.presenter.leave()
        self.frame.show_side_panel(True)
        self.side.show_tab(page)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Send Esc to the canvas, whichever widget has the focus."""
        if event.key() == Qt.Key.Key_Escape:
            self.canvas.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        return move_focus(self, is_forward=is_forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if source := source_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.pages.drop(source, partial(self.files.open, source))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        self.presenter.leave()
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        for name, splitter in self.frame.splitters.items():
            settings.setValue(name, splitter.saveState())
        settings.setValue("drawer", _DRAWER_OPEN if self.drawer.is_open else "")
        settings.setValue("appearance", self.theme.appearance)
        self.drawer.hide()
        self.pages.show(Page.PICTURE)
        self.evaluator.close()
        self.workspace.trainer.close()
        self.files.autosaver.close()
        for runner in self.findChildren(Runner):
            runner.close()

    def _lay_out(self) -> None:
        self.setCentralWidget(self.frame)
        self.statusBar().addWidget(self.reading, 1)
        self.reading.setMinimumWidth(1)
        for strip in self.progress:
            self.statusBar().addPermanentWidget(strip)
            strip.hide()
        # Tall enough for Cancel, so that the plot stays still when that button appears.
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 16)

    def _add_commands(self) -> None:
        workspace, files, commands = self.workspace, self.files, self.commands
        panels = [
            Command(
                f"tab.{tab}",
                f"{self.tabs.tabText(tab)} panel",
                partial(self.show_tab, tab),
                keys,
                visible=partial(self.side.offers, tab),
            )
            for tab, keys in enumerate(_TAB_KEYS)
        ]
        theme, pages, canvas, presenter = self.theme, self.pages, self.canvas, self.presenter
        for command in (
            *file_commands(self, files, theme, self._new_document),
            *export_commands(self, workspace, lambda: self.exporter),
            *edit_commands(workspace, pages, self._copy, self._paste),
            *self._classes.commands(),
            *pages.commands(),
            *(command for host in pages.hosts.values() for command in host.commands()),
            *tool_commands(workspace, canvas, pages),
            *view_commands(workspace, canvas, self.frame, theme, pages),
            *panels,
            *lecture_commands(
                self,
                workspace,
                theme,
                presenter,
                partial(ask_for_scene, self, theme, self.scene.values),
            ),
            *self.practice.commands(),
            unit_command(files),
            *teaching_exports(self, workspace, self.picture),
            *self.scene.commands(),
            *full_screen_commands(workspace, theme, presenter, canvas),
            *help_commands(commands, self, self.theme),
            Command("solve", "Solve", workspace.solve),
        ):
            commands.add(command)
        fill_menu_bar(self.menuBar(), commands, pages)
        # Add the actions to the window too, for the shortcuts of those in no visible menu.
        self.addActions([each for each in commands.actions.values() if each.shortcuts()])
        TextBoxShortcuts(self, commands)
        self.addToolBar(self.toolbar)
        fill_toolbar(self.toolbar, commands, self.pages.switch)
        self.picture.add_buttons(commands)
        self.frame.strip.add_buttons(commands)
        self.scene.heading.add_buttons(commands)
        add_button = self.picture.bar.widgetForAction(commands["tool.add"])
        assert isinstance(add_button, QToolButton)
        self._classes.attach_class_menu(add_button)
        for signal in (
            FigureWatcher(workspace, self).changed,
            workspace.marks_changed,
            workspace.view_changed,
            self.pages.switched,
            self.canvas.tool_changed,
            self.drawer.changed,
            self.frame.side_changed,
            self.theme.changed,
        ):
            signal.connect(self._refresh_commands)
        # Undo and Redo update at once. The other commands update when the new figure arrives.
        workspace.history.indexChanged.connect(lambda: commands.refresh("undo", "redo"))
        self.theme.changed.connect(self._paint_icons)
        self._paint_icons()
        self._refresh_commands()  # a button that does not apply must not widen the first window

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.said.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE_MS))
        workspace.opened.connect(self.statusBar().clearMessage)  # it was about what is gone
        workspace.opened.connect(self._reset_for_new_document)
        workspace.trainer.runner.failed.connect(lambda text: show_message(self, text))
        for signal in (
            workspace.history.indexChanged,
            workspace.history.cleanChanged,
            self.files.saved,
        ):
            signal.connect(self._show_title)
        self.side.tabs_changed.connect(self._refresh_commands)
        self.pages.switched.connect(
            lambda: self.side.follow_page(
                is_picture=self.pages.current is Page.PICTURE,
                is_evaluate=self.pages.current is Page.EVALUATE,
            )
        )
        self.canvas.pointed.connect(self.reading.setText)
        self.canvas.tool_changed.connect(lambda: self.side.follow_tool(self.canvas.tool))
        for host in self.pages.hosts.values():
            host.chosen.connect(self._apply_remedy)
        self.picture.export_wanted.connect(self.commands["export.beside"].trigger)
        self.theme.changed.connect(self._follow_presenting)

    def _restore_layout(self) -> None:
        settings = QSettings()

        def stored(name: str) -> QByteArray:
            value = settings.value(name)
            return value if isinstance(value, QByteArray) else QByteArray()

        if not self.restoreGeometry(stored("geometry")):
            room = self.screen().availableSize()
            # Leave room for the frame: under Wine, a window as wide as the screen is never painted.
            self.resize(min(1280, room.width() - 16), min(800, room.height() - 40))
        for name, splitter in self.frame.splitters.items():
            splitter.restoreState(stored(name))
        if settings.value("drawer") == _DRAWER_OPEN:
            self.drawer.toggle()

    def _follow_presenting(self) -> None:
        for bar in (self.menuBar(), self.toolbar, self.statusBar()):
            bar.setVisible(not self.theme.presenting)
        if self.theme.presenting:
            self.pages.host.widget().setFocus()

    def _refresh_commands(self) -> None:
        self.commands.refresh()
        self._classes.update_tool_icons(
            *(self.commands[f"tool.{name}"] for name in ("circle", "square", "add"))
        )

    def _paint_icons(self) -> None:
        self.commands.paint_icons(self.theme.style.palette)

    def _new_document(self) -> None:
        if self.files.replace_with(empty_plane()):
            self.canvas.set_tool(Tool.CIRCLE)

    def _copy(self) -> None:
        table = self.focusWidget()
        if (
            isinstance(table, QTableView)
            and not self.drawer.isAncestorOf(table)
            and table.selectionModel().hasSelection()
        ):
            self.workspace.said.emit(copy_selection(table))
        elif self.frame.shows_points_table:
            self.drawer.points.copy()
        else:
            self.exporter.copy_figure()

    def _paste(self) -> None:
        mime = QGuiApplication.clipboard().mimeData()
        if (source := source_in(mime) if mime else None) is None:
            self.workspace.said.emit("The clipboard holds no cells to paste.")
            return
        is_in_table = self.drawer.is_open and self.drawer.isAncestorOf(self.focusWidget() or self)
        append = is_in_table and self.drawer.points.table.is_on_new_row
        self.pages.paste(source, partial(self.files.paste, source, append=append))

    def _reset_for_new_document(self) -> None:
        # Jobs for the new document must not queue behind jobs for the old one. The exempt runners
        # may be working on the new document already, and cancel their old jobs themselves.
        exempt = self.workspace.trainer.runner, self.files.loader, self.files.autosaver.runner
        for runner in self.findChildren(Runner):
            if runner not in exempt and not isinstance(runner.parent(), QDialog):
                runner.abandon()
        self.canvas.set_tool(Tool.SELECT)
        self.pages.show_first_page()
        if self.theme.presenting:
            self.canvas.setFocus()
        self._show_title()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.workspace.name.replace('[*]', '[*][*]')}[*] – svmdesk")
        if self.isWindowModified() != self.workspace.has_unsaved_work:  # setting it is slow
            self.setWindowModified(self.workspace.has_unsaved_work)

    def _apply_remedy(self, remedy: Remedy | str) -> None:
        if isinstance(remedy, Remedy):
            show_data = partial(self.pages.show, Page.DATA)
            apply_remedy(self, remedy, self.workspace, self.files.read_again, show_data)
        else:
            self.commands[remedy].trigger()
