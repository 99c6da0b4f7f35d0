"""Puts a scene's title, caption and controls around the current page."""

from collections.abc import Iterable

from PySide6.QtCore import QMargins, QMarginsF, QTimer
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from svmdesk.data.lesson import Script
from svmdesk.drawing.captions.layout import caption_hints
from svmdesk.phrasing.captions import live_names
from svmdesk.phrasing.live_values import shows_held_out
from svmdesk.view.commands.registry import Command
from svmdesk.view.presenting.caption_view import CaptionView
from svmdesk.view.presenting.chart_commands import chart_commands
from svmdesk.view.presenting.controls import SceneControls
from svmdesk.view.presenting.player import Player
from svmdesk.view.presenting.title_bar import SceneTitleBar
from svmdesk.view.widgets.columns import column, stack
from svmdesk.view.widgets.plain import ALARM, escape_tool_tip, label, row, show_text
from svmdesk.view.widgets.surfaces import GAP, MARGIN, Link
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.live import current_values
from svmdesk.workspace.suggestions import suggestion_for
from svmdesk.workspace.trainer import GRACE_MS
from svmdesk.workspace.workspace import Workspace

_Direction = QBoxLayout.Direction
_MAX_PAINT_PAUSE_MS = 250
_NO_LIMIT = 16_777_215  # Qt's largest size of a widget
# Font sizes, in that of the plot's own text.
_WINDOW_SIZE, _FULL_SCREEN_SIZE, _BESIDE_SIZE, _LONE_TEXT_SIZE = 1.17, 1.3, 1.5, 1.9
_PADDING = 16  # around all of full screen, in pixels before the zoom
_LEAST_PAGE_HEIGHT = 260
_BELOW_PICTURE_SHARE, _BELOW_SHARE = 0.33, 0.15  # the most of the height for a caption
_BESIDE_SHARES = 0.35, 0.45  # the least and the most of the width for one beside the picture
_BESIDE_FAVOUR = 1.2  # the points may be this much smaller there, as they fill the plot better
_AXES_ROOM = 5.5, 8.0  # what the axes and the legend take from the picture, in font sizes


class SceneFrame(QWidget):
    """In full screen, the caption and the controls stand wherever the points get more room."""

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, theme: Theme, page: QWidget
    ) -> None:
        super().__init__()
        self._workspace, self._evaluator, self._theme = workspace, evaluator, theme
        self._page, self._page_name, self._wants_controls = page, "picture", False
        self._is_peeking = False  # whether the picture of a text scene was asked for
        self._is_new = False  # whether the scene's own figure is yet to come
        self._arranged: object = None
        self.player = Player(workspace, evaluator, self._shows_held_out, self)
        self.heading, self.caption = SceneTitleBar(workspace, theme), CaptionView(theme)
        self.controls = SceneControls(workspace, evaluator, theme, self.player)
        self.hint = label(role=ALARM, name="Problem with the caption")
        self.hint.setContentsMargins(MARGIN, 0, MARGIN, GAP)
        self.peek = Link("Show the picture, to arrange the next scene", self._peek)
        self._peek_row = QWidget()
        self._peek_row.setLayout(row(self.peek, None))
        parts = self.caption, self.hint, self._peek_row, self.controls
        self._notes = column(*parts, stretching=self.caption)  # under the page, or beside it
        self._body = column(page, self._notes, stretching=page)
        stack(self, self.heading, self._body, stretching=self._body)
        self._paint_pause = QTimer(self, singleShot=True, interval=_MAX_PAINT_PAUSE_MS)
        self._paint_pause.timeout.connect(lambda: self.setUpdatesEnabled(True))
        self._stale_timer = QTimer(self, singleShot=True, interval=GRACE_MS + 50)
        self._stale_timer.timeout.connect(self._show_caption)
        for signal in (workspace.document_changed, workspace.view_changed, theme.changed):
            signal.connect(self._refresh)
        for signal in (workspace.marks_changed, workspace.lines_revealed, evaluator.changed):
            signal.connect(self._show_caption)
        workspace.document_changed.connect(self._stale_timer.start)
        workspace.opened.connect(self._begin_scene)
        workspace.figure_changed.connect(self._follow_figure)
        workspace.said.connect(self._show_message)
        workspace.scene_stored.connect(self._follow_storing)
        self._refresh()

    def commands(self) -> list[Command]:
        play = Command("play", "P&lay the slider", self.player.toggle, "M")
        return [play, *chart_commands(self._workspace)]

    def values(self, names: Iterable[str]) -> dict[str, str]:
        return current_values(names, self._workspace, self._evaluator)

    def follow_page(self, name: str, *, has_side_panel: bool) -> None:
        """The main controls are under the picture whenever the side panel is not beside it."""
        self._page_name, self._wants_controls = name, name == "picture" and not has_side_panel
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    @property
    def _script(self) -> Script:
        """The scene's, unless the user has left for a page that the scene is not about."""
        workspace, scene = self._workspace, self._workspace.lesson.current
        if scene is not None and self._page_name in ("picture", scene.stage.page):
            script = scene.script
        else:
            script = Script("")
        if self._theme.presenting and not script.caption and scene is None:
            return Script("", suggestion_for(workspace).replace("$", r"\$"))
        return script

    def _shows_held_out(self) -> bool:
        return self._page_name == "evaluate" or shows_held_out(self._script, self._workspace.view)

    def _show_caption(self) -> None:
        script, workspace = self._script, self._workspace
        values = self.values(names) if (names := live_names(script.caption)) else {}
        count = script.line_count(workspace.revealed_lines)
        self.caption.show_caption(script.caption, values, count)

    def _refresh(self) -> None:
        self._show_caption()
        state = (
            self._script,
            self._page_name,
            self._wants_controls,
            self._is_peeking,
            self._is_new,
            self._workspace.view.beside,
            self._theme.style,
            self.size(),
        )
        if state != self._arranged:
            self._arranged = state
            self._arrange()

    def _arrange(self) -> None:
        script, style, is_presenting = self._script, self._theme.style, self._theme.presenting
        is_text = script.is_text_only and (is_presenting or not self._is_peeking)
        hints = "\n".join(caption_hints(script.caption))
        self.caption.setToolTip(hints and escape_tool_tip(hints))
        show_text(self.hint, "" if is_presenting else hints)
        self.heading.setVisible(is_presenting)
        self._page.setVisible(not is_text)
        self._peek_row.setVisible(is_text and not is_presenting)
        self.caption.setVisible(bool(script.caption) or is_text)
        wants_controls = is_presenting or self._wants_controls
        self.controls.setVisible(wants_controls and (bool(script.controls) or not is_text))
        is_paper, roles = is_presenting or is_text, QPalette.ColorRole
        self.setAutoFillBackground(is_paper)
        self.setBackgroundRole(roles.Base if is_paper else roles.Window)  # the controls inherit it
        padding = round(_PADDING * style.zoom) if is_presenting else 0
        self.setContentsMargins(QMargins(padding, padding // 2, padding, padding // 2))
        inset, beside, below = MARGIN * style.zoom, None, 0
        if is_text:
            side = inset if is_presenting else 3 * inset
            margins = QMarginsF(side, 2.5 * inset, side, inset)
            self.caption.set_type(_LONE_TEXT_SIZE * style.font, margins)
        elif script.caption:
            size = (_FULL_SCREEN_SIZE if is_presenting else _WINDOW_SIZE) * style.font
            self.caption.set_type(size, QMarginsF(inset, inset / 2, inset, inset / 2))
            width, height = self.contentsRect().width(), self.contentsRect().height()
            height -= self.heading.sizeHint().height() if is_presenting else 0
            share = _BELOW_PICTURE_SHARE if self._page_name == "picture" else _BELOW_SHARE
            below = self.caption.needed_height(width, share * height)
            beside = self._width_beside(width, height, below + self.controls.row_height)
            if beside:  # there it takes no height from the plot
                margins = QMarginsF(inset, inset / 2, 0, inset / 2)
                self.caption.set_type(_BESIDE_SIZE * style.font, margins)
        layout = self._body.layout()
        assert isinstance(layout, QBoxLayout)
        layout.setDirection(_Direction.LeftToRight if beside else _Direction.TopToBottom)
        self.controls.stand_upright(beside is not None)
        self.caption.setMinimumSize(beside or 0, 0 if beside else below)
        self._page.setMinimumHeight(below and _LEAST_PAGE_HEIGHT)  # or the window would grow
        self._notes.setMaximumWidth(beside or _NO_LIMIT)

    def _width_beside(self, width: float, height: float, below: float) -> int | None:
        """The caption's width beside the picture, or None if the points are larger above it."""
        workspace, font = self._workspace, self._theme.style.font
        view, figure = workspace.view, workspace.figure
        if not self._theme.presenting or view.beside or self._page_name != "picture":
            return None
        across, up = width - _AXES_ROOM[0] * font, height - _AXES_ROOM[1] * font
        left, right, bottom, top = view.ranges or figure.ranges
        aspect = (right - left) / (top - bottom)
        least, most = (share * width for share in _BESIDE_SHARES)
        if not (view.equal_axes if view.ranges else figure.suits_equal_axes):
            return round(least) if (across - least) * up > across * (up - below) else None
        beside = min(max(across - aspect * up, least), most)
        widths = min(across - beside, aspect * up), min(across, aspect * (up - below))
        return round(beside) if _BESIDE_FAVOUR * widths[0] >= widths[1] else None

    def _peek(self) -> None:
        self._is_peeking = True
        self._refresh()

    def _begin_scene(self) -> None:
        """Wait briefly for a new scene's figure, or the old points would flash in its view."""
        self._is_peeking, self._is_new = False, True
        if self._workspace.lesson.scenes:
            self.setUpdatesEnabled(False)
            self._paint_pause.start()
        self._refresh()

    def _follow_figure(self) -> None:
        if self._is_new and self._workspace.trainer.is_current:
            self._is_new = False
            self._paint_pause.start(0)
        self._refresh()

    def _follow_storing(self) -> None:
        self._is_peeking = False
        self._refresh()
        if (table := self._workspace.new_table or self._evaluator.test) is not None:
            self._workspace.said.emit(
                f"The scene is stored without “{table.name}”: a project holds no file to "
                "predict or to test on."
            )
        elif self._page_name == "predict":
            self._workspace.said.emit("On a slide or a web page, this scene shows the picture.")

    def _show_message(self, text: str) -> None:
        if self._theme.presenting:
            self.controls.show_message(text)
