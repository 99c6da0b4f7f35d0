"""Everything that a project file holds."""

from dataclasses import dataclass, field, replace

from svmdesk.data.document import Document
from svmdesk.data.lesson import Lesson
from svmdesk.data.view_state import ViewState


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    view: ViewState = field(default_factory=ViewState)
    lesson: Lesson = field(default_factory=Lesson)

    @property
    def is_practice(self) -> bool:
        return self.document.is_practice_in(self.view)

    def at_scene(self, index: int) -> "Project":
        """The project with the stored document and view of one of its scenes open."""
        scene = self.lesson.scenes[index]
        return Project(scene.document, scene.view, replace(self.lesson, position=index))
