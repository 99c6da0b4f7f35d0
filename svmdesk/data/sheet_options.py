"""What an exercise asks about its points, and how it is headed."""

from dataclasses import dataclass
from enum import Enum
from string import ascii_lowercase

from svmdesk.model.settings import Settings


class SheetTask(Enum):
    PROBLEM = "problem"
    ALPHA = "alpha"
    BOUNDARY = "boundary"
    SLACK = "slack"
    DUALITY = "duality"
    CLASSIFY = "classify"

    def topic(self, *, hard: bool) -> str:
        return {
            SheetTask.PROBLEM: "The problem",
            SheetTask.ALPHA: "Support vectors and multipliers",
            SheetTask.BOUNDARY: "The boundary and the margin",
            SheetTask.SLACK: "Constraints" if hard else "Slacks",
            SheetTask.DUALITY: "Primal equals dual",
            SheetTask.CLASSIFY: "A new point",
        }[self]


@dataclass(frozen=True)
class SheetOptions:
    """The teacher's options for a question and its solution, on a sheet or in practice."""

    title: str = ""  # if empty, the title names the kind of SVM
    tasks: frozenset[SheetTask] = frozenset(SheetTask)
    hint: bool = False  # whether the question says which points are on the margin
    number: str = ""  # the exercise's number, if it is one of a set
    student: str = ""  # whose exercise it is, if the set has a roster

    @property
    def letters(self) -> dict[SheetTask, str]:
        """The tasks that are set, in order, each with its label, such as “(a)”."""
        chosen = [task for task in SheetTask if task in self.tasks]
        return {task: f"({ascii_lowercase[index]})" for index, task in enumerate(chosen)}

    def heading(self, settings: Settings, sheet: str) -> str:
        usual = f"{'Hard' if settings.hard else 'Soft'}-margin support vector machine"
        return f"{' '.join(self.title.split()) or usual}: {sheet} {self.number}".rstrip()


DEFAULT_OPTIONS = SheetOptions()
