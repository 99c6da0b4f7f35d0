"""The scenes of a project: states of the work to step through, each with its words."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from svmdesk.model.settings import Settings

if TYPE_CHECKING:
    from svmdesk.data.document import Document, ViewState

MOST_SCENES = 200
LONGEST_TITLE = 60
LONGEST_CAPTION = 400
MOST_CONTROLS = 3  # more would not fit a projector

# The names are stored in projects.
CONTROLS = ("kernel", "margin", "C", "gamma", "degree", "held_out")
COMPANIONS = ("dual", "loss", "lift")


@dataclass(frozen=True)
class Script:
    """What a scene says, and the controls that it offers in full screen."""

    title: str
    caption: str = ""
    controls: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class LessonScene:
    script: Script
    document: "Document"  # it has no lesson of its own
    view: "ViewState"


@dataclass(frozen=True)
class Lesson:
    scenes: tuple[LessonScene, ...] = ()
    place: int | None = None  # of the scene that the work on show began as

    @property
    def current(self) -> LessonScene | None:
        return None if self.place is None else self.scenes[self.place]

    def with_added(self, scene: LessonScene) -> "Lesson":
        """After the current scene, or at the end."""
        place = len(self.scenes) if self.place is None else self.place + 1
        return Lesson((*self.scenes[:place], scene, *self.scenes[place:]), place)

    def with_current(self, scene: LessonScene) -> "Lesson":
        scenes = tuple(scene if each is self.current else each for each in self.scenes)
        return replace(self, scenes=scenes)

    def with_moved(self, start: int, end: int) -> "Lesson":
        scenes = list(self.scenes)
        scenes.insert(end, scenes.pop(start))
        return Lesson(tuple(scenes), None if self.current is None else scenes.index(self.current))

    def without_current(self) -> "Lesson":
        return Lesson(tuple(each for each in self.scenes if each is not self.current))


def usual_controls(settings: Settings) -> frozenset[str]:
    """The one or two that matter most under these settings."""
    own = {"linear": "margin", "poly": "degree", "rbf": "gamma"}[settings.kernel]
    return frozenset({own, "margin" if settings.hard else "C"})
