"""Asks how a figure is to be exported, beside a preview of it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QVBoxLayout,
    QWidget,
)

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.page import FigureOptions
from svmdesk.drawing.shapes.page_size import NAMED_SIZES, parse_size
from svmdesk.model.errors import InputError
from svmdesk.view.painting.pages import figure_image
from svmdesk.view.widgets.plain import (
    ALARM,
    combo_box,
    fill_layout,
    label,
    line_edit,
    row,
    set_combo_items,
    show_text,
)

_FORMATS = {"PNG image": ".png", "SVG": ".svg", "PDF": ".pdf", "TikZ, for LaTeX": ".tex"}
_OWN_SIZE = "Another size"
_PREVIEW = QSize(440, 370)
_Role = QDialogButtonBox.ButtonRole


class FigureDialog(QDialog):
    """When it is accepted, `options`, `ending` and `wants_copy` hold the choices."""

    def __init__(
        self, parent: QWidget, figure: Figure, view: ViewState, options: FigureOptions, ending: str
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export the figure")
        self._figure, self._view = figure, view
        self.options, self.wants_copy = options, False
        self.format = combo_box("Format", lambda _: None)
        set_combo_items(self.format, list(_FORMATS.items()), ending)
        self.sizes = combo_box("Size", lambda _: self._update())
        self.sizes.setMinimumContentsLength(17)
        named = {f"{name.title()}, {size}": size for name, size in NAMED_SIZES.items()}
        items = [("Standard", None), *named.items(), (_OWN_SIZE, _OWN_SIZE)]
        is_own = options.size not in (None, *named.values())
        set_combo_items(self.sizes, items, _OWN_SIZE if is_own else options.size)
        self.own_size = line_edit("Width and height in centimetres", "12 x 9")
        self.own_size.setText(str(options.size) if is_own else "12 × 9 cm")
        self.own_size.textEdited.connect(self._update)
        self.problem = label(role=ALARM, name="Problem with the size")
        self.title, self.legend = QCheckBox("&Title"), QCheckBox("&Legend")
        for box, is_on in ((self.title, options.has_title), (self.legend, options.has_legend)):
            box.setChecked(is_on)
            box.toggled.connect(self._update)
        self.preview = label()
        self.preview.setAccessibleName("Preview")
        self.preview.setFixedSize(_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton("&Save…", _Role.AcceptRole)
        self.copy_button = buttons.addButton("&Copy", _Role.ActionRole)
        self.copy_button.setToolTip("Copy it as an image")
        self.copy_button.clicked.connect(self._copy)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout()
        form.addRow("&Format", self.format)
        form.addRow("Si&ze", self.sizes)
        for field in (self.own_size, self.problem, self.title, self.legend):
            form.addRow("", field)
        fill_layout(QVBoxLayout(self), row(self.preview, form), buttons)
        self.save_button.setDefault(True)  # it counts only once the button is in the dialog
        self._form = form
        self._update()

    @property
    def ending(self) -> str:
        return _FORMATS[self.format.currentText()]

    def _copy(self) -> None:
        self.wants_copy = True
        self.accept()

    def _update(self) -> None:
        size, problem = self.sizes.currentData(), ""
        self._form.setRowVisible(self.own_size, size == _OWN_SIZE)
        try:
            size = parse_size(self.own_size.text()) if size == _OWN_SIZE else size
        except InputError as error:
            problem = str(error)
        show_text(self.problem, problem)
        self._form.setRowVisible(self.problem, bool(problem))
        for widget in (self.save_button, self.copy_button, self.preview):
            widget.setEnabled(not problem)
        if problem:
            return
        self.options = FigureOptions(size, self.title.isChecked(), self.legend.isChecked())
        ratio = self.devicePixelRatioF()
        image = figure_image(self._figure, self._view, self.options, scale=ratio).scaled(
            (_PREVIEW - QSize(4, 4)) * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))
