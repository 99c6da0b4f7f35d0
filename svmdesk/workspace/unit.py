"""The ready-made unit: the scenes that resources/unit.toml describes."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.document import Document, UserLine
from svmdesk.data.lesson import Lesson, LessonScene, Script, tidy_caption
from svmdesk.data.pin import Pin
from svmdesk.data.stage import Stage
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.layers.pinned import pin_of
from svmdesk.model.settings import Settings
from svmdesk.workspace.opening import Example, Opened, open_example
from svmdesk.workspace.sampling import resampled

UNIT_NAME = "A unit on the SVM"


def open_unit() -> Opened:
    scenes = tuple(map(_scene, _described_scenes()))
    first = scenes[0]
    return Opened(first.document, first.view, Lesson(scenes, 0), is_example=True)


def unit_scene(title: str) -> LessonScene:
    """One scene, without the time that it takes to prepare the others."""
    return _scene(next(each for each in _described_scenes() if each["title"] == title))


@cache
def _described_scenes() -> tuple[dict[str, Any], ...]:
    text = files("svmdesk.resources").joinpath("unit.toml").read_text("utf-8")
    return tuple(tomllib.loads(text)["scenes"])


def _scene(described: dict[str, Any]) -> LessonScene:
    document = _document(described)
    for first, second in described.get("lines", ()):
        ends = ((float(x), float(y)) for x, y in (first, second))
        line = UserLine.through(document.next_line_name(), document.plan.features, *ends)
        document = document.with_line(line)
    view = ViewState(
        ranges=tuple(described["ranges"]) if "ranges" in described else None,
        equal_axes=described.get("equal_axes", True),
        pair=tuple(described["pair"]) if "pair" in described else None,
        hidden_layers=frozenset(described.get("hidden", ())),
        extra_layers=frozenset(described.get("extra", ())),
        answer_hidden=described.get("answer_hidden", False),
        pin=_pin(described["pin"]) if "pin" in described else None,
        beside=described.get("beside"),
        turn=tuple(described.get("turn", ViewState().turn)),
        trial=described.get("trial"),
        fold=described.get("fold", 1) - 1,
    )
    script = Script(
        described["title"],
        tidy_caption(described["caption"]),
        frozenset(described.get("controls", ())),
        described.get("reveals_lines", False),
        described.get("is_text_only", False),
    )
    stage = Stage(
        described.get("page", "picture"),
        described.get("tab", ""),
        described.get("panel", 0),
        selected=tuple(sorted(described.get("selected", ()))),
        probe=tuple(map(float, described["probe"])) if "probe" in described else None,
    )
    return LessonScene(script, document, view, stage)


def _pin(described: dict[str, Any]) -> Pin | None:
    pin = pin_of(figure_of(solved(unsolved(_document(described)))))
    return pin and replace(pin, title=described.get("title", pin.title))


def _document(described: dict[str, Any]) -> Document:
    document = _data(described["data"], described.get("task"))
    if "sample" in described:
        document = resampled(document, **described["sample"])
    defaults = document.plan.task_type.DEFAULTS
    return replace(document, settings=replace(defaults, **described.get("settings", {})))


@cache  # so that scenes on the same data share their table
def _data(name: str, task: str | None) -> Document:
    document = open_example(Example(name, f"{name}.csv", Settings(), task)).document
    return replace(document, table=replace(document.table, name=UNIT_NAME))
