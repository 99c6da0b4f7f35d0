"""A lesson: a sequence of scenes, each a stored document and view with a caption."""

import re
from dataclasses import dataclass, field, replace

from svmdesk.data.document import Document
from svmdesk.data.stage import Stage
from svmdesk.data.view_state import ViewState

MAX_SCENES = 200
MAX_TITLE_LENGTH = 60
MAX_CAPTION_LENGTH = 1500
MAX_CAPTION_LINES = 14
MAX_CONTROLS = 3  # more would not fit on a projector
DIRECTION = "> "  # begins a line of a caption that only someone with the app can follow

# These names are stored in projects.
SAMPLE_CONTROLS = ("noise", "size", "sample")  # those of a generated example
CONTROLS = (
    *("kernel", "margin", "C", "epsilon", "nu", "gamma", "degree", "held_out"),
    *("trial", *SAMPLE_CONTROLS),
)


@dataclass(frozen=True)
class Script:
    """A scene's title and caption, and the controls that it offers in full screen."""

    title: str
    caption: str = ""
    controls: frozenset[str] = frozenset()
    reveals_lines: bool = False  # whether the caption's lines appear one at a time
    is_text_only: bool = False

    @property
    def steps(self) -> int:
        """How many lines wait to be revealed when the scene begins. The first one never does."""
        lines = sum(map(bool, self.caption.split("\n")))
        return max(0, lines - 1) if self.reveals_lines else 0

    @property
    def without_directions(self) -> "Script":
        """The script for slides and web pages, whose readers cannot drag or press a key."""
        kept = (line for line in self.caption.split("\n") if not line.startswith(DIRECTION))
        return replace(self, caption=tidy_caption("\n".join(kept)))

    def line_count(self, revealed_lines: int) -> int | None:
        """How many lines that are not empty are on show. None stands for all."""
        return 1 + revealed_lines if self.reveals_lines else None


@dataclass(frozen=True, eq=False)
class LessonScene:
    script: Script
    document: Document
    view: ViewState
    stage: Stage = field(default_factory=Stage)

    @property
    def is_practice(self) -> bool:
        return self.document.is_practice_in(self.view)


@dataclass(frozen=True)
class Lesson:
    scenes: tuple[LessonScene, ...] = ()
    position: int | None = None  # index of the scene that the open document was taken from

    @property
    def current(self) -> LessonScene | None:
        return None if self.position is None else self.scenes[self.position]

    def with_added(self, scene: LessonScene) -> "Lesson":
        """Insert a scene after the current one, or at the end if none is current."""
        position = len(self.scenes) if self.position is None else self.position + 1
        return Lesson((*self.scenes[:position], scene, *self.scenes[position:]), position)

    def with_current(self, scene: LessonScene) -> "Lesson":
        scenes = tuple(scene if each is self.current else each for each in self.scenes)
        return replace(self, scenes=scenes)

    def with_moved(self, start: int, end: int) -> "Lesson":
        scenes = list(self.scenes)
        scenes.insert(end, scenes.pop(start))
        return Lesson(tuple(scenes), None if self.current is None else scenes.index(self.current))

    def without_current(self) -> "Lesson":
        return Lesson(tuple(each for each in self.scenes if each is not self.current))


def tidy_caption(caption: str) -> str:
    """The caption with single spaces, and with no more than one empty line in a row."""
    lines = "\n".join(" ".join(line.split()) for line in caption.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines.strip())


def control_applies(control: str, document: Document) -> bool:
    if control in SAMPLE_CONTROLS:
        return document.sample is not None
    return document.plan.task_type.uses("hard" if control == "margin" else control)


def default_controls(document: Document) -> frozenset[str]:
    """The few full-screen controls that matter most for the document's task and settings."""
    settings = document.settings
    own = next(filter(settings.uses, ("degree", "gamma")), "margin")
    wanted = own, "margin" if settings.hard else "C", "epsilon", "nu"
    return frozenset(control for control in wanted if control_applies(control, document))
