"""The gallery of examples, each with a small picture of its solution."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QWidget

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure, figure_of
from svmdesk.drawing.picture.plot import plot
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import Layer, Style
from svmdesk.drawing.shapes.viewport import Viewport
from svmdesk.runtime.progress import Progress
from svmdesk.view.painting.painter import paint
from svmdesk.view.shell.chooser import Choice, Chooser
from svmdesk.view.widgets.plain import FAINT, label
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import EXAMPLES, Example, open_example
from svmdesk.workspace.suggestions import SUGGESTIONS

_PICTURE, _ZOOM, _COLUMNS = QSize(150, 104), 0.45, 5
_CLUTTER = (
    Layer.GRID,
    Layer.SLACKS,
    Layer.SLACK_LABELS,
    Layer.MARGIN_BAND,
    Layer.NORMAL,
    Layer.SUPPORT,
)
_VIEW = ViewState(hidden_layers=frozenset(layer.name for layer in _CLUTTER))


def show_gallery(parent: QWidget, style: Style, open_it: Callable[[Example], object]) -> None:
    choices = [
        Choice(example.title, partial(open_it, example), SUGGESTIONS.get(example.title, ""))
        for example in EXAMPLES
    ]
    gallery = Chooser(parent, "Examples", "Open", choices)
    tiles, note = gallery.list, label(choices[0].note, FAINT)
    gallery.stack.insertWidget(1, note)
    tiles.currentRowChanged.connect(lambda row: note.setText(choices[row].note))
    cell = _PICTURE + QSize(20, tiles.fontMetrics().height() + 22)
    tiles.setViewMode(QListView.ViewMode.IconMode)
    tiles.setMovement(QListView.Movement.Static)
    tiles.setResizeMode(QListView.ResizeMode.Adjust)
    tiles.setIconSize(_PICTURE)
    tiles.setGridSize(cell)
    tiles.setViewportMargins(8, 12, 0, 0)
    rows = -(-len(choices) // _COLUMNS)
    tiles.setMinimumSize(_COLUMNS * cell.width() + 32, rows * cell.height() + 20)

    def show(tile: tuple[int, Figure | None]) -> None:
        row, figure = tile
        tiles.item(row).setIcon(_thumbnail(figure, style, gallery.devicePixelRatioF()))

    for row in range(len(choices)):
        show((row, None))
    runner = Runner("Drawing", gallery)
    runner.follow(_solve_examples, show)
    gallery.finished.connect(runner.close)
    gallery.open()


def _solve_examples(progress: Progress) -> Iterator[tuple[int, Figure]]:
    for row, example in enumerate(EXAMPLES):
        yield row, figure_of(solved(unsolved(open_example(example).document), None, progress))


def _thumbnail(figure: Figure | None, style: Style, pixel_ratio: float) -> QIcon:
    pixmap = QPixmap(_PICTURE * pixel_ratio)
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(QColor(style.palette.paper))
    if figure is not None:
        viewport = Viewport(figure.ranges, Box(0, 0, _PICTURE.width(), _PICTURE.height()))
        small = figure.styled(replace(style, zoom=_ZOOM).in_view(_VIEW))
        scene = Scene(figure, viewport, small)
        shapes = plot(scene)
        labels = set(map(id, scene.labels.shapes))
        with QPainter(pixmap) as painter:
            paint(painter, [shape for shape in shapes if id(shape) not in labels])
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or else it would be tinted
    return icon
