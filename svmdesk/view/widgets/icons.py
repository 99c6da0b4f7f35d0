"""The app's icon, and the toolbar's icons: SVG paths on a 20 × 20 grid in the theme's colours."""

from functools import lru_cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from svmdesk.drawing.shapes.looks import Look
from svmdesk.drawing.shapes.primitives import CORNERS
from svmdesk.drawing.shapes.style import Palette, Style

_PATHS = {
    "open": "M2.5 15.5v-11h5l2 2h6v2.5M2.5 15.5l2.5-6.5h13l-2.5 6.5z",
    "save": "M3.5 3.5h10l3 3v10h-13zM6.5 3.5v4h6v-4M6.5 16.5v-5h7v5",
    "undo": "M7 4 3.5 7.5 7 11M3.5 7.5h8.5a4.2 4.2 0 0 1 0 8.5h-4",
    "redo": "M13 4l3.5 3.5L13 11M16.5 7.5H8a4.2 4.2 0 0 0 0 8.5h4",
    "select": "M5 3v12.5l3.4-3 2.2 5 2.2-1-2.2-4.8H15z",
    "pan": "M10 2v16M2 10h16M8 4l2-2 2 2M8 16l2 2 2-2M4 8l-2 2 2 2M16 8l2 2-2 2",
    "point": "M8 8a4 4 0 0 0 0 8 4 4 0 0 0 0-8M15 2.5v6M12 5.5h6",
    "line": "M5.5 14.5l9-9M2.5 14.5h3v3h-3zM14.5 2.5h3v3h-3z",
    "probe": "M10 2v5M10 13v5M2 10h5M13 10h5M10 5a5 5 0 0 0 0 10 5 5 0 0 0 0-10",
    "fit": "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
    "present": "M2.5 3.5h15v10h-15zM10 13.5v3.5M6.5 17h7M8.5 6.3v4.4l3.6-2.2z",
    "hidden": "M2 10c4-6 12-6 16 0-4 6-12 6-16 0M10 8a2 2 0 0 0 0 4 2 2 0 0 0 0-4M4 17 16 3",
    "previous": "M12.5 4 6.5 10l6 6",
    "next": "M7.5 4l6 6-6 6",
    "play": "M6.5 4v12l9.5-6z",
    "pause": "M6 4h2v12H6zM12 4h2v12h-2z",
    "leave": "M5 5l10 10M15 5 5 15",
    "list": "M4 5.5h12M4 10h12M4 14.5h12",
    "earlier": "M3.5 4v12M17 10H7M10.5 6.5 7 10l3.5 3.5",
    "later": "M16.5 4v12M3 10h10M9.5 6.5 13 10l-3.5 3.5",
    "delete": "M4 6h12M8 6V3.5h4V6M5.5 6l.8 10.5h7.4l.8-10.5",
    "export": "M10 12.5V3M6.5 6.5 10 3l3.5 3.5M4 11v6h12v-6",
}


@lru_cache
def icon(name: str, palette: Palette) -> QIcon:
    attributes = 'fill="none" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"'
    stroke = f'd="{_PATHS[name]}" {attributes}'
    result = _svg_icon(f'<path {stroke} stroke="{palette.ink}"/>')
    # The disabled icon that Qt generates stays bright on a dark window, so supply one.
    dimmed = _svg_icon(f'<path {stroke} stroke="{palette.faint}" stroke-opacity="0.45"/>')
    for size in dimmed.availableSizes():
        result.addPixmap(dimmed.pixmap(size, 1.0), QIcon.Mode.Disabled)
    return result


def class_icon(look: Look, style: Style) -> QIcon:
    """An icon of a class's marker, in its shape and colour."""
    colour = style.palette.colour(look.hue)
    if look.form == "circle":
        return _svg_icon(f'<circle cx="10" cy="10" r="6" fill="{colour}"/>')
    corners = " ".join(f"{x:.2f},{y:.2f}" for x, y in 10 + 5.5 * CORNERS[look.form])
    return _svg_icon(f'<polygon points="{corners}" fill="{colour}"/>')


def _svg_icon(body: str) -> QIcon:
    return _rendered(f'<svg viewBox="0 0 20 20">{body}</svg>'.encode(), (20, 40, 60))


def app_icon() -> QIcon:
    return _rendered(files("svmdesk.resources").joinpath("icon.svg").read_bytes(), (32, 128))


def _rendered(svg: bytes, sizes: tuple[int, ...]) -> QIcon:
    renderer, result = QSvgRenderer(QByteArray(svg)), QIcon()
    for size in sizes:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
