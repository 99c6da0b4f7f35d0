"""Colours, pens and markers.

The colours are safe for colour blindness, and a marker's shape repeats what its colour says.
"""

import colorsys
import math
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache

import numpy as np

from svmdesk.data.pin import Pin
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.shapes.looks import CIRCLE, SQUARE, Hue, Look, Shade
from svmdesk.drawing.shapes.primitives import Measure, Pen, Symbol
from svmdesk.model.learning.sides import SlackState

TINT = 0.06  # opacity of the band between the margins
RING = 1.85  # diameter of a support vector's ring, in marker diameters
# Two more states of a marker, beside the SlackStates: for points whose fill shows their value.
ABOVE_TUBE, BELOW_TUBE = len(SlackState), len(SlackState) + 1

# Viridis (van der Walt and Smith, CC0), whose lightness rises evenly for every kind of vision.
_VIRIDIS = (
    *("#440154", "#482878", "#3e4989", "#31688e", "#26828e"),
    *("#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725"),
)
_MIN_RING, _MAX_RING = 1.4, 4.2  # the same for α near 0 and for the largest α
_GOLDEN_TURN = 0.381966  # the golden angle, in full turns
_LIGHTNESS_STEP = 0.09


class Layer(Enum):
    """The parts of the picture that can be hidden. The names are stored in projects."""

    GRID = "Grid"
    SIDES = "Tinted sides"
    POINTS = "Points"
    BOUNDARY = "Boundary"
    MARGIN_LINES = "Margin lines"
    MARGIN_BAND = "Margin band and width"
    SUPPORT = "Support vector rings"
    SLACKS = "Slack segments"
    SLACK_LABELS = "Slack labels"
    STATES = "Marks for slack and errors"
    NORMAL = "The arrow w"
    USER_LINES = "Your lines"
    BUMP = "Bump of the selected support vector"
    PREDICTED = "Predicted points"
    OTHER_CLASSES = "Classes outside the pair"
    HULLS = "Convex hulls"
    ALPHA_RINGS = "Ring sizes by α"
    PROJECTION = "Projection of the selected point"
    LEAST_SQUARES = "Least-squares line"


EXTRA_LAYERS = (Layer.HULLS, Layer.ALPHA_RINGS, Layer.PROJECTION, Layer.LEAST_SQUARES)
"""The layers that are hidden by default."""


@dataclass(frozen=True)
class Palette:
    """The colours of one theme. `paper` is the background and `ink` the foreground."""

    paper: str
    ink: str
    faint: str
    grid: str
    positive: str
    negative: str
    alarm: str
    accent: str
    lines: tuple[str, ...]  # for the user's lines
    hues: tuple[tuple[str, str], ...]  # (name, colour) for the classes after the first two
    lightness: float  # of the colours that are generated once `hues` runs out
    scale: tuple[str, ...]  # evenly spaced colours for numbers, from low to high
    tint: float  # opacity of a class's colour in its region; on dark paper a faint one looks grey

    def colour(self, hue: Hue) -> str:
        if isinstance(hue, Shade):
            return _interpolated(self.scale, hue.share)
        if isinstance(hue, str):
            return dict(self.hues, blue=self.positive, orange=self.negative)[hue]
        # Steps of the golden angle keep any number of hues apart.
        lightness = self.lightness + _LIGHTNESS_STEP * (hue % 3 - 1)
        parts = colorsys.hls_to_rgb((0.3 + hue * _GOLDEN_TURN) % 1, lightness, 0.62)
        return "#" + bytes(round(255 * part) for part in parts).hex()


@lru_cache(maxsize=256)
def _interpolated(scale: tuple[str, ...], share: float) -> str:
    channels = zip(*(bytes.fromhex(stop[1:]) for stop in scale), strict=True)
    stops = np.linspace(0, 1, len(scale))
    return "#" + bytes(round(np.interp(share, stops, channel)) for channel in channels).hex()


LIGHT = Palette(
    paper="#ffffff",
    ink="#1d2430",
    faint="#5d6675",
    grid="#e6e9ee",
    positive="#0072b2",
    negative="#dd7700",
    alarm="#b4194b",
    accent="#00835f",
    lines=("#7a3fbf", "#00835f", "#8a6a00", "#c0398b"),
    hues=(
        *(("green", "#009e73"), ("pink", "#d161a4"), ("purple", "#6f3fb8"), ("olive", "#8f8f00")),
        *(("cyan", "#22a7cc"), ("brown", "#8c510a"), ("grey", "#6b7482"), ("red", "#d7261e")),
        *(("yellow", "#d9b500"), ("black", "#111111"), ("white", "#b4bac4")),
    ),
    lightness=0.42,
    scale=_VIRIDIS,
    tint=0.06,
)
DARK = Palette(
    paper="#171b22",
    ink="#e9edf3",
    faint="#a0a9b8",
    grid="#282e39",
    positive="#56b4e9",
    negative="#f0a830",
    alarm="#ff7a9e",
    accent="#3fd0a2",
    lines=("#c09bff", "#3fd0a2", "#e6d75a", "#ff9ad5"),
    hues=(
        *(("green", "#35c79a"), ("pink", "#ee8fc8"), ("purple", "#a98bf5"), ("olive", "#bcbc45")),
        *(("cyan", "#8ce8ee"), ("brown", "#bd8552"), ("grey", "#a0a9b8"), ("red", "#ff6257")),
        *(("yellow", "#f5e042"), ("black", "#6a7382"), ("white", "#ffffff")),
    ),
    lightness=0.64,
    scale=("#6247aa", *_VIRIDIS[3:]),  # its darkest part would vanish into the paper
    tint=0.15,
)


@dataclass(frozen=True)
class Style:
    """How to draw: the palette, the zoom, the visible layers and the classes' appearance."""

    palette: Palette
    measure: Measure
    zoom: float = 1.0  # scales markers, lines and text together
    hidden: frozenset[str] = frozenset()  # names of the Layers that are switched off
    looks: tuple[Look, ...] = (SQUARE, CIRCLE)  # one for each class that is shown
    extra: frozenset[str] = frozenset()  # names of the EXTRA_LAYERS that are switched on
    pin: Pin | None = None
    absent: frozenset[Layer] = frozenset()  # the layers that the figure does not have

    def in_view(self, view: ViewState) -> "Style":
        """This style with the view's visible layers and pinned boundary."""
        if (self.hidden, self.extra, self.pin) == (view.hidden_layers, view.extra_layers, view.pin):
            return self
        return replace(self, hidden=view.hidden_layers, extra=view.extra_layers, pin=view.pin)

    def for_figure(self, looks: tuple[Look, ...], absent: frozenset[Layer]) -> "Style":
        is_same = (looks, absent) == (self.looks, self.absent)
        return self if is_same else replace(self, looks=looks, absent=absent)

    @property
    def font(self) -> float:
        """The font size in pixels."""
        return 12 * self.zoom

    def shows(self, layer: Layer) -> bool:
        return layer in self._shown

    @cached_property
    def _shown(self) -> tuple[Layer, ...]:
        usual = (
            layer for layer in Layer if layer not in EXTRA_LAYERS and layer.name not in self.hidden
        )
        extra = (layer for layer in EXTRA_LAYERS if layer.name in self.extra)
        return tuple(layer for layer in (*usual, *extra) if layer not in self.absent)

    def levels(self, threshold: float) -> list[tuple[float, Pen]]:
        """The values of f whose contours are drawn, each with its pen."""
        levels = []
        if self.shows(Layer.MARGIN_LINES):
            levels += [(1.0, self.margin_pen), (-1.0, self.margin_pen)]
        if self.shows(Layer.BOUNDARY):
            levels.append((0.0, self.boundary_pen))
        if self.shows(Layer.BOUNDARY) and threshold:
            levels.insert(0, (threshold, self.threshold_pen))
        return levels

    def pen(self, colour: str, width: float = 1, *dash: float, opacity: float = 1) -> Pen:
        return Pen(colour, width * self.zoom, dash, opacity)

    @cached_property
    def boundary_pen(self) -> Pen:
        return self.pen(self.palette.ink, 2)

    @cached_property
    def border_pen(self) -> Pen:
        return self.pen(self.palette.ink, 1.3)

    @cached_property
    def margin_pen(self) -> Pen:
        return self.pen(self.palette.ink, 1.2, 5, 4, opacity=0.8)

    @cached_property
    def threshold_pen(self) -> Pen:
        return self.pen(self.palette.accent, 2.4, 4, 1.5)

    @cached_property
    def contour_pen(self) -> Pen:
        return self.pen(self.palette.ink, 0.8, opacity=0.45)

    @property
    def least_squares_pen(self) -> Pen:
        return self.pen(self.palette.negative, 2.2, 3.5, 1.5)

    @property
    def hull_gap_pen(self) -> Pen:
        return self.pen(self.palette.alarm, 2.5)

    def error_pen(self, *, is_faint: bool) -> Pen:
        """For the segment from a point that was not trained on to its prediction."""
        return self.pen(
            self.palette.alarm, 0.8 if is_faint else 1.6, opacity=0.3 if is_faint else 0.85
        )

    def pinned_pen(self, level: float) -> Pen:
        """The pen for a pinned boundary (level 0) or for its margins (level ±1)."""
        if level:
            return self.pen(self.palette.faint, 1, 2, 4, opacity=0.6)
        return self.pen(self.palette.faint, 3.5, opacity=0.45)

    def class_colour(self, class_index: int) -> str:
        """The colour of a class, by its index among those shown. In a pair, +1 has index 1."""
        return self.palette.colour(self.looks[class_index].hue)

    def point_marker(
        self, class_index: int, state: int, size: float, colour: str | None = None
    ) -> Symbol:
        """The cached marker for a point with this class index and SlackState."""
        if (key := (class_index, state, size, colour)) not in self._marker_cache:
            self._marker_cache[key] = self.marker(self.looks[class_index], state, size, colour)
        return self._marker_cache[key]

    @cached_property
    def _marker_cache(self) -> dict[tuple[object, ...], Symbol]:
        return {}

    def faint_marker(
        self, look: Look, size: float, colour: str | None = None, strength: float = 0.3
    ) -> Symbol:
        """A pale marker, for a class outside the shown pair or for an unseen point."""
        own, paper = colour or self.palette.colour(look.hue), self.palette.paper
        return self.marker(look, SlackState.FINE, size, _interpolated((paper, own), strength))

    def marker(self, look: Look, state: int, size: float, colour: str | None = None) -> Symbol:
        """The marker for a point in this SlackState.

        It is filled if the point has no slack, hollow inside the margin, and has a dot on the
        boundary. A misclassified point has a cross, on its class's colour so that the class still
        shows. A point above or below a tube is a filled triangle that points that way.
        """
        palette, colour, form = self.palette, colour or self.palette.colour(look.hue), look.form
        size *= self.zoom * (0.9 if form == "square" else 1)
        edge = Pen(colour, max(1.1, size / 6))
        if state in (ABOVE_TUBE, BELOW_TUBE):
            form, size, state = "triangle" if state == ABOVE_TUBE else "wedge", 0.9 * size, 0
        if isinstance(look.hue, Shade):  # outlined, as it may stand on its own colour
            return Symbol(form, size, colour, self.pen(palette.ink, 0.6, opacity=0.8))
        if state == SlackState.FINE:
            return Symbol(form, size, colour, self.pen(palette.paper, 0.6))
        if state == SlackState.INSIDE:
            return Symbol(form, size * 0.9, palette.paper, edge)
        if state == SlackState.ON_BOUNDARY:
            return Symbol(form, size, palette.paper, edge, "dot", palette.ink)
        return Symbol(form, size * 1.1, colour, Pen(colour, size / 7.5), "cross", palette.paper)

    def ring(self, size: float) -> Symbol:
        """The ring around a support vector whose marker has this size."""
        pen = self.pen(self.palette.ink, min(1.1, size / 10), opacity=min(0.9, size / 14))
        return Symbol("circle", size * RING * self.zoom, None, pen)

    def alpha_ring(self, size: float, share: float) -> Symbol:
        """A ring whose area grows linearly with `share`, which is α over the largest α."""
        diameter = math.sqrt(_MIN_RING**2 + share * (_MAX_RING**2 - _MIN_RING**2))
        return Symbol("circle", size * diameter * self.zoom, None, self.ring(size).edge)

    def predicted(self, class_index: int, size: float) -> Symbol:
        """The marker for a new row that is predicted as this class."""
        return Symbol(
            "diamond", size * self.zoom, self.class_colour(class_index), self.pen(self.palette.ink)
        )

    def witness(self, size: float = 22) -> Symbol:
        """The ring around a point that is part of the proof of overlap."""
        return Symbol("circle", size * self.zoom, None, self.pen(self.palette.alarm, 2.2))
