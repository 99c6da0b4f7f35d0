"""One point up close: the probe, and the selected point's projection onto w."""

import math

import numpy as np
from PySide6.QtWidgets import QVBoxLayout

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.model.learning.machine import Machine
from svmdesk.phrasing.notation import number, parse_vector
from svmdesk.view.canvas.overlay import describe_point
from svmdesk.view.panels.panel import Panel
from svmdesk.view.widgets.plain import entry, fill, label
from svmdesk.workspace.workspace import Workspace


class PointPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.coordinates = entry("Probe coordinates")
        self.coordinates.returnPressed.connect(self._typed)
        self.reading = label(name="Probe reading")
        self.projection = label(name="Selected point")
        probe = label("Probe", bold=True), self.coordinates, self.reading
        layout = fill(QVBoxLayout(self), *probe)
        layout.addSpacing(10)
        fill(layout, label("Selected point", bold=True), self.projection, None)
        workspace.marks_changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        workspace, figure = self.workspace, self.workspace.figure
        machine, probe, selected = (
            figure.analysis.machine,
            workspace.probe,
            workspace.selected_points,
        )
        self.coordinates.setPlaceholderText(", ".join(figure.analysis.points.features[:8]))
        if probe is not None and not self.coordinates.hasFocus():
            self.coordinates.setText(", ".join(number(value, 14) for value in probe))
        if probe is None or machine is None or not workspace.is_editable:
            self.reading.setText("Type coordinates and press Enter, or point with the Probe tool.")
        else:
            score = machine.scores(probe[None])[0]
            name, sign = (
                (machine.points.positive, "+1") if score >= 0 else (machine.points.negative, "−1")
            )
            self.reading.setText(f"w·x + b = {number(score, 6)}\npredicted class: {name} ({sign})")
        if len(selected) != 1:
            self.projection.setText("Select one point to see its projection onto w.")
        else:
            geometry = (
                _geometry(machine, machine.points.X[selected[0]])
                if machine and machine.has_line
                else ""
            )
            self.projection.setText(f"{describe_point(figure, selected[0])}\n\n{geometry}")

    def _typed(self) -> None:
        names = self.workspace.figure.analysis.points.features
        try:
            self.workspace.set_probe(parse_vector(self.coordinates.text(), names, "The probe"))
        except InputError as error:
            self.reading.setText(str(error))


def _geometry(machine: Machine, x: Floats) -> str:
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
