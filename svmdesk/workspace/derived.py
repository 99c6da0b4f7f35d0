"""A value that is worked out in the background, and knows whether it is still current."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from svmdesk.runtime.progress import Progress
from svmdesk.workspace.jobs import Runner

_T = TypeVar("_T")


class Derived(Generic[_T]):
    """`changed` is called whenever its work ends, is refused or is cancelled by the user."""

    def __init__(self, title: str, parent: QObject, changed: Callable[[], None]) -> None:
        self.runner = Runner(title, parent)
        self.latest: _T | None = None  # it may be out of date
        self.problem = ""  # why there is no value for the wanted inputs
        self.inputs: object = None
        self._is_done = self._is_switching = False
        self.runner.failed.connect(self._refuse)
        self.runner.busy_changed.connect(lambda: None if self._is_switching else changed())

    @property
    def value(self) -> _T | None:
        """The value for the inputs that were last wanted, if it is there yet."""
        return self.latest if self._is_done else None

    @property
    def is_stopped(self) -> bool:
        return self.inputs is not None and not (self._is_done or self.runner.busy)

    def want(self, inputs: object, work: Callable[[Progress], _T]) -> None:
        """Start the work, unless it has been started for equal inputs."""
        if inputs != self.inputs:
            self._switch(inputs, lambda: self.runner.start(work, self._adopt))

    def withdraw(self) -> None:
        """Its inputs are not known at present, so no value is current."""
        self._switch(None, self.runner.cancel)

    def pause(self) -> None:
        """Drop unfinished work, which the next `want` then starts afresh."""
        if not self._is_done:
            self.withdraw()

    def _switch(self, inputs: object, act: Callable[[], None]) -> None:
        self.inputs, self._is_done, self.problem = inputs, False, ""
        self._is_switching = True
        act()
        self._is_switching = False

    def _adopt(self, value: _T) -> None:
        self.latest, self._is_done = value, True

    def _refuse(self, problem: str) -> None:
        self.latest, self.problem, self._is_done = None, problem, True
