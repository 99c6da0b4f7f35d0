"""Stacks widgets vertically without gaps."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.view.widgets.plain import fill_layout


def column(*parts: QWidget, stretching: QWidget | None = None) -> QWidget:
    """A new widget that holds the parts. `stretching` takes the spare height."""
    widget = QWidget()
    stack(widget, *parts, stretching=stretching)
    return widget


def stack(widget: QWidget, *parts: QWidget, stretching: QWidget | None = None) -> None:
    layout = fill_layout(QVBoxLayout(widget), *parts)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    if stretching is not None:
        layout.setStretchFactor(stretching, 1)
