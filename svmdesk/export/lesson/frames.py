"""What the page holds of a scene: its controls, and a solved frame for each way to set them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from svmdesk.drawing.slide import Slide

Readings = tuple[str | None, ...]  # each control's value, or None where it has no effect


class Control(NamedTuple):
    title: str
    positions: int
    start: int  # the position at which the scene is as it was stored
    choices: tuple[str, ...] = ()  # a name for each position; a slider has none


class Frame(NamedTuple):
    slide: Slide
    readings: Readings = ()


@dataclass(frozen=True, eq=False)
class SceneFrames:
    """`places` has an index of `frames` for each combination of positions, in row-major order."""

    stored: Frame
    question: Slide | None = None  # shown before `stored`, if the scene hides its answer at first
    controls: tuple[Control, ...] = ()
    places: tuple[int, ...] = ()
    frames: Iterable[Frame] = ()  # solved as they are asked for, so that few are in memory
