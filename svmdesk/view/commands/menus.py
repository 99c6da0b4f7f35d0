"""The menus and the toolbar."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton

from svmdesk.drawing.style import Layer
from svmdesk.export.rule import FORMS
from svmdesk.view import help as help_pages
from svmdesk.view.canvas.gestures import Tool
from svmdesk.view.icons import icon
from svmdesk.view.project_files import recent_files, source_in
from svmdesk.view.theme import APPEARANCES
from svmdesk.workspace import editing
from svmdesk.workspace.opening import EXAMPLES, Example, Source, empty_plane, open_example

if TYPE_CHECKING:
    from svmdesk.view.exporter import Exporter
    from svmdesk.view.main_window import MainWindow

_Key = QKeySequence.StandardKey
_TOOLS = {
    Tool.SELECT: ("Select", "V", "select"),
    Tool.PAN: ("Pan", "H", "pan"),
    Tool.CIRCLE: ("Circle", "C", "circle"),
    Tool.SQUARE: ("Square", "S", "square"),
    Tool.LINE: ("Your line", "L", "line"),
    Tool.PROBE: ("Probe", "P", "probe"),
}
_ICON_ONLY = ("Open", "Save", "Undo", "Redo")


class Actions(QObject):
    """Every command of the window, found by its title without “&” and “…”."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._actions: dict[str, QAction] = {}
        self._icons: dict[str, str] = {}
        self._export = QMenu("&Export", window)
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._tools_menu(bar.addMenu("&Tools"))
        self._view_menu(bar.addMenu("&View"))
        examples = bar.addMenu("E&xamples")
        for example in EXAMPLES:
            self._add(examples, example.title, partial(self._open_example, example))
        self._help_menu(bar.addMenu("&Help"))
        self._toolbar()
        workspace, history = self._workspace, self._workspace.history
        for signal in (
            workspace.figure_changed,
            workspace.marks_changed,
            workspace.view_changed,
            history.indexChanged,
            window.canvas.tool_changed,
            window.drawer.changed,
        ):
            signal.connect(self._refresh)
        window.theme.changed.connect(self._paint_icons)
        self._paint_icons()

    def __getitem__(self, title: str) -> QAction:
        return self._actions[title]

    @cached_property
    def exporter(self) -> "Exporter":
        from svmdesk.view.exporter import Exporter  # the window starts sooner without it

        return Exporter(self._window, self._workspace)

    def _add(
        self,
        menu: QMenu,
        title: str,
        run: Callable[[], object],
        keys: str | _Key = "",
        picture: str = "",
        *,
        checkable: bool = False,
    ) -> QAction:
        action, name = menu.addAction(title), title.replace("&", "").rstrip("…")
        action.setShortcuts(
            QKeySequence.keyBindings(keys)
            if isinstance(keys, _Key)
            else [QKeySequence(k) for k in keys.split()]
        )
        action.setCheckable(checkable)
        action.setIconVisibleInMenu(False)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{name} ({shortcut})" if shortcut else name)
        action.triggered.connect(lambda: run())
        self._actions[name] = action
        if picture:
            self._icons[name] = picture
        return action

    def _file_menu(self, menu: QMenu) -> None:
        files, add, export = self._window.files, self._add, self._export
        add(menu, "&New", self._new, _Key.New)
        add(menu, "&Open…", files.choose_and_open, _Key.Open, "open")
        self.recent = menu.addMenu("Open &recent")
        menu.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        add(menu, "&Save", files.save, _Key.Save, "save")
        add(menu, "Save &as…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        add(menu, "&Predict…", lambda: self.exporter.predict(), "Ctrl+R", "predict")
        add(menu, "Clear predictions", lambda: self._workspace.set_new_table(None))
        menu.addMenu(export)
        for title, kind, keys in (
            ("&Figure…", "figure", "Ctrl+E"),
            ("&Question…", "question", ""),
            ("&Solution…", "solution", ""),
            ("&Points as CSV…", "points", ""),
            ("&LIBSVM model…", "libsvm", ""),
        ):
            add(export, title, partial(lambda kind: self.exporter.export(kind), kind), keys)
        add(export, "Scored &table…", lambda: self.exporter.save_predictions())
        export.addSeparator()
        add(export, "&Copy figure", lambda: self.exporter.copy_figure(), "Ctrl+Shift+C")
        self._rule = export.addMenu("Copy &rule as")
        for form in FORMS:
            add(self._rule, form, partial(lambda form: self.exporter.copy_rule(form), form))
        menu.addSeparator()
        add(menu, "&Quit", self._window.close, "Ctrl+Q Ctrl+W").setMenuRole(
            QAction.MenuRole.QuitRole
        )

    def _edit_menu(self, menu: QMenu) -> None:
        workspace, add = self._workspace, self._add
        add(menu, "&Undo", workspace.history.undo, _Key.Undo, "undo")
        add(menu, "&Redo", workspace.history.redo, "Ctrl+Shift+Z Ctrl+Y", "redo")
        menu.addSeparator()
        add(menu, "&Copy", self._copy, _Key.Copy)
        add(menu, "&Paste a table", self._paste, _Key.Paste)
        menu.addMenu(self._rule)
        menu.addSeparator()
        add(menu, "Select &all", self._select_all, _Key.SelectAll)
        add(menu, "&Delete points", partial(editing.delete_selected, workspace), "Del Backspace")
        add(menu, "&Flip class", partial(editing.flip_selected, workspace), "F")

    def _tools_menu(self, menu: QMenu) -> None:
        group, workspace = QActionGroup(self), self._workspace
        for tool, (title, key, picture) in _TOOLS.items():
            use = partial(self._window.canvas.set_tool, tool)
            group.addAction(self._add(menu, title, use, key, picture, checkable=True))
        menu.addSeparator()
        snap = self._add(
            menu,
            "Snap to grid",
            lambda: workspace.change_view(snap=not workspace.view.snap),
            "G",
            "snap",
            checkable=True,
        )
        snap.setIconText("Snap")

    def _view_menu(self, menu: QMenu) -> None:
        window, workspace, add = self._window, self._workspace, self._add
        canvas, theme = window.canvas, window.theme
        add(menu, "&Fit to data", canvas.fit_to_data, "Ctrl+0", "fit").setIconText("Fit")
        add(menu, "Zoom &in", partial(canvas.zoom, 1.4), "Ctrl++ Ctrl+=")
        add(menu, "Zoom &out", partial(canvas.zoom, 1 / 1.4), "Ctrl+-")
        add(
            menu,
            "&Equal axes",
            lambda: workspace.change_view(equal_axes=not workspace.view.equal_axes),
            checkable=True,
        )
        layers = menu.addMenu("&Layers")
        for layer in Layer:
            add(layers, layer.value, partial(self._toggle_layer, layer), checkable=True)
        menu.addSeparator()
        for page, (title, keys, picture) in enumerate(
            (("Points &table", "Ctrl+T", "table"), ("&Choose C", "Ctrl+K", "curve"))
        ):
            add(menu, title, partial(window.drawer.toggle, page), keys, picture, checkable=True)
        self["Points table"].setIconText("Points")
        for page in range(window.tabs.count()):
            add(
                menu,
                f"{window.tabs.tabText(page)} panel",
                partial(window.show_tab, page),
                f"Ctrl+{page + 1}",
            )
        add(menu, "Go to the plot", canvas.setFocus, "F6")
        menu.addSeparator()
        add(
            menu,
            "&Presentation mode",
            lambda: theme.set_presenting(not theme.presenting),
            "F5",
            checkable=True,
        )
        looks, group = menu.addMenu("&Appearance"), QActionGroup(self)
        for appearance in APPEARANCES:
            group.addAction(
                add(looks, appearance, partial(theme.set_appearance, appearance), checkable=True)
            )
        self[theme.appearance].setChecked(True)

    def _help_menu(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "The &theory", partial(help_pages.show_theory, window), "F1")
        self._add(
            menu, "&Shortcuts", lambda: help_pages.show_shortcuts(window, self._actions.values())
        )
        about = self._add(menu, "&About svmdesk", partial(help_pages.show_about, window))
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _toolbar(self) -> None:
        bar = self._window.addToolBar("Toolbar")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setIconSize(QSize(20, 20))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._actions["Export"], self._icons["Export"] = self._export.menuAction(), "export"
        self["Export"].setIconVisibleInMenu(False)
        tools = [title for title, _, _ in _TOOLS.values()]
        for group in (
            _ICON_ONLY,
            tools,
            ("Snap to grid", "Fit to data"),
            ("Points table", "Choose C"),
            ("Predict", "Export"),
        ):
            if group is not _ICON_ONLY:
                bar.addSeparator()
            for name in group:
                bar.addAction(self[name])
                if name in _ICON_ONLY:
                    self[name].setPriority(QAction.Priority.LowPriority)
        export = bar.widgetForAction(self["Export"])
        assert isinstance(export, QToolButton)
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _paint_icons(self) -> None:
        for name, picture in self._icons.items():
            self[name].setIcon(icon(picture, self._window.theme.style.palette))

    def _refresh(self) -> None:
        workspace, history, window = self._workspace, self._workspace.history, self._window
        analysis, view = workspace.figure.analysis, workspace.view
        has_fit = analysis.machine is not None
        for names, enabled in (
            (["Undo"], history.canUndo()),
            (["Redo"], history.canRedo()),
            (["Delete points", "Flip class"], len(workspace.selected_rows) > 0),
            (["Predict", "Points as CSV", "LIBSVM model", *FORMS], has_fit),
            (["Question", "Solution"], has_fit or analysis.overlap is not None),
            (["Scored table"], workspace.figure.prediction is not None),
            (["Clear predictions"], workspace.new_table is not None),
        ):
            for name in names:
                self[name].setEnabled(enabled)
        for name, text in (("Undo", history.undoText()), ("Redo", history.redoText())):
            self[name].setText(f"&{name} {text[:1].lower()}{text[1:]}".strip())
        checks = {layer.value: layer.name not in view.hidden_layers for layer in Layer}
        checks |= {"Snap to grid": view.snap, "Equal axes": view.equal_axes}
        checks |= {"Points table": window.drawer.page == 0, "Choose C": window.drawer.page == 1}
        for name, checked in (checks | {_TOOLS[window.canvas.tool][0]: True}).items():
            self[name].setChecked(checked)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            action = self.recent.addAction(f"{path.name}  –  {path.parent}".replace("&", "&&"))
            action.triggered.connect(
                lambda _=False, path=path: self._window.files.open(Source(path))
            )
        self.recent.setEnabled(not self.recent.isEmpty())

    def _new(self) -> None:
        if self._window.files.replace_with(empty_plane()):
            self._window.canvas.set_tool(Tool.CIRCLE)

    def _open_example(self, example: Example) -> None:
        self._window.files.replace_with(open_example(example))

    def _copy(self) -> None:
        if self._window.drawer.page == 0:
            self._window.drawer.points.copy()
        else:
            self.exporter.copy_figure()

    def _paste(self) -> None:
        mime = QGuiApplication.clipboard().mimeData()
        if source := mime and source_in(mime):
            self._window.files.open(source)
        else:
            self._workspace.said.emit("The clipboard holds no cells to paste.")

    def _select_all(self) -> None:
        self._workspace.select(np.arange(len(self._workspace.figure.cloud.signs)))

    def _toggle_layer(self, layer: Layer) -> None:
        self._workspace.change_view(hidden_layers=self._workspace.view.hidden_layers ^ {layer.name})
