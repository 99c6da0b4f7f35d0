"""Hard or soft, C, and the two switches that change the problem."""

import math
import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QPushButton, QSlider, QVBoxLayout

from svmdesk.model.errors import InputError
from svmdesk.model.learning.sweep import cost_range
from svmdesk.phrasing.notation import number, parse_cost
from svmdesk.view.panels.panel import Panel
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import ALARM, FAINT, entry, fill, label, row, show_text
from svmdesk.workspace.workspace import Workspace

STEPS_PER_DECADE = 20
_CHOSEN = (
    "QPushButton:checked { background: palette(highlight); color: palette(highlighted-text);"
    " border: 1px solid palette(highlight); border-radius: 2px; padding: 3px }"
)
_PAUSE = 1.0  # seconds without a key or the wheel that end one movement of the slider


class ModelPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace)
        self.hard, self.soft = QPushButton("Hard margin"), QPushButton("Soft margin")
        modes = QButtonGroup(self)
        for mode in (self.hard, self.soft):
            mode.setCheckable(True)
            modes.addButton(mode)
            mode.setStyleSheet(_CHOSEN)
            # A style sheet keeps the colours that it was set with.
            theme.changed.connect(partial(mode.setStyleSheet, _CHOSEN))
        modes.buttonToggled.connect(
            lambda: workspace.change_settings("Change the margin", hard=self.hard.isChecked())
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("C, on a logarithmic scale")
        self.slider.setSingleStep(STEPS_PER_DECADE // 10)
        self.slider.setPageStep(STEPS_PER_DECADE)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderPressed.connect(self._end_movement)
        self.slider.sliderReleased.connect(self._end_movement)
        self.box = entry("C")
        self.box.setMaximumWidth(92)
        self.box.editingFinished.connect(self._typed)
        self.problem = label(role=ALARM, name="Problem with C")
        self.standardize = self._switch("Standardise", "standardize")
        self.standardize.setToolTip("Solve on (x − mean)/standard deviation")
        self.balanced = self._switch("Balance classes", "balanced")
        self.balanced.setToolTip("Give all classes the same total cost")
        self._movement, self._moved_at = object(), 0.0
        modes_row = row(self.hard, self.soft)
        modes_row.setSpacing(0)
        self._caption = label("wider margin  ↔  fewer violations", FAINT)
        self._caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        cost_row = row(label("C", bold=True), self.slider, self.box)
        switches = row(self.standardize, self.balanced)
        fill(QVBoxLayout(self), modes_row, cost_row, self._caption, self.problem, switches)
        workspace.document_changed.connect(self.refresh)

    def refresh(self) -> None:
        settings = self.workspace.document.settings
        self.hard.group().blockSignals(True)
        (self.hard if settings.hard else self.soft).setChecked(True)
        self.hard.group().blockSignals(False)
        self.standardize.setChecked(settings.standardize)
        self.balanced.setChecked(settings.balanced)
        for control in (self.slider, self.box, self._caption):
            control.setEnabled(not settings.hard)
        if not (self.box.hasFocus() and self.box.isModified()):
            self.box.setText(number(settings.C, 15).replace("−", "-"))
            show_text(self.problem, "")
        if not self.slider.isSliderDown():
            self._place_slider(settings.C)

    def _place_slider(self, C: float) -> None:
        """From 1e-4 to 1e6, and further if the data's scale or a typed value calls for it."""
        ends = [1e-4, 1e6, C or 1]
        analysis = self.workspace.figure.analysis
        if (classifier := analysis.classifier) is not None:
            ends += cost_range(analysis.encoder, analysis.everyone, classifier.settings, None)
        low, high = (round(STEPS_PER_DECADE * math.log10(end)) for end in (min(ends), max(ends)))
        self.slider.blockSignals(True)
        self.slider.setRange(low, high)
        self.slider.setValue(round(STEPS_PER_DECADE * math.log10(C)) if C else low)
        self.slider.blockSignals(False)

    def _switch(self, title: str, setting: str) -> QCheckBox:
        switch = QCheckBox(title)
        switch.clicked.connect(lambda on: self.workspace.change_settings(title, **{setting: on}))
        return switch

    def _end_movement(self) -> None:
        self._movement = object()

    def _slid(self, position: int) -> None:
        if not self.slider.isSliderDown() and time.monotonic() - self._moved_at > _PAUSE:
            self._end_movement()
        self._moved_at = time.monotonic()
        C = float(f"{10 ** (position / STEPS_PER_DECADE):.2g}")
        self.workspace.change_settings("Change C", self._movement, C=C)

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        try:
            C = parse_cost(self.box.text())
        except InputError as error:
            show_text(self.problem, str(error))
            return
        self.box.setModified(False)
        self.workspace.change_settings("Change C", C=C)
        self.refresh()
