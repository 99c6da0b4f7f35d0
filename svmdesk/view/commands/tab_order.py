"""Tab and Shift+Tab follow the layout, and a ring shows where they have led.

Qt's own order is that in which widgets were made, but pages and buttons are made on first use.
"""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QCheckBox,
    QLayout,
    QMainWindow,
    QToolButton,
    QWidget,
)

from svmdesk.view.widgets.flat import paint_focus_ring

BY_KEYBOARD = Qt.WidgetAttribute.WA_KeyboardFocusChange  # Qt sets it at a window's first Tab

_NEED_A_RING = QToolButton, QCheckBox, QAbstractScrollArea


def move_focus(window: QWidget, *, is_forward: bool) -> bool:
    """Give the focus to the next or the previous control. Returns whether there is one."""
    focused = window.focusWidget()
    order = list(_in_reading_order(window, focused))
    order = order if is_forward else order[::-1]
    start = order.index(focused) + 1 if focused in order else 0
    reason = Qt.FocusReason.TabFocusReason if is_forward else Qt.FocusReason.BacktabFocusReason
    for widget in order[start:] + order[:start]:
        if widget.isVisible() and _is_a_stop(widget):
            widget.setFocus(reason)
            if isinstance(widget, _NEED_A_RING) and window.testAttribute(BY_KEYBOARD):
                _FocusRing(widget)
            return True
    return False


def _is_a_stop(widget: QWidget) -> bool:
    if isinstance(widget, QAbstractButton) and (group := widget.group()) and group.checkedButton():
        return widget.isChecked() and widget.isEnabled()  # the arrow keys lead to the others
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(takes_tab) and widget.isEnabled() and widget.focusProxy() is None


def _in_reading_order(widget: QWidget, focused: QWidget | None) -> Iterator[QWidget]:
    """A control that has just been hidden keeps its place, so that the focus goes on from there."""
    yield widget
    children = [
        child
        for child in widget.children()
        if isinstance(child, QWidget)
        and not child.isWindow()
        and (child.isVisible() or (focused is not None and child.isAncestorOf(focused)))
    ]
    children.sort(key=lambda child: (child.y(), child.x()))
    if (layout := widget.layout()) is not None and not isinstance(widget, QMainWindow):
        children.sort(key=lambda child: _place_in(layout, child) or (layout.count(),))
    for child in children:
        yield from _in_reading_order(child, focused)


def _place_in(layout: QLayout, widget: QWidget) -> tuple[int, ...]:
    """The widget's index in each of the nested layouts, or nothing if they do not hold it.

    `itemAt` is avoided: PySide keeps its items after Qt has deleted them, which can crash.
    """
    if (index := layout.indexOf(widget)) >= 0:
        return (index,)
    for inner in layout.children():
        if isinstance(inner, QLayout) and (place := _place_in(inner, widget)):
            return layout.indexOf(inner), *place
    return ()


class _FocusRing(QWidget):
    """Covers a widget whose own sign of the focus is faint or absent, until it loses the focus."""

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self._target = target
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(target.size())
        target.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._target.size())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_focus_ring(painter, self._target)
