"""Keeps exceptions out of Qt's own code, where they end the process with a segmentation fault.

Qt calls back into Python to paint, to handle events and to query models. This module wraps each
such method of every class, ours or pyqtgraph's, so that a new widget needs no guard of its own.
"""

import sys
import traceback
from collections.abc import Callable
from functools import cache, partial, wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QModelIndex, QObject, QRectF, QSize, Qt, QTimer
from PySide6.QtWidgets import QGraphicsItem

# What each method returns to Qt after an exception. Methods named “…Event” return None.
_FALLBACK_RESULTS: dict[str, object] = {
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


@cache  # so that it runs only once
def guard_handlers() -> None:
    """Guard the classes that exist, and those of modules that are imported later."""
    for root in (QObject, QGraphicsItem):
        _guard_with_subclasses(root)
        root.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment,method-assign]


def _guard_with_subclasses(cls: type) -> None:
    _guard_class(cls)
    subclasses: list[type] = cls.__subclasses__()
    for subclass in subclasses:
        _guard_with_subclasses(subclass)


def _guard_class(cls: type) -> None:
    for name, method in list(vars(cls).items()):
        if not isinstance(method, FunctionType) or hasattr(method, "is_guarded"):
            continue
        if name.endswith("Event") or name in _FALLBACK_RESULTS:
            setattr(cls, name, _guarded(method, _FALLBACK_RESULTS.get(name)))


def _guarded(method: Callable[..., Any], fallback: object) -> Callable[..., Any]:
    @wraps(method)
    def guarded(self: object, *arguments: Any, **keywords: Any) -> Any:
        try:
            return method(self, *arguments, **keywords)
        except BaseException as error:
            _report_once(self, method.__name__, error)
            return fallback

    guarded.is_guarded = True  # type: ignore[attr-defined]
    return guarded


def _report_once(owner: object, handler: str, error: BaseException) -> None:
    """Report each type of error only once for each object and handler.

    Closing the report repaints the window, which could raise the same error again.
    """
    traceback.clear_frames(error.__traceback__)  # they may hold a QPainter that must end now
    reported = vars(owner).setdefault("_reported_failures", set())
    if (handler, type(error)) not in reported:
        reported.add((handler, type(error)))
        # No dialog may open in the middle of painting.
        QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))
