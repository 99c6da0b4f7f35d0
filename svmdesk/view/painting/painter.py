"""Paints shapes with QPainter, for the screen and for PNG, SVG and PDF alike."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QLoggingCategory, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from svmdesk.data.wording import first_few, mended
from svmdesk.drawing.shapes.primitives import (
    CORNERS,
    MARKER_EXTENT,
    Box,
    Curve,
    Markers,
    Pen,
    Polygon,
    Region,
    Segments,
    Shading,
    Shape,
    Symbol,
    Text,
)
from svmdesk.model.arrays import Floats

_ARRAYS: dict[type, PrimitiveArray] = {}  # kept here, as they must outlive the draw call
_ANTIALIASING, _NO_PEN = QPainter.RenderHint.Antialiasing, QPen(Qt.PenStyle.NoPen)
_SMALL_POLYGON_CORNERS = 8
_MAX_ANTIALIASED_SEGMENTS = 80  # on screen, where antialiasing is thirty times slower


@lru_cache(maxsize=16)
def font_of(size: float) -> QFont:
    font = QFont(QFontInfo(QGuiApplication.font()).family())
    font.setPixelSize(round(size))
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # so text can scale
    font.setFeature(QFont.Tag("liga"), 0)  # no ligatures, so that PDF text can be searched
    return font


def silence_font_search() -> None:
    """Qt logs a line for each font that it tries in vain for a script."""
    QLoggingCategory.setFilterRules("qt.text.font.db=false")


def missing_font_remark(text: str) -> str:
    """Names the text's letters that no installed font has. Empty if there are none."""
    metrics = QFontMetricsF(font_of(12))
    missing = [c for c in dict.fromkeys(text) if c.isalpha() and not metrics.inFontUcs4(ord(c))]
    if not missing:
        return ""
    return (
        f"No installed font has the letters {first_few(missing, 3)}, so they show as boxes. "
        "Install one, or export as HTML."
    )


@lru_cache(maxsize=4096)
def measure(text: str, size: float) -> float:
    """The width of the text in pixels, at a font size in pixels."""
    return QFontMetricsF(font_of(size)).horizontalAdvance(text)


def elided(text: str, width: float, size: float) -> str:
    """The text, shortened with an ellipsis at its end if it is wider than `width`."""
    if measure(text, size) <= width:
        return text
    short = QFontMetricsF(font_of(size)).elidedText(text, Qt.TextElideMode.ElideRight, width)
    return mended(short, text)


def paint(painter: QPainter, shapes: Iterable[Shape], *, screen: bool = False) -> None:
    """Paint the shapes in order.

    With `screen`, speed comes first: markers are copied from cached sprites instead of being drawn
    one by one, and less is antialiased.
    """
    is_antialiased: bool | None = None

    def set_antialiasing(is_wanted: bool) -> None:
        nonlocal is_antialiased
        if is_wanted != is_antialiased:
            painter.setRenderHint(_ANTIALIASING, is_antialiased := is_wanted)

    for shape in shapes:
        if isinstance(shape, Segments):
            if len(shape.ends):
                set_antialiasing(not screen or _is_worth_antialiasing(shape.ends))
                painter.setPen(_pen(shape.pen))
                _draw_segments(painter, shape.ends)
        elif isinstance(shape, Markers):
            if len(shape.pixels):
                set_antialiasing(not screen)
                (_draw_sprites if screen else _draw_marks)(painter, shape)
        elif isinstance(shape, Text):
            _draw_text(painter, shape)
        elif isinstance(shape, Polygon):
            if len(shape.corners) > 2:
                set_antialiasing(shape.opacity == 1 or not screen)
                painter.setPen(_NO_PEN)
                painter.setBrush(_brush(shape.colour, shape.opacity))
                painter.drawPolygon(_polygon(shape.corners))
        elif isinstance(shape, Region):
            set_antialiasing(not screen)
            _fill_region(painter, shape)
        elif isinstance(shape, Curve):
            set_antialiasing(True)
            painter.setPen(_pen(shape.pen, Qt.PenJoinStyle.BevelJoin))
            painter.drawPolyline(_polygon(shape.pixels))
        elif isinstance(shape, Shading):
            painter.drawImage(_rectangle(shape.box), _image(shape))
        else:
            painter.save()
            painter.setClipRect(_rectangle(shape.box))
            paint(painter, shape.shapes, screen=screen)
            painter.restore()


def _is_worth_antialiasing(ends: Floats) -> bool:
    """Whether the segments are few and some slant. Axis-parallel ones are sharper without it."""
    if len(ends) > _MAX_ANTIALIASED_SEGMENTS:
        return False
    return any(x != to_x and y != to_y for x, y, to_x, to_y in ends.tolist())


def _draw_segments(painter: QPainter, ends: Floats) -> None:
    if len(ends) == 1:
        painter.drawLine(QLineF(*ends[0].tolist()))
    else:
        painter.drawLines(*_primitive_array(QLineF, ends).drawargs())


def _fill_region(painter: QPainter, region: Region) -> None:
    area = QPainterPath()
    for ring in region.rings:
        area.addPolygon(_polygon(ring))
    painter.fillPath(area, _brush(region.colour, region.opacity))


def _polygon(positions: Floats) -> QPolygonF:
    if len(positions) <= _SMALL_POLYGON_CORNERS:
        return QPolygonF([QPointF(x, y) for x, y in positions.tolist()])
    polygon: QPolygonF = create_qpolygonf(len(positions))
    ndarray_from_qpolygonf(polygon)[:] = positions
    return polygon


def _rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


def _colour(code: str, opacity: float = 1) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=256)
def _brush(code: str, opacity: float) -> QBrush:
    return QBrush(_colour(code, opacity))


@lru_cache(maxsize=256)
def _pen(pen: Pen, join: Qt.PenJoinStyle = Qt.PenJoinStyle.MiterJoin) -> QPen:
    result = QPen(_colour(pen.colour, pen.opacity), pen.width)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    result.setJoinStyle(join)
    if pen.dash:
        result.setDashPattern(list(pen.dash))
    return result


def _draw_text(painter: QPainter, text: Text) -> None:
    painter.setFont(font_of(text.size))
    painter.setPen(_pen(Pen(text.colour)))
    x, y = -measure(text.text, text.size) / 2, text.size * 0.35
    if not text.angle:
        painter.drawText(QPointF(text.x + x, text.y + y), text.text)
        return
    unrotated = painter.transform()
    painter.translate(text.x, text.y)
    painter.rotate(text.angle)
    painter.drawText(QPointF(x, y), text.text)
    painter.setTransform(unrotated)


def _draw_marks(painter: QPainter, marks: Markers) -> None:
    symbol, radius, positions = marks.symbol, marks.symbol.size / 2, marks.pixels.tolist()
    painter.setPen(_pen(symbol.edge))
    painter.setBrush(QColor(symbol.fill) if symbol.fill else Qt.BrushStyle.NoBrush)
    for x, y in positions:
        if symbol.form == "circle":
            painter.drawEllipse(QPointF(x, y), radius, radius)
        else:
            painter.drawPolygon(_polygon(CORNERS[symbol.form] * radius + (x, y)))
    if symbol.inner == "dot":
        dot = Symbol("circle", symbol.size * 0.3, symbol.ink, Pen(symbol.ink))
        _draw_marks(painter, Markers(marks.pixels, dot))
    elif symbol.inner == "cross":
        arm = radius * 0.62
        painter.setPen(_pen(Pen(symbol.ink, symbol.edge.width)))
        for rise in (arm, -arm):
            painter.drawLines([QLineF(x - arm, y - rise, x + arm, y + rise) for x, y in positions])


def _draw_sprites(painter: QPainter, marks: Markers) -> None:
    ratio = painter.device().devicePixelRatioF()
    sprite = _sprite(marks.symbol, ratio)
    side = sprite.width()
    fragments = np.empty((len(marks.pixels), 10))
    fragments[:, :2] = marks.pixels
    # The source rectangle, the two scales, the rotation and the opacity.
    fragments[:, 2:] = 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1
    arguments: list[Any] = [
        *_primitive_array(QPainter.PixmapFragment, fragments).drawargs(),
        sprite,
    ]
    painter.drawPixmapFragments(*arguments)


def _primitive_array(qt_type: type, rows: Floats) -> PrimitiveArray:
    """Pack rows of numbers into a C array of a Qt type, without a Python object for each."""
    if (array := _ARRAYS.get(qt_type)) is None:
        array = _ARRAYS[qt_type] = PrimitiveArray(qt_type, rows.shape[1])
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array


@lru_cache(maxsize=256)
def _sprite(symbol: Symbol, ratio: float) -> QPixmap:
    reach = 1 if symbol.form in ("circle", "square", "diamond") else MARKER_EXTENT * 1.2
    side = math.ceil((symbol.size * reach + 2 * symbol.edge.width + 1) * ratio)
    sprite = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        paint(painter, [Markers(np.full((1, 2), side / ratio / 2), symbol)])
    sprite.setDevicePixelRatio(1)
    return QPixmap.fromImage(sprite)


def _image(shading: Shading) -> QImage:
    rows, columns = shading.opacity.shape
    pixels = shading.opacity.astype(np.uint32) << 24 | int(shading.colour[1:], 16)
    return QImage(pixels.tobytes(), columns, rows, 4 * columns, QImage.Format.Format_ARGB32).copy()
