"""Keeps exceptions out of Qt's own code, where they end the process with a segmentation fault.

Qt calls back into Python to paint, to handle an event and to ask a model. Every such method of
every class, ours or pyqtgraph's, is wrapped here, so that no new widget has to remember to.
"""

import sys
import traceback
from collections.abc import Callable
from functools import cache, partial, wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QModelIndex, QObject, QRectF, QSize, Qt, QTimer
from PySide6.QtWidgets import QGraphicsItem

# What a method that failed gives Qt instead. Those named “…Event” give nothing.
_HARMLESS_ANSWERS: dict[str, object] = {
    "paint": None,
    "drawBackground": None,
    "drawForeground": None,
    "boundingRect": QRectF(),
    "sizeHint": QSize(),
    "minimumSizeHint": QSize(),
    "event": False,
    "eventFilter": False,
    "viewportEvent": False,
    "rowCount": 0,
    "columnCount": 0,
    "headerData": None,
    "data": None,
    "setData": False,
    "flags": Qt.ItemFlag.NoItemFlags,
    "sort": None,
    "setEditorData": None,
    "selectAll": None,
    "moveCursor": QModelIndex(),
}


@cache  # once is enough
def guard_handlers() -> None:
    """Guard the classes that exist, and those of modules that are imported later."""
    for root in (QObject, QGraphicsItem):
        _guard_family(root)
        root.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment,method-assign]


def _guard_family(kind: type) -> None:
    _guard_class(kind)
    children: list[type] = kind.__subclasses__()
    for child in children:
        _guard_family(child)


def _guard_class(kind: type) -> None:
    for name, method in list(vars(kind).items()):
        if not isinstance(method, FunctionType) or hasattr(method, "is_guarded"):
            continue
        if name.endswith("Event") or name in _HARMLESS_ANSWERS:
            setattr(kind, name, _guarded(method, _HARMLESS_ANSWERS.get(name)))


def _guarded(method: Callable[..., Any], harmless: object) -> Callable[..., Any]:
    @wraps(method)
    def guarded(self: object, *arguments: Any, **named: Any) -> Any:
        try:
            return method(self, *arguments, **named)
        except BaseException as error:
            _report_once(self, method.__name__, error)
            return harmless

    guarded.is_guarded = True  # type: ignore[attr-defined]
    return guarded


def _report_once(owner: object, handler: str, error: BaseException) -> None:
    """Closing the report repaints the window, which must not bring the same report back."""
    traceback.clear_frames(error.__traceback__)  # they may hold a QPainter that has to end now
    reported = vars(owner).setdefault("_reported_failures", set())
    if (handler, type(error)) not in reported:
        reported.add((handler, type(error)))
        # No dialog may open in the middle of painting.
        QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))
