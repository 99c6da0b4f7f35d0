"""The noise and the size of a generated example, and the button that draws it anew."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QWidget

from svmdesk.data.samples import GENERATORS, MAX_NOISE, MAX_SIZE, MIN_SIZE
from svmdesk.model.errors import InputError
from svmdesk.phrasing.notation import number, parse_number
from svmdesk.view.widgets.log_slider import LogSlider
from svmdesk.view.widgets.plain import button, row
from svmdesk.view.widgets.surfaces import MARGIN
from svmdesk.workspace.sampling import change_sample, draw_new_sample
from svmdesk.workspace.workspace import Workspace

_NOISE_RANGE = 40  # the slider's largest noise over its smallest above 0


class SampleControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.noise = LogSlider("Noise", "", _parse_noise, starts_at_zero=True)
        self.noise.setToolTip("The standard deviation of the noise in each point")
        self.count = LogSlider("Size", "", _parse_size)
        self.count.setToolTip("The number of training points")
        self.sliders = self.noise, self.count
        self.noise.chosen.connect(self._choose_noise)
        self.count.chosen.connect(self._choose_size)
        hint = "Draw other training points from the same source"
        self.again = button("New sample", partial(draw_new_sample, workspace), hint)
        self._by_name = {"noise": self.noise, "size": self.count, "sample": self.again}
        layout = row(*self._by_name.values())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(MARGIN)
        layout.addStretch()
        for slider in self.sliders:
            slider.caption.hide()
            layout.setStretchFactor(slider, 1)
        self.setLayout(layout)

    def refresh(self, wanted: Collection[str]) -> None:
        """Show those of the named controls that apply."""
        sample = self._workspace.document.sample
        self.setVisible(sample is not None and any(name in wanted for name in self._by_name))
        if sample is None:
            return
        for name, control in self._by_name.items():
            control.setVisible(name in wanted)
        most = GENERATORS[sample.generator].most_noise
        self.noise.show_value(sample.noise, number(sample.noise), (most / _NOISE_RANGE, most))
        self.count.show_value(sample.size, str(sample.size), (MIN_SIZE, MAX_SIZE))

    def _choose_noise(self, noise: float, gesture: object) -> None:
        change_sample(self._workspace, "Change the noise", gesture, noise=min(noise, MAX_NOISE))

    def _choose_size(self, size: float, gesture: object) -> None:
        change_sample(self._workspace, "Change the size", gesture, size=round(size))


def _parse_noise(text: str) -> float:
    if not 0 <= (noise := parse_number(text)) <= MAX_NOISE:
        raise InputError(f"The noise must be from 0 to {MAX_NOISE}.")
    return noise


def _parse_size(text: str) -> float:
    if not (MIN_SIZE <= (size := parse_number(text)) <= MAX_SIZE and size == round(size)):
        raise InputError(f"The size must be a whole number from {MIN_SIZE} to {MAX_SIZE}.")
    return size
