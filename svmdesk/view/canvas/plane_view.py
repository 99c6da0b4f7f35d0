"""A pyqtgraph plot that shows the workspace's figure, and pans and zooms over it."""

from dataclasses import replace
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from svmdesk.drawing.figure import Figure
from svmdesk.drawing.label_placement import LabelPlacer
from svmdesk.drawing.legend import shortened
from svmdesk.drawing.plane import Kind
from svmdesk.drawing.plot import axis_ticks, plot
from svmdesk.drawing.scene import Scene
from svmdesk.drawing.shapes import Box, Shape
from svmdesk.drawing.style import Style
from svmdesk.drawing.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.view.painting.painter import font_of, measure, paint
from svmdesk.view.theme import Theme
from svmdesk.workspace.workspace import Workspace


def dress_axis(axis: pg.AxisItem, title: str, style: Style) -> None:
    axis.enableAutoSIPrefix(False)
    axis.setPen(style.palette.faint)
    axis.setTextPen(style.palette.faint)
    axis.setStyle(tickFont=font_of(style.font), tickLength=3, tickTextOffset=4)
    look = {"color": style.palette.ink, "font-size": f"{round(style.font + 1)}px"}
    axis.setLabel(escape(shortened(title, 400 * style.zoom, style)), **look)
    axis.resizeEvent()  # nothing else centres a title whose length has changed


class PlaneView(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(enableMenu=False)
        self.workspace, self._theme = workspace, theme
        self._box = self.getPlotItem().getViewBox()
        self._box.disableAutoRange()
        self._picture = _Picture(self, self._box)
        self._shown = workspace.figure
        self._style = self._base_style = theme.style
        self._visible = self._measure_view()
        self._laid_out: tuple[object, list[Shape], LabelPlacer] | None = None
        self._dressed: tuple[object, ...] | None = None
        self._follows_data = True  # until the user pans or zooms
        self._wanted_view = workspace.view
        self.getPlotItem().hideButtons()
        for side in ("bottom", "left"):  # they border on the picture, and are painted with it
            self.getAxis(side).setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.getPlotItem().layout.setContentsMargins(4, 8, 10, 2)
        for widget in (self, self.viewport()):
            widget.setAcceptDrops(False)  # drops belong to the window
        # The background is one colour, and the view fills it: no copy, and nothing under it.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._box.sigRangeChanged.connect(self._follow_box)
        self._box.sigResized.connect(self._resized)
        workspace.opened.connect(self._opened)
        workspace.figure_changed.connect(self._figure_changed)
        workspace.view_changed.connect(self._view_changed)
        theme.changed.connect(self._view_changed)

    def visible_part(self) -> Viewport:
        return self._visible

    def look(self) -> Style:
        """The same object while nothing in it changes, as it remembers its pens and marks."""
        if self._base_style is not self._theme.style:
            self._style = self._base_style = self._theme.style
        self._style = self.workspace.figure.styled(self._style.in_view(self.workspace.view))
        return self._style

    def shapes(self) -> list[Shape]:
        """Everything inside the axes."""
        key = figure, view, style = self.workspace.figure, self.visible_part(), self.look()
        if self._laid_out is None or self._laid_out[0] != key:
            scene = Scene(figure, view, style)
            self._laid_out = key, plot(scene), scene.labels
        under, over = self._overlay(self._laid_out[2].continued())
        return under + self._laid_out[1] + over

    def redraw(self) -> None:
        self._picture.update()

    def fit_to_data(self) -> None:
        self._follows_data = True
        self.workspace.change_view(ranges=self.workspace.figure.ranges)

    def pan(self, pixels: Floats) -> None:
        view = self.visible_part()
        self._go_to(view.places(view.box.corners[[3, 1]] - pixels))

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        view = self.visible_part()
        corners = view.box.corners[[3, 1]]
        centre = corners.mean(axis=0) if pixel is None else pixel
        self._go_to(view.places(centre + (corners - centre) / factor))

    def _overlay(self, labels: LabelPlacer) -> tuple[list[Shape], list[Shape]]:
        """What lies under the figure, and what lies over it."""
        return [], []

    def _measure_view(self) -> Viewport:
        (left, right), (bottom, top) = self._box.viewRange()
        size = self._box.size()
        box = Box(0, 0, max(size.width(), 20), max(size.height(), 20))
        return Viewport((left, right, bottom, top), box)

    def _follow_box(self) -> None:
        if (view := self._measure_view()) != self._visible:  # else keep what it has worked out
            self._visible = view
        self._dress()

    def _go_to(self, corners: Floats) -> None:
        spans, sizes = corners[1] - corners[0], np.abs(corners).max(axis=0)
        if (spans > 1e-12 * sizes + 1e-100).all() and sizes.max() < 1e120:
            self._follows_data = False
            (left, bottom), (right, top) = corners.tolist()
            if self.workspace.figure.plane.kind is Kind.STRIP:
                bottom, top = self.visible_part().ranges[2:]
            self.workspace.change_view(ranges=(left, right, bottom, top))

    def _opened(self) -> None:
        self._wanted_view = self.workspace.view

    def _figure_changed(self) -> None:
        earlier, figure = self._shown, self.workspace.figure
        self._shown = figure
        saved = self._wanted_view
        if saved.ranges is not None:
            self._follows_data = bool(np.allclose(saved.ranges, figure.ranges, atol=0))
            self.workspace.change_view(ranges=saved.ranges, equal_axes=saved.equal_axes)
            if self.workspace.trainer.is_current:
                self._wanted_view = replace(saved, ranges=None)
        elif _is_another_plane(earlier, figure) or self.workspace.view.ranges is None:
            self.workspace.change_view(equal_axes=figure.suits_equal_axes)
            self.fit_to_data()
        elif self._follows_data and (not figure.plane.shows_features or self._hides_news(earlier)):
            self.fit_to_data()
        self._dress()
        self.redraw()

    def _hides_news(self, earlier: Figure) -> bool:
        """Whether a point that was just typed, or a table just predicted, lies out of view."""
        figure = self.workspace.figure
        news = figure.cloud.places[len(earlier.cloud.places) :]
        if figure.predicted is not None and earlier.predicted is None:
            news = figure.predicted.places
        return not self.visible_part().holds(news).all()

    def _view_changed(self) -> None:
        view = self.workspace.view
        if view.ranges is not None:
            self._box.setAspectLocked(view.equal_axes)
            self._box.setRange(xRange=view.ranges[:2], yRange=view.ranges[2:], padding=0)
        self._follow_box()
        self.redraw()

    def _resized(self) -> None:
        self._picture.prepareGeometryChange()
        self._view_changed()

    def _dress(self) -> None:
        figure, view, style = self.workspace.figure, self.visible_part(), self._theme.style
        if self._dressed == (key := (figure.plane.titles, view, style)):
            return
        restyle = self._dressed is None or self._dressed[::2] != key[::2]
        self._dressed = key
        across, up = axis_ticks(figure, view, style)
        bottom, left = self.getAxis("bottom"), self.getAxis("left")
        if restyle:
            self.setBackground(style.palette.paper)
            dress_axis(bottom, figure.plane.titles[0], style)
            dress_axis(left, figure.plane.titles[1], style)
            bottom.setHeight(3.4 * style.font)
        bottom.setTicks([across, []])
        left.setTicks([up, []])
        # It shrinks only by much, or the plot would shift under the hand as the ticks change.
        widest = max([2 * style.font, *(measure(text, style.font) for _, text in up)])
        width, before = widest + 2.8 * style.font, 0 if restyle else left.fixedWidth
        left.setWidth(width if before > width + 2 * style.font else max(width, before))


def _is_another_plane(earlier: Figure, figure: Figure) -> bool:
    before, now = earlier.analysis.document, figure.analysis.document
    if now.table is not before.table or now.choices.features != before.choices.features:
        return True
    if figure.plane.kind is not earlier.plane.kind:
        return True
    if not figure.plane.shows_features and figure.class_names != earlier.class_names:
        return True
    rows = earlier.analysis.everyone.rows, figure.analysis.everyone.rows
    return now.choices != before.choices and not np.array_equal(*rows)


class _Picture(QGraphicsItem):
    """A child of the view box itself, so that it paints in pixels."""

    def __init__(self, view: PlaneView, box: pg.ViewBox) -> None:
        super().__init__(box)
        self._view, self._box = view, box

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        paint(painter, self._view.shapes(), screen=True)
