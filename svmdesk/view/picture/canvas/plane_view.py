"""A pyqtgraph plot that shows the workspace's figure, with panning and zooming."""

from dataclasses import replace
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.plot import axis_ticks, plot
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.label_placement import LabelPlacer
from svmdesk.drawing.shapes.legend import shortened
from svmdesk.drawing.shapes.primitives import Box, Shape
from svmdesk.drawing.shapes.style import Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.model.arrays import Floats
from svmdesk.view.painting.painter import font_of, measure, paint
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace


def _style_axis(axis: pg.AxisItem, title: str, length: float, style: Style) -> None:
    """Set an axis's colours, its fonts, and its title, which is shortened to fit its length."""
    axis.enableAutoSIPrefix(False)
    axis.setPen(style.palette.faint)
    axis.setTextPen(style.palette.faint)
    axis.setStyle(tickFont=font_of(style.font), tickLength=3, tickTextOffset=4)
    title_style = {"color": style.palette.ink, "font-size": f"{round(style.font + 1)}px"}
    axis.setLabel(escape(shortened(title, 0.85 * length, style)), **title_style)
    axis.resizeEvent()  # nothing else centres a title whose length has changed


class PlaneView(pg.PlotWidget):  # type: ignore[misc]
    laid_out = Signal(object, object)  # a new Scene, and its shapes

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(enableMenu=False)
        self.workspace, self._theme = workspace, theme
        self._view_box = self.getPlotItem().getViewBox()
        self._view_box.disableAutoRange()
        self._picture_item = _PictureItem(self, self._view_box)
        self._last_figure = workspace.figure
        self._style = self._base_style = theme.style
        self._viewport = self._current_viewport()
        self._layout_cache: tuple[object, list[Shape], LabelPlacer] | None = None
        self._axes_key: tuple[Viewport, tuple[str, str], Style] | None = None
        self._auto_fits = True  # until the user pans or zooms
        self._view_to_restore = workspace.view
        self.getPlotItem().hideButtons()
        for side in ("bottom", "left"):  # cached, as they adjoin the picture and repaint with it
            self.getAxis(side).setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.getPlotItem().layout.setContentsMargins(4, 8, 10, 2)
        for widget in (self, self.viewport()):
            widget.setAcceptDrops(False)  # the main window handles drops
        # The view paints a plain background over its whole area, so neither cache it nor erase
        # first.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._view_box.sigRangeChanged.connect(self._sync_viewport)
        self._view_box.sigResized.connect(self._resized)
        workspace.opened.connect(self._opened)
        workspace.figure_changed.connect(self._figure_changed)
        workspace.view_changed.connect(self._view_changed)
        theme.changed.connect(self._view_changed)

    def visible_part(self) -> Viewport:
        """The visible ranges, with the mapping between plot coordinates and pixels."""
        return self._viewport

    def current_style(self) -> Style:
        """The current Style.

        It is the same object until it changes, as it caches pens and marks.
        """
        if self._base_style is not self._theme.style:
            self._style = self._base_style = self._theme.style
        self._style = self.workspace.figure.styled(self._style.in_view(self.workspace.view))
        return self._style

    def shapes(self) -> list[Shape]:
        """The shapes inside the axes: the figure, and the overlays under and over it."""
        key = figure, view, style = self.workspace.figure, self.visible_part(), self.current_style()
        if self._layout_cache is None or self._layout_cache[0] != key:
            scene = Scene(figure, view, style)
            self._layout_cache = key, plot(scene), scene.labels
            self.laid_out.emit(scene, self._layout_cache[1])
        under, over = self._overlay(self._layout_cache[2].continued())
        return under + self._layout_cache[1] + over

    def redraw(self) -> None:
        self._picture_item.update()

    @property
    def is_fitted(self) -> bool:
        """Whether the user has neither zoomed nor panned since the data were last fitted."""
        return self._auto_fits

    def fit_to_data(self) -> None:
        self._auto_fits = True
        self.workspace.change_view(ranges=self.workspace.figure.ranges)

    def pan(self, pixels: Floats) -> None:
        """Move the picture by an offset in pixels."""
        view = self.visible_part()
        self._set_range(view.coordinates(view.box.corners[[3, 1]] - pixels))

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        """Magnify by `factor` about `pixel`, or about the centre."""
        view = self.visible_part()
        corners = view.box.corners[[3, 1]]
        centre = corners.mean(axis=0) if pixel is None else pixel
        self._set_range(view.coordinates(centre + (corners - centre) / factor))

    def _overlay(self, labels: LabelPlacer) -> tuple[list[Shape], list[Shape]]:
        """For subclasses: the shapes to draw under the figure, and those to draw over it."""
        return [], []

    def _current_viewport(self) -> Viewport:
        (left, right), (bottom, top) = self._view_box.viewRange()
        size = self._view_box.size()
        box = Box(0, 0, max(size.width(), 20), max(size.height(), 20))
        return Viewport((left, right, bottom, top), box)

    def _sync_viewport(self) -> None:
        if (view := self._current_viewport()) != self._viewport:  # else keep the old one's caches
            self._viewport = view
        self._update_axes()

    def _set_range(self, corners: Floats) -> None:
        """Show the area between the bottom-left and top-right corners, unless it is extreme."""
        spans, sizes = corners[1] - corners[0], np.abs(corners).max(axis=0)
        if (spans > 1e-12 * sizes + 1e-100).all() and sizes.max() < 1e120:
            self._auto_fits = False
            (left, bottom), (right, top) = corners.tolist()
            if self.workspace.figure.plane.kind is PlaneKind.STRIP:
                bottom, top = self.visible_part().ranges[2:]
            self.workspace.change_view(ranges=(left, right, bottom, top))

    def _opened(self) -> None:
        self._view_to_restore = self.workspace.view

    def _figure_changed(self) -> None:
        earlier, figure = self._last_figure, self.workspace.figure
        self._last_figure = figure
        saved = self._view_to_restore
        if saved.ranges is not None:
            self._auto_fits = bool(np.allclose(saved.ranges, figure.ranges, atol=0))
            self.workspace.change_view(ranges=saved.ranges, equal_axes=saved.equal_axes)
            if self.workspace.trainer.is_current:
                self._view_to_restore = replace(saved, ranges=None)
        elif _needs_new_range(earlier, figure) or self.workspace.view.ranges is None:
            self.workspace.change_view(equal_axes=figure.suits_equal_axes)
            self.fit_to_data()
        elif self._auto_fits and (
            _moves_with_the_model(earlier, figure) or self._has_new_points_out_of_view(earlier)
        ):
            self.fit_to_data()
        self._update_axes()
        self.redraw()

    def _has_new_points_out_of_view(self, earlier: Figure) -> bool:
        """Whether a point that was just added, predicted or drawn is out of view."""
        figure = self.workspace.figure
        new_positions = figure.cloud.coordinates[len(earlier.cloud.coordinates) :]
        if figure.predicted is not None and earlier.predicted is None:
            new_positions = figure.predicted.coordinates
        if figure.analysis.document.table is not earlier.analysis.document.table:  # a new sample
            new_positions = figure.cloud.coordinates
        unseen = [each.trial and each.trial.kind == "unseen" for each in (earlier, figure)]
        is_new = (
            not unseen[0] or figure.analysis.document.sample != earlier.analysis.document.sample
        )
        if unseen[1] and is_new and figure.trial and figure.trial.points:
            new_positions = np.vstack([new_positions, figure.trial.points.coordinates])
        return not self.visible_part().contains(new_positions).all()

    def _view_changed(self) -> None:
        view = self.workspace.view
        if view.ranges is not None:
            self._view_box.setAspectLocked(view.equal_axes)
            self._view_box.setRange(xRange=view.ranges[:2], yRange=view.ranges[2:], padding=0)
        self._sync_viewport()
        self.redraw()

    def _resized(self) -> None:
        self._picture_item.prepareGeometryChange()
        self._view_changed()

    def _update_axes(self) -> None:
        figure, view, style = self.workspace.figure, self.visible_part(), self._theme.style
        if self._axes_key == (key := (view, figure.titles, style)):
            return
        before, self._axes_key = self._axes_key, key
        restyle = before is None or before[1:] != key[1:]
        x_ticks, y_ticks = axis_ticks(figure, view, style)
        bottom, left = self.getAxis("bottom"), self.getAxis("left")
        if restyle:
            self.setBackground(style.palette.paper)
        if before is None or restyle or before[0].box != view.box:
            _style_axis(bottom, figure.titles[0], view.box.width, style)
            _style_axis(left, figure.titles[1], view.box.height, style)
            bottom.setHeight(3.4 * style.font)
        bottom.setTicks([x_ticks, []])
        left.setTicks([y_ticks, []])
        # Narrow the axis only by a large step, or the plot would shift whenever the ticks change.
        widest = max([2 * style.font, *(measure(text, style.font) for _, text in y_ticks)])
        width, old = widest + 2.8 * style.font, 0 if restyle else left.fixedWidth
        left.setWidth(width if old > width + 2 * style.font else max(width, old))


def _moves_with_the_model(earlier: Figure, figure: Figure) -> bool:
    """Whether the points' places follow the model, and may be refitted without upsetting a drag."""
    if figure.finds_outliers and figure.plane.kind is PlaneKind.GRAPH:
        return figure.analysis.points is earlier.analysis.points
    return not figure.plane.shows_features


def _needs_new_range(earlier: Figure, figure: Figure) -> bool:
    """Whether the figure shows other data or other axes than the earlier one."""
    before, now = earlier.analysis.document, figure.analysis.document
    if not now.same_source(before) or figure.analysis.features != earlier.analysis.features:
        return True
    if figure.drawn.plane.kind is not earlier.drawn.plane.kind or now.plan.task != before.plan.task:
        return True
    if figure.plane.shows_label and now.plan.label != before.plan.label:
        return True
    if not figure.plane.shows_features and figure.class_names != earlier.class_names:
        return True
    rows = earlier.analysis.all_points.rows, figure.analysis.all_points.rows
    return now.plan != before.plan and not np.array_equal(*rows)


class _PictureItem(QGraphicsItem):
    """Paints the shapes. As a direct child of the view box, its coordinates are pixels."""

    def __init__(self, view: PlaneView, box: pg.ViewBox) -> None:
        super().__init__(box)
        self._view, self._view_box = view, box

    def boundingRect(self) -> QRectF:
        return QRectF(self._view_box.rect())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        paint(painter, self._view.shapes(), screen=True)
