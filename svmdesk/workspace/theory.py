"""The sections of Help's theory, which resources/theory.toml holds, and their pictures."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from svmdesk.data.lesson import tidy_caption
from svmdesk.drawing.slide import Slide
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.slides import scene_slides
from svmdesk.workspace.unit import unit_scene


@dataclass(frozen=True)
class Section:
    title: str
    text: str  # written like a caption
    scene: str  # the title of the unit's scene that illustrates it

    def picture(self, progress: Progress) -> Slide:
        """The scene with its answer revealed. Any thread may call this."""
        return scene_slides(unit_scene(self.scene), 1, progress)[-1]


def theory_sections() -> list[Section]:
    described = tomllib.loads(files("svmdesk.resources").joinpath("theory.toml").read_text("utf-8"))
    return [
        Section(each["title"], tidy_caption(each["text"]), each["scene"])
        for each in described["sections"]
    ]
