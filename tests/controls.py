"""Finds a window's controls, and reads what it shows, without knowing any of its pages."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenuBar,
    QScrollBar,
    QTabBar,
    QWidget,
)

_WHOLE = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, QLabel


def visible_widgets(widget, path=""):
    """Yield each visible widget with a path that is the same in any window like it."""
    yield path, widget
    if isinstance(widget, (*_WHOLE, QMenuBar, QAbstractItemView)):
        return
    counts = {}
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            name = f"{type(child).__name__}:{child.objectName() or child.accessibleName()}"
            counts[name] = counts.get(name, 0) + 1
            yield from visible_widgets(child, f"{path}/{name}#{counts[name]}")


def is_a_control(widget):
    if isinstance(widget, QLabel):
        return "<a " in widget.text()
    is_part = isinstance(widget, QScrollBar | QHeaderView)
    return isinstance(widget, (*_WHOLE, QAbstractItemView)) and not is_part


def controls(window):
    return [widget for _, widget in visible_widgets(window) if is_a_control(widget)]


def visible_tabs(bar):
    return [index for index in range(bar.count()) if bar.isTabVisible(index)]
