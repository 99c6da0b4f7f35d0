"""Two plots against log C, with a cursor that is the C slider."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from svmdesk.model.arrays import Floats
from svmdesk.model.judging.sweep import Sweep
from svmdesk.phrasing.notation import number
from svmdesk.view.canvas.plane_view import dress_axis
from svmdesk.view.theme import Theme

_DASHED, _DOTTED = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


class _PowerAxis(pg.AxisItem):  # type: ignore[misc]
    """Its values are exponents of ten."""

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[int, list[int]]]:
        room = 52 if self.orientation == "bottom" else 22
        step = max(1, math.ceil((high - low) * room / max(size, 1)))
        return [(step, list(range(step * math.ceil(low / step), math.floor(high) + 1, step)))]

    def tickStrings(self, values: list[int], scale: float, spacing: float) -> list[str]:
        return [number(10.0**v) if abs(v) < 4 else f"1e{number(v)}" for v in values]


class SweepPlots(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    cost_chosen = Signal(float, object)  # C, and the drag that it is part of

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._drag = object()
        self.setAccessibleName("Accuracy, margin, slack and support vectors against C")
        for widget in (self, self.viewport()):
            widget.setAcceptDrops(False)
        self.ci.setContentsMargins(2, 2, 8, 2)
        self.ci.layout.setVerticalSpacing(0)
        self._keys = [self.addLabel(row=0, col=column) for column in (0, 1)]
        self.scores = self.addPlot(1, 0, axisItems={"bottom": _PowerAxis("bottom")})
        self.sizes = self.addPlot(1, 1, axisItems={s: _PowerAxis(s) for s in ("bottom", "left")})
        self.cursors = [pg.InfiniteLine(movable=True) for _ in range(2)]
        for plot, cursor in zip((self.scores, self.sizes), self.cursors, strict=True):
            plot.setMenuEnabled(False)
            plot.setMouseEnabled(False, False)
            plot.hideButtons()
            cursor.sigDragged.connect(lambda line: self._choose(line.value()))
            cursor.sigPositionChangeFinished.connect(self._end_drag)
        self.scene().sigMouseClicked.connect(self._clicked)

    def show_cost(self, C: float) -> None:
        for cursor in self.cursors:
            if not cursor.moving:
                cursor.setValue(math.log10(C or 1e-300))

    def show_sweep(self, sweep: Sweep | None) -> None:
        style = self._theme.modest_style
        colours = style.palette
        self.setBackground(colours.paper)
        for plot, key in zip((self.scores, self.sizes), self._keys, strict=True):
            plot.clear()
            key.setText("")
            dress_axis(plot.getAxis("bottom"), "", style)
            dress_axis(plot.getAxis("left"), "", style)
            plot.setVisible(sweep is not None)
        if sweep is None:
            return
        trials, x = sweep.trials, np.log10([trial.C for trial in sweep.trials])
        training = [100 * trial.training.score(sweep.balanced) for trial in trials]
        scores = [("training", training, colours.faint, _DASHED)]
        if sweep.split:
            mean, error = 100 * np.array([trial.score(sweep.balanced) for trial in trials]).T
            shade = pg.mkColor(colours.positive)
            shade.setAlpha(55)
            edges = (pg.PlotCurveItem(x, mean + side * error) for side in (-1, 1))
            self.scores.addItem(pg.FillBetweenItem(*edges, brush=shade))
            scores.append(("held-out ± SE", mean, colours.positive, Qt.PenStyle.SolidLine))
        with np.errstate(divide="ignore"):
            margin, slack, support = np.log10(
                [(t.margin, t.total_slack, t.support_count) for t in trials]
            ).T
        sizes = [
            (
                "margin" if len(trials[0].training.sizes) == 2 else "least margin",
                margin,
                colours.accent,
                Qt.PenStyle.SolidLine,
            ),
            ("Σξ", slack, colours.alarm, _DASHED),
            ("support vectors", support, colours.ink, _DOTTED),
        ]
        for place, (plot, curves) in enumerate(((self.scores, scores), (self.sizes, sizes))):
            key = [] if place else ["%"]
            for name, values, colour, dash in curves:
                plot.plot(
                    x,
                    values,
                    pen=pg.mkPen(colour, width=2 * self.devicePixelRatioF(), style=dash),
                    connect="finite",
                    antialias=True,
                )
                sample = {_DASHED: "╍", _DOTTED: "┉"}.get(dash, "━")
                key.append(f'<span style="color: {colour}">{sample} {name}</span>')
            self._keys[place].setText("&nbsp; ".join(key), color=colours.faint, size="12px")
            self._mark(plot, self.cursors[place], sweep, x)

    def _mark(self, plot: pg.PlotItem, cursor: pg.InfiniteLine, sweep: Sweep, x: Floats) -> None:
        style = self._theme.modest_style
        dress_axis(plot.getAxis("bottom"), "C", style)
        marks = [("best", sweep.best and sweep.best.C, 0.12), ("soft = hard", sweep.hard_from, 0.3)]
        for text, C, height in marks:
            if C:
                look = {"position": height, "color": style.palette.faint}
                pen = pg.mkPen(style.palette.faint, style=_DASHED)
                plot.addItem(
                    pg.InfiniteLine(math.log10(C), pen=pen, label=text, labelOpts=look),
                    ignoreBounds=True,
                )
        cursor.setPen(style.palette.negative, width=3 * self.devicePixelRatioF())
        cursor.setHoverPen(style.palette.negative, width=5 * self.devicePixelRatioF())
        cursor.setBounds((x[0], x[-1]))
        plot.addItem(cursor, ignoreBounds=True)
        plot.setXRange(x[0], x[-1], padding=0.02)

    def _choose(self, exponent: float) -> None:
        self.cost_chosen.emit(float(f"{10**exponent:.2g}"), self._drag)

    def _end_drag(self) -> None:
        self._drag = object()

    def _clicked(self, event: Any) -> None:
        for plot in (self.scores, self.sizes):
            if plot.isVisible() and plot.vb.sceneBoundingRect().contains(event.scenePos()):
                self._choose(plot.vb.mapSceneToView(event.scenePos()).x())
                self._end_drag()
