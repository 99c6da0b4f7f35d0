"""The bar under the plot that tries the model on points that it was not trained on."""

from collections.abc import Collection

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QVBoxLayout, QWidget

from svmdesk.data.lesson import CONTROLS, SAMPLE_CONTROLS
from svmdesk.data.view_state import TRIALS
from svmdesk.phrasing.trials import TRAINING_ROWS, TRIAL_TITLES
from svmdesk.view.picture.canvas.sample_controls import SampleControls
from svmdesk.view.presenting.controls import KNOB_SIZE, SLIDER_WIDTH
from svmdesk.view.widgets.plain import FAINT, fill_layout, label, row
from svmdesk.view.widgets.segmented_control import SegmentedControl
from svmdesk.view.widgets.surfaces import GAP, MARGIN, Link
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

_HINTS = (
    "The rows that the model was trained on",
    "Each row at the score that it gets from a model that was not trained on it",
    "Many more points from the same source, none of which the model has seen",
    "One fold of the cross-validation at a time: its model, and the rows that it holds out",
)
_STALE_AFTER_MS = 300


class TrialBar(QWidget):
    """On a projection it is always shown, and otherwise `opener` shows it.

    In full screen it has only the controls that the scene lists.
    """

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self._state: object = None  # while it is the same, a hidden bar has nothing to do
        self.opener = Link("Generalisation", self._toggle)
        self.opener.setCheckable(True)
        self.opener.setToolTip("Try the model on points that it was not trained on")
        self.samples = SampleControls(workspace)
        self.kinds = SegmentedControl([TRIAL_TITLES[kind] for kind in TRIALS])
        self.kinds.setAccessibleName("Points to show")
        self.kinds.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.kinds.chosen.connect(lambda index: workspace.show_trial(TRIALS[index]))
        for button, hint in zip(self.kinds.buttons, _HINTS, strict=True):
            button.setToolTip(hint)
        self.fold = QSpinBox(minimum=1)
        self.fold.setWrapping(True)
        self.fold.setKeyboardTracking(False)
        self.fold.setAccessibleName("Fold")
        self.fold.valueChanged.connect(lambda number: workspace.show_trial("fold", number - 1))
        self.readout = label(name="Errors")
        self.readout.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        top = row(self.kinds, self.fold, self.readout)
        top.setSpacing(MARGIN)
        top.setStretchFactor(self.readout, 1)
        layout = fill_layout(QVBoxLayout(self), top, self.samples)
        layout.setContentsMargins(MARGIN, GAP // 2, MARGIN, GAP // 2)
        layout.setSpacing(GAP // 2)
        self._stale_timer = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._stale_timer.timeout.connect(self._show_errors)
        changes = workspace.document_changed, workspace.figure_changed, workspace.view_changed
        for signal in (*changes, theme.changed):
            signal.connect(self._refresh)
        theme.changed.connect(self._resize_text)
        self._resize_text()
        self.hide()

    def _toggle(self) -> None:
        workspace = self._workspace
        workspace.show_trial(workspace.figure.trials[0] if workspace.view.trial is None else None)

    def _wanted_controls(self, is_open: bool) -> Collection[str]:
        scene = self._workspace.lesson.current
        if self._theme.presenting and scene is not None:
            return scene.script.controls.intersection(("trial", *SAMPLE_CONTROLS))
        return CONTROLS if is_open else ()

    def _refresh(self) -> None:
        workspace, figure = self._workspace, self._workspace.figure
        kinds, wanted = ("training", *figure.trials), workspace.view.trial
        has_model, is_projection = figure.analysis.model is not None, "held_out" in kinds
        state = kinds, wanted, has_model, self._theme.presenting, workspace.lesson.current
        if self.isHidden() and figure.trial is None and state == self._state:
            return
        self._state = state
        can_toggle = not is_projection and (has_model or wanted is not None)
        self.opener.setVisible(can_toggle and not self._theme.presenting)
        self.opener.setChecked(wanted is not None)
        controls = self._wanted_controls(has_model if is_projection else wanted is not None)
        self.setVisible(bool(controls) or figure.trial is not None)
        if self.isHidden():
            return
        self.samples.refresh(controls)
        chosen = wanted if wanted in kinds else "training"
        for button, kind in zip(self.kinds.buttons, TRIALS, strict=True):
            button.setVisible(kind in kinds)
        self.kinds.show_chosen(TRIALS.index(chosen))
        self.kinds.setVisible("trial" in controls)
        self.fold.setVisible("trial" in controls and chosen == "fold")
        self.readout.setVisible("trial" in controls or figure.trial is not None)
        if figure.trial and figure.trial.fold:
            self.fold.blockSignals(True)
            self.fold.setMaximum(figure.trial.fold[1])
            self.fold.setValue(min(workspace.view.fold + 1, self.fold.maximum()))
            self.fold.blockSignals(False)
        self._show_errors()

    def _show_errors(self) -> None:
        figure, trainer = self._workspace.figure, self._workspace.trainer
        text = TRAINING_ROWS if figure.model and "held_out" in figure.trials else ""
        if figure.trial is not None:
            text = figure.trial.summary
        if not trainer.is_current and trainer.seconds_behind * 1000 < 0.9 * _STALE_AFTER_MS:
            self._stale_timer.start()
        elif not trainer.is_current:
            text = "Solving…" if trainer.runner.busy else "Solving was stopped."
        self.readout.setText(text)
        self.readout.setForegroundRole(QPalette.ColorRole.WindowText if figure.trial else FAINT)

    def _resize_text(self) -> None:
        font, style, is_presenting = self._theme.font(), self._theme.style, self._theme.presenting
        if is_presenting:
            font.setPixelSize(round(style.font))
        self.setFont(font)
        self.readout.setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # the plot stays still
        self.fold.setMinimumWidth(self.fontMetrics().horizontalAdvance("00000"))
        for slider in self.samples.sliders:
            slider.slider.set_zoom(style.zoom * (KNOB_SIZE if is_presenting else 1))
            slider.box.setMaximumWidth(self.fontMetrics().horizontalAdvance("00.000"))
            slider.setMaximumWidth(round(SLIDER_WIDTH * style.zoom))
        for button in self.kinds.buttons:
            button.setFont(font)  # their style sheet stops them from inheriting the font
