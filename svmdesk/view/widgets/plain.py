"""Small widgets that keep a user's text plain: Qt would read `height <cm>` as markup."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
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

FAINT = QPalette.ColorRole.PlaceholderText
ALARM = QPalette.ColorRole.BrightText
GOOD = QPalette.ColorRole.LinkVisited


def label(
    text: str = "",
    role: QPalette.ColorRole = QPalette.ColorRole.WindowText,
    *,
    name: str = "",
    bold: bool = False,
) -> QLabel:
    """A label with a `name` holds a result: it wraps, and can be selected."""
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


def show_text(widget: QLabel, text: str) -> None:
    """Set the text, and take no room if there is none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def tip(text: str) -> str:
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>'


def literal(text: str) -> str:
    """Text for a menu or a button in which “&” is only itself."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], hint: str = "") -> QPushButton:
    result = QPushButton(text)
    result.setToolTip(hint)
    result.clicked.connect(lambda: clicked())
    return result


def entry(name: str, placeholder: str = "") -> QLineEdit:
    result = QLineEdit(placeholderText=placeholder)
    result.setAccessibleName(name)
    result.setAcceptDrops(False)  # so that a file dropped on it reaches the window
    return result


def chooser(name: str, chosen: Callable[[int], object]) -> QComboBox:
    """`chosen` hears only of the user's own choices."""
    result = QComboBox()
    result.setAccessibleName(name)
    result.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    result.setMinimumContentsLength(8)
    result.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    result.activated.connect(chosen)
    return result


def fill(layout: QBoxLayout, *items: QWidget | QLayout | None) -> QBoxLayout:
    """None is stretchable space."""
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: QWidget | QLayout | None) -> QBoxLayout:
    return fill(QHBoxLayout(), *items)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def offer(combo: QComboBox, items: Sequence[tuple[str, object]], current: object) -> None:
    """List texts with their values, and choose the one whose value is `current`."""
    combo.clear()
    for place, (text, value) in enumerate(items):
        combo.addItem(text, value)
        if value == current:
            combo.setCurrentIndex(place)
