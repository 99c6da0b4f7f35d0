"""The Point panel: the probe's prediction, and the numbers of the selected point."""

import math

import numpy as np
from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.data.spelling import is_missing
from svmdesk.data.wording import first_few, listed, quoted
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.overlay import describe_point
from svmdesk.drawing.shapes.style import Layer
from svmdesk.model.arrays import Floats, dense_row
from svmdesk.model.dataset import Dataset
from svmdesk.model.errors import InputError
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.texts import Texts
from svmdesk.phrasing.decision import largest_kernel_terms, prediction_at
from svmdesk.phrasing.notation import number, parse_number, parse_vector
from svmdesk.phrasing.reasons import reasons
from svmdesk.view.picture.canvas.layers import layer_applies, set_layer, shows_layer
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import fill_layout, label, line_edit, show_text
from svmdesk.workspace.derived import Derived
from svmdesk.workspace.workspace import Workspace

_MOST_CELLS = 16


class PointPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.coordinates = line_edit("Probe coordinates")
        self.coordinates.returnPressed.connect(self._set_typed_probe)
        self.reading = label(name="Probe reading")
        self.projection = label(name="Selected point")
        self.reasons = label(name="Reasons")
        self._explained = Derived[str]("Explaining", self, self._show_reasons)
        self.draw = QCheckBox()
        self.draw.clicked.connect(lambda on: set_layer(workspace, self._layer, on))
        probe = label("Probe", bold=True), self.coordinates, self.reading
        layout = fill_layout(QVBoxLayout(self), *probe)
        layout.addSpacing(10)
        point = label("Selected point", bold=True), self.draw, self.projection, self.reasons
        fill_layout(layout, *point, None)
        workspace.marks_changed.connect(self.refresh_if_visible)
        workspace.view_changed.connect(self._refresh_layer_box)

    @property
    def _layer(self) -> Layer:
        """The layer that the check box switches: the projection onto w, or a kernel's bump."""
        return Layer.PROJECTION if self.workspace.document.settings.is_linear else Layer.BUMP

    def _refresh_layer_box(self) -> None:
        figure, layer = self.workspace.figure, self._layer
        what = "its projection onto w" if layer is Layer.PROJECTION else "a support vector's bump"
        has_one_machine = figure.analysis.pair is not None or not figure.analysis.has_classes
        self.draw.setText(f"Draw {what}")
        self.draw.setChecked(shows_layer(self.workspace.view, layer))
        self.draw.setVisible(has_one_machine and layer_applies(figure, layer))

    def refresh(self) -> None:
        workspace, figure = self.workspace, self.workspace.figure
        analysis, probe, selected = figure.analysis, workspace.probe, workspace.selected_points
        machine, dataset = analysis.machine, analysis.dataset
        self._refresh_layer_box()
        self.coordinates.setPlaceholderText(", ".join(dataset.columns[:8]))
        if probe is not None and not self.coordinates.hasFocus() and not dataset.has_text:
            self.coordinates.setText(", ".join(number(value, 14) for value in probe))
        if probe is None or figure.model is None or not workspace.is_editable:
            what = "a cell for each column" if dataset.has_text else "coordinates"
            what = "a text" if analysis.encoder.is_word.all() else what
            self.reading.setText(f"Type {what} and press Enter, or point with the Probe tool.")
        else:
            prediction = prediction_at(figure.model, probe, 6)
            lines = [prediction.text]
            if analysis.has_classes:
                sign = "" if machine is None else f" ({'+1' if prediction.class_index else '−1'})"
                lines = [prediction.score, f"predicted class: {prediction.class_name}{sign}"]
            if analysis.kernel_machine is not None:
                lines += _largest_terms(analysis.kernel_machine, probe)
            self.reading.setText("\n".join(lines))
        if len(selected) != 1:
            self.projection.setText("Select one point to see its numbers.")
            self._explained.withdraw()
            self._explained.latest = None
        else:
            machine = analysis.linear
            geometry = (
                _geometry_text(machine, dense_row(machine.points.X, selected[0]))
                if machine and machine.has_boundary and analysis.has_classes
                else ""
            )
            cells = describe_point(figure, selected[0], _MOST_CELLS)
            self.projection.setText("\n\n".join(filter(None, (cells, geometry))))
            point = int(selected[0])
            self._explained.want((analysis, point), lambda _: _reasons_text(figure, point))
        self._show_reasons()

    def _show_reasons(self) -> None:
        """The last reasons stay, greyed out, so that the panel does not jump during a drag."""
        show_text(self.reasons, self._explained.latest or "")
        self.reasons.setEnabled(self._explained.value is not None)

    def _set_typed_probe(self) -> None:
        try:
            self.workspace.set_probe(
                _parse_probe(self.workspace.figure.analysis, self.coordinates.text())
            )
        except InputError as error:
            self.reading.setText(str(error))


def _reasons_text(figure: Figure, point: int) -> str:
    """The columns that moved the point's score most. Empty for one or two, which the plot shows."""
    analysis, model = figure.analysis, figure.model
    if model is None or len(analysis.encoder.term_names) < 3:
        return ""
    x = dense_row(analysis.points.X, point)
    found = reasons(model.predictor, analysis.all_points.means, x, "\n")
    title = "What moved its score most, from the average row's"
    if analysis.encoder.has_words:
        title = "What moved its score most"
    if not analysis.plan.task_type.NEEDS_LABEL:
        title = "What sets it apart, as shares of all that lowers its score"
    return f"{title}:\n{found}" if found else ""


def _largest_terms(machine: KernelMachine, x: Floats) -> list[str]:
    data, lines = machine.points, []
    task = data.task
    for point, value in largest_kernel_terms(machine, x):
        line = f"{'+' if value > 0 else ''}{number(value, 3)}  {data.point_name(point)}"
        if isinstance(task, Classification):
            line += f", class {task.classes[task.membership[point]]}"
        lines.append(line)
    factor = "α·y" if isinstance(task, Classification) else task.MULTIPLIER
    offset = "b" if task.NEEDS_LABEL else "−ρ"
    return [
        "",
        f"The largest terms {factor}·K, added to {offset} = {number(machine.b, 3)}:",
        *lines,
    ]


def _parse_probe(analysis: Analysis, text: str) -> Floats:
    """Parse one typed cell for each column, and return the encoded features."""
    dataset = analysis.dataset
    if not dataset.has_text:
        return parse_vector(text, dataset.columns, "The probe")
    if ";" in text:
        try:
            return _encoded(analysis, _split_cells(dataset, text, ";"))
        except InputError:
            # The semicolon may be part of a free text, among cells that commas separate.
            if not analysis.encoder.has_words or text.count(",") < len(dataset.columns) - 1:
                raise
    return _encoded(analysis, _split_cells(dataset, text, ","))


def _split_cells(dataset: Dataset, text: str, separator: str) -> list[str]:
    """One cell for each column. A single column of free text takes the spare separators."""
    parts, count = text.split(separator), len(dataset.columns)
    free = [column for column, values in enumerate(dataset.values) if isinstance(values, Texts)]
    if len(free) == 1 and len(parts) > count:
        own = slice(free[0], free[0] + len(parts) - count + 1)
        parts[own] = [separator.join(parts[own])]
    if len(parts) != count:
        hint = " If a cell has a comma, put semicolons between the cells." * (len(parts) > count)
        wanted = listed(dataset.columns[:4], count)
        raise InputError(f"The probe needs {count} cells, for {wanted}.{hint}")
    return parts


def _encoded(analysis: Analysis, parts: list[str]) -> Floats:
    dataset = analysis.dataset
    cells, vocabulary = list[float](), list(dataset.values)
    plan = analysis.plan
    kinds = (plan.kinds[index] for index in plan.features)
    for part, name, values, kind in zip(parts, dataset.columns, dataset.values, kinds, strict=True):
        if isinstance(values, Texts):
            vocabulary[len(cells)] = Texts([part])
            cells.append(0)
            continue
        key, keys = (
            class_key(part, kind.keeps_case),
            [class_key(v, kind.keeps_case) for v in values or ()],
        )
        if dataset.fills_gaps and is_missing(part):
            cells.append(math.nan)
        elif kind.holds_numbers:
            cells.append(parse_number(part))
        elif values is None and not is_missing(part):
            cells.append(kind.read_typed(part.strip(), "."))
        elif key in keys:
            cells.append(keys.index(key))
        elif values is None:
            raise InputError(f"The probe needs a {kind.name} for {name}.")
        else:
            raise InputError(f"{name} has no value {quoted(part)}. It has {first_few(values)}.")
    return dense_row(analysis.encoder.encode(np.array([cells], np.float64), tuple(vocabulary)), 0)


def _geometry_text(machine: LinearMachine, x: Floats) -> str:
    w_length, x_length, product = math.hypot(*machine.w), math.hypot(*x), float(machine.w @ x)
    score, angle = machine.scores(x[None])[0], "undefined at the origin"
    if x_length:
        angle = f"{math.degrees(np.arccos(np.clip(product / w_length / x_length, -1, 1))):.1f}°"
    return (
        f"‖w‖ = {number(w_length)}\n‖x‖ = {number(x_length)}\nθ = {angle}\n"
        f"w·x = ‖w‖‖x‖ cos θ = {number(product)}\n"
        f"projection onto w: w·x/‖w‖ = {number(product / w_length)}\n"
        f"w·x + b = {number(score)}\n"
        f"distance to the boundary = {number(abs(score) / w_length)}"
    )
