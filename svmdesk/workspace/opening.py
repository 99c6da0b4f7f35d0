"""Opens a document from a file, pasted text or a built-in example."""

from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from pathlib import Path

from svmdesk.data.document import Document
from svmdesk.data.lesson import Lesson
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.project import Project
from svmdesk.data.samples import Sample
from svmdesk.data.table import ReadOptions, Table
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.shapes.style import Layer
from svmdesk.formats.saved.model_file import refuse_model_file
from svmdesk.formats.saved.project import is_project, load_project
from svmdesk.formats.tables.registry import read_table, read_text
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import Progress, no_progress
from svmdesk.workspace.project_file import ProjectFile


@dataclass(frozen=True)
class Source:
    """A file or pasted text, kept so that it can be read again with other options."""

    content: Path | str
    options: ReadOptions = field(default_factory=ReadOptions)
    request: Request = field(default_factory=Request)  # columns that the user had to choose

    def read(
        self, progress: Progress, *, verbatim: bool = False, lone_text: str | None = None
    ) -> Table:
        read = (
            partial(read_table, self.content)
            if isinstance(self.content, Path)
            else partial(read_text, self.content, "Pasted cells")
        )
        return read(self.options, progress, verbatim=verbatim, lone_text=lone_text)


@dataclass(frozen=True, eq=False)
class Opened:
    """A document, with its view settings and its origin."""

    document: Document
    view: ViewState = field(default_factory=ViewState)
    lesson: Lesson = field(default_factory=Lesson)
    source: Source | None = None
    project_file: ProjectFile | None = None
    is_example: bool = False

    @staticmethod
    def of(project: Project, file: ProjectFile | None = None) -> "Opened":
        return Opened(project.document, project.view, project.lesson, project_file=file)


@dataclass(frozen=True)
class Example:
    title: str
    file: str
    settings: Settings
    task: str | None = None  # None leaves it to be guessed
    view: ViewState = field(default_factory=ViewState)


EXAMPLES = (
    Example("Two classes", "two_classes.csv", Settings()),
    Example("Separable", "separable.csv", Settings(hard=True)),
    Example("Overlapping", "overlapping.csv", Settings()),
    Example("One outlier", "outlier.csv", Settings()),
    Example("XOR", "xor.csv", Settings()),
    Example("A rare class", "rare.csv", Settings()),
    Example("Iris", "iris.csv", Settings()),
    Example("Three species of iris", "iris_species.csv", Settings()),
    Example("Rings", "rings.csv", Settings(kernel="poly")),
    Example("Moons", "moons.csv", Settings(C=10.0, kernel="rbf", gamma=2.0)),
    Example("A spiral", "spiral.csv", Settings(C=10.0, kernel="rbf", gamma=0.6)),
    Example("A noisy sine", "sine.csv", Settings(C=2.0, epsilon=0.2, kernel="rbf", gamma=0.5)),
    Example(
        "A line with an outlier",
        "line.csv",
        Settings(C=1.0, epsilon=0.5),
        view=ViewState(extra_layers=frozenset({Layer.LEAST_SQUARES.name})),
    ),
    Example(
        "A cloud with strays",
        "strays.csv",
        Settings(kernel="rbf", gamma=0.1, standardize=True),
        "outliers",
    ),
)
FIRST_EXAMPLE = EXAMPLES[0]


def open_source(source: Source, progress: Progress) -> Opened:
    """Read a table or a project. Raises InputError. Any thread may call this."""
    if isinstance(source.content, Path) and is_project(source.content):
        # Note the file's version before reading it, so that a change meanwhile is detected later.
        project = ProjectFile.snapshot(source.content)
        return Opened.of(load_project(source.content, progress), project)
    if isinstance(source.content, Path):
        refuse_model_file(source.content)
    table = source.read(progress)
    guess = guess_plan(table, source.request)
    return Opened(Document.of(table, guess.plan, guess.doubts), source=source)


def open_example(example: Example) -> Opened:
    text = files("svmdesk.resources").joinpath("examples", example.file).read_text("utf-8")
    table = read_text(text, f"Example: {example.title}", ReadOptions(), no_progress)
    plan = guess_plan(table, Request(task=example.task)).plan
    sample = Sample.usual(example.file.removesuffix(".csv"))
    return Opened(
        Document(table, plan, example.settings, sample=sample), example.view, is_example=True
    )


def empty_plane() -> Opened:
    return Opened(Document.empty(), ViewState(snap=True))
