"""Chooses what the picture's legend explains: the marks that were drawn, and no others."""

from functools import cached_property, lru_cache

import numpy as np

from svmdesk.drawing.picture.layers.points import predicted_symbol
from svmdesk.drawing.picture.layers.trial_points import trial_symbols
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.picture.point_looks import class_looks
from svmdesk.drawing.picture.scene import Scene
from svmdesk.drawing.shapes.legend import ColourBar, LegendEntry, shortened
from svmdesk.drawing.shapes.looks import CIRCLE
from svmdesk.drawing.shapes.primitives import Curve, Pen, Segments, Shape
from svmdesk.drawing.shapes.style import ABOVE_TUBE, BELOW_TUBE, Layer, Style
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.notation import number

Entries = list[LegendEntry]

# Short, so that all four fit in one row.
_STATE_TITLES = ("fine", "in the margin", "on the boundary", "misclassified")
_MANY_CLASSES = 8  # with more classes, their names are shortened
_NAME_WIDTH = 110  # pixels for a shortened name


def legend_entries(scene: Scene, shapes: list[Shape], style: Style) -> list[Entries]:
    """The entries for a scene that was plotted as `shapes`, with samples in the legend's `style`.

    They come in groups. A group that does not fit its row starts a new one.
    """
    return _entries(_Marks(scene, shapes, style))


@lru_cache(maxsize=1)  # the same marks are drawn at most steps of a slider
def _entries(marks: "_Marks") -> list[Entries]:
    return [group for group in marks.groups() if group]


class _Marks:
    """What a scene has drawn. Two are equal if they have the same legend."""

    def __init__(self, scene: Scene, shapes: list[Shape], style: Style) -> None:
        self._scene, self._shapes, self._figure = scene, shapes, scene.figure
        self._style = scene.figure.styled(style)
        self._is_held_out = scene.figure.plane.kind is PlaneKind.HELD_OUT
        figure = scene.figure
        self._identity = (
            *(figure.cloud, figure.others, figure.predicted, figure.trial, figure.class_names),
            *(figure.model is None, scene.view, scene.style, self._style, scene.is_exported),
            *(scene.is_dense, *self._states, *scene.thinned),
            frozenset(self._pens | scene.drawn),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Marks) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._figure.cloud)

    def groups(self) -> list[Entries]:
        figure = self._figure
        others = self._rings() + self._new_rows()
        if figure.predicts_numbers:
            points = self._tube_states() + others
            return [self._colour_bar(), points, self._regression_lines(), self._trial()]
        kinds = self._classes() if figure.analysis.has_classes else self._verdicts()
        lines, states = self._lines() + others, self._slack_states()
        if self._scene.machine is None:
            return [kinds, states + lines, self._trial(), self._other_classes()]
        return [kinds + lines, states, self._trial(), self._other_classes()]

    @cached_property
    def _pens(self) -> set[Pen]:
        """The pens of the lines and curves that can be seen."""
        box, pens = self._scene.view.box, set[Pen]()
        for shape in self._shapes:
            if isinstance(shape, Segments) and len(shape.ends):
                pens.add(shape.pen)
            elif isinstance(shape, Curve) and shape.pen not in pens:
                x, y = shape.pixels.T
                is_within = (x > box.left) & (x < box.right)
                is_above, is_below = y[is_within] < box.top, y[is_within] > box.bottom
                if not (is_above.all() or is_below.all()):
                    pens.add(shape.pen)
        return pens

    @cached_property
    def _states(self) -> list[int]:
        if not all(map(self._scene.style.shows, (Layer.POINTS, Layer.STATES))):
            return []
        states: list[int] = np.flatnonzero(np.bincount(self._scene.states)).tolist()
        return states

    @cached_property
    def _looks(self) -> set[int]:
        """The indices of the looks that some point in view has."""
        scene, figure, trial = self._scene, self._figure, self._figure.trial
        shows_points = scene.style.shows(Layer.POINTS)
        indices = set(figure.cloud.visible_classes(scene.view) if shows_points else ())
        if trial and trial.points:
            tested = {trial.looks[index] for index in trial.points.visible_classes(scene.view)}
            indices |= {index for index, look in enumerate(figure.looks) if look in tested}
        return indices

    def _drawn_lines(self, *lines: tuple[Pen, Pen, str]) -> Entries:
        """Of (the pen in the plot, the pen in the legend, a text), those that were drawn."""
        return [LegendEntry(sample, text) for pen, sample, text in lines if pen in self._pens]

    def _lines(self) -> Entries:
        plot, style, entries = self._scene.style, self._style, Entries()
        if "proof" in self._scene.drawn:
            entries.append(LegendEntry(style.witness(15), "proves the overlap"))
        pinned = style.pin.title if style.pin and self._scene.is_exported else "pinned"
        boundary = "f(x)" if self._figure.plane.kind is PlaneKind.GRAPH else "boundary"
        return entries + self._drawn_lines(
            (plot.pinned_pen(0), style.pinned_pen(0), pinned),
            (plot.boundary_pen, style.boundary_pen, boundary),
            (plot.border_pen, style.border_pen, "border of the vote"),
            (plot.threshold_pen, style.threshold_pen, "threshold"),
            (plot.margin_pen, style.margin_pen, "margin"),
        )

    def _regression_lines(self) -> Entries:
        plot, style = self._scene.style, self._style
        is_fit = self._figure.plane.kind is PlaneKind.FIT
        entries = self._drawn_lines(
            (
                plot.boundary_pen,
                style.boundary_pen,
                "prediction" if is_fit else "actual = predicted",
            ),
            (plot.contour_pen, style.contour_pen, "equal prediction"),
            (plot.margin_pen, style.margin_pen, "tube"),
        )
        if "slacks" in self._scene.drawn:
            entries.append(
                LegendEntry(style.pen(style.palette.faint), self._some("slacks", "slack ξ"))
            )
        return entries + self._drawn_lines(
            (plot.least_squares_pen, style.least_squares_pen, "least squares")
        )

    def _some(self, detail: str, text: str) -> str:
        """On screen, a note in the plot says what was thinned out."""
        is_thinned = self._scene.is_exported and detail in self._scene.thinned
        return f"{text} (some are marked)" if is_thinned else text

    def _rings(self) -> Entries:
        if "rings" not in self._scene.drawn:
            return []
        text = "support vector"
        if self._style.shows(Layer.ALPHA_RINGS):
            text = f"ring size: {'|β|' if self._figure.predicts_numbers else 'α'}"
        return [LegendEntry(self._style.ring(8.5), self._some("rings", text))]

    def _new_rows(self) -> Entries:
        figure, scene = self._figure, self._scene
        if not (figure.prediction and figure.predicted and scene.style.shows(Layer.PREDICTED)):
            return []
        present = figure.predicted.visible_classes(scene.view)
        texts = {present[len(present) // 2]: "predicted"} if present else {}
        if figure.finds_outliers:
            texts = {index: ("new, unusual", "new, usual")[index] for index in present[::-1]}
        elif present and figure.plane.shows_label and figure.prediction.is_labelled.any():
            is_known = figure.prediction.is_labelled.all()
            texts = {0: "new row, at its actual value" + ("" if is_known else " if known")}
        return [
            LegendEntry(predicted_symbol(figure, self._style, index, 11), text)
            for index, text in texts.items()
        ]

    def _trial(self) -> Entries:
        trial, style, plot = self._figure.trial, self._style, self._scene.style
        if trial is None:
            return []
        name = self._some("held-out points", "held out") if trial.fold else "unseen"
        error = "flagged" if self._figure.finds_outliers else "misclassified"
        texts = {"trial points": name, "trial errors": f"{name}, {error}"}
        entries = [
            LegendEntry(
                trial_symbols(trial, CIRCLE, bool(wrong), 7, style, style.palette.faint)[0], text
            )
            for wrong, (mark, text) in enumerate(texts.items())
            if mark in self._scene.drawn
        ]
        is_faint = trial.fold is None
        pens = plot.error_pen(is_faint=is_faint), style.error_pen(is_faint=is_faint)
        return entries + self._drawn_lines((*pens, "its error"))

    def _verdicts(self) -> Entries:
        has_verdicts = self._figure.model is not None or self._is_held_out
        texts = {1: "usual", 0: "unusual"} if has_verdicts else {1: "point"}
        return [
            LegendEntry(self._style.point_marker(index, SlackState.FINE, 11), text)
            for index, text in texts.items()
            if index in self._looks
        ]

    def _colour_bar(self) -> Entries:
        style, scale = self._style, self._figure.scale
        if scale is None:
            return []
        label = shortened(self._figure.analysis.points.task.label, _NAME_WIDTH, style)
        low, high = number(scale.edges[0], 14), number(scale.edges[-1], 14)
        colours = tuple(map(style.class_colour, range(len(scale.looks))))
        return [LegendEntry(ColourBar(f"{label}:  {low}", colours), high)]

    def _tube_states(self) -> Entries:
        style, scale = self._style, self._figure.scale
        if self._scene.machine is None or self._scene.is_dense:  # a density image shows no states
            text = "held-out row" if self._is_held_out else "point"
            marker = style.point_marker(0, SlackState.FINE, 11)
            return [LegendEntry(marker, text)] if self._looks and scale is None else []
        it = "it" if SlackState.FINE in self._states else "the tube"
        texts = {SlackState.FINE: "in the tube", SlackState.INSIDE: f"outside {it}"}
        texts_of_all = texts | {ABOVE_TUBE: f"above {it}", BELOW_TUBE: f"below {it}"}
        colour = style.palette.faint if scale else None
        return [
            LegendEntry(style.marker(CIRCLE, state, 11, colour), text)
            for state, text in texts_of_all.items()
            if state in self._states
        ]

    def _slack_states(self) -> Entries:
        """The states that occur. A plain marker needs no entry unless there is another kind."""
        style, has_slack = self._style, self._scene.machine is not None
        if not any(self._states):
            return []
        return [
            LegendEntry(
                style.marker(CIRCLE, state, 11, style.palette.faint),
                f"{state.condition} {title}" if has_slack else self._some("errors", title),
            )
            for state, title in zip(SlackState, _STATE_TITLES, strict=True)
            if state in self._states and (has_slack or state)
        ]

    def _classes(self) -> Entries:
        """One entry per class, in the order of the number keys that select the classes."""
        figure, analysis = self._figure, self._figure.analysis
        classes, looks = analysis.points.classification.classes, class_looks(analysis)
        entries = []
        for name, look in looks.items():
            if name not in classes or (index := classes.index(name)) not in self._looks:
                continue
            text = self._short_name(figure.class_names[index], len(looks))
            if analysis.pair is not None:
                sign, is_named = (
                    "+1" if index else "−1",
                    analysis.points.classification.is_named_by_sign,
                )
                text = f"y = {sign}" if is_named else f"{figure.class_names[index]} ({sign})"
            marker = self._style.marker(look, SlackState.FINE, 11)
            entries.append(
                LegendEntry(marker, text, name if analysis.has_several_classes else None)
            )
        return entries

    def _other_classes(self) -> Entries:
        others, analysis, style = self._figure.others, self._figure.analysis, self._style
        if others is None or not style.shows(Layer.OTHER_CLASSES):
            return []
        classes = analysis.all_points.classification.classes
        names = {classes[index] for index in others.visible_classes(self._scene.view)}
        return [
            LegendEntry(style.faint_marker(look, 10), self._short_name(name, len(classes)), name)
            for name, look in class_looks(analysis).items()
            if name in names
        ]

    def _short_name(self, name: str, class_count: int) -> str:
        return name if class_count <= _MANY_CLASSES else shortened(name, _NAME_WIDTH, self._style)
