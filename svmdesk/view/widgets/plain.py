"""Helpers that build small widgets and layouts, and show a user's text as plain text.

Qt would otherwise read a name such as `height <cm>` as markup.
"""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from svmdesk.data.wording import mended
from svmdesk.view.widgets.flat import FlatButton, FlatComboBox

FAINT = QPalette.ColorRole.PlaceholderText
ALARM = QPalette.ColorRole.BrightText
GOOD = QPalette.ColorRole.LinkVisited
ATTENTION = QColor(240, 180, 40, 56)  # the yellow behind what the user must decide


def label(
    text: str = "",
    role: QPalette.ColorRole = QPalette.ColorRole.WindowText,
    *,
    name: str = "",
    bold: bool = False,
) -> QLabel:
    """A plain-text label. With a `name`, it is meant for results: it wraps and is selectable."""
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setForegroundRole(role)
    if name:
        result.setObjectName(name)
        result.setAccessibleDescription(name)
        result.setWordWrap(True)
        result.setMinimumWidth(40)
        result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if bold:
        font = result.font()
        font.setBold(True)
        result.setFont(font)
    return result


def large_figure(name: str) -> QLabel:
    """A label for the one number that a page or a panel leads with."""
    result = _enlarged(label(bold=True), 2.1)
    result.setAccessibleDescription(name)
    return result


def heading(text: str = "", *, name: str = "") -> QLabel:
    """A section's title or, with a `name`, a leading sentence that wraps."""
    return _enlarged(label(text, name=name, bold=True), 1.2)


def _enlarged(widget: QLabel, factor: float) -> QLabel:
    font = widget.font()
    font.setPointSizeF(factor * font.pointSizeF())
    widget.setFont(font)
    return widget


def show_text(widget: QLabel, text: str) -> None:
    """Set the label's text, and hide the label if the text is empty."""
    widget.setText(text)
    widget.setVisible(bool(text))


def elided(
    text: str,
    metrics: QFontMetrics,
    width: int,
    where: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> str:
    """Shorten text, but never within a number, which would then read as another."""
    return mended(metrics.elidedText(text, where, width), text)


def escape_tool_tip(text: str) -> str:
    """Escape text for a tool tip, which Qt reads as HTML."""
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>'


def escape_mnemonics(text: str) -> str:
    """Escape “&” for a menu or a button, where it would mark a mnemonic."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], hint: str = "") -> QPushButton:
    result = FlatButton(text)
    result.setToolTip(hint)
    result.clicked.connect(lambda: clicked())
    return result


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    """A line edit with `name` as its accessible name."""
    result = QLineEdit(placeholderText=placeholder)
    result.setAccessibleName(name)
    result.setAcceptDrops(False)  # so that a file dropped on it reaches the window
    return result


def mark_entered(box: QLineEdit) -> None:
    """Forget the typing, so that Undo takes back the value that was entered."""
    cursor = box.cursorPosition()
    box.setText(box.text())  # this clears the box's own history and `isModified`
    box.setCursorPosition(cursor)


def combo_box(name: str, chosen: Callable[[int], object]) -> QComboBox:
    """A combo box that calls `chosen` with the index when the user, not the program, picks one."""
    result = FlatComboBox()
    result.setAccessibleName(name)
    result.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    result.setMinimumContentsLength(8)
    result.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    result.activated.connect(chosen)
    return result


def fill_layout(layout: QBoxLayout, *items: QWidget | QLayout | None) -> QBoxLayout:
    """Add the items to the layout and return it. None adds a stretch."""
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: QWidget | QLayout | None) -> QBoxLayout:
    return fill_layout(QHBoxLayout(), *items)


def scroll_area(content: QWidget) -> QScrollArea:
    """Wrap a widget in a frameless area that scrolls vertically."""
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def set_combo_items(combo: QComboBox, items: Sequence[tuple[str, object]], current: object) -> None:
    """Fill a combo box with (text, value) items, and select the one whose value is `current`."""
    combo.clear()
    for index, (text, value) in enumerate(items):
        combo.addItem(text, value)
        if value == current:
            combo.setCurrentIndex(index)
