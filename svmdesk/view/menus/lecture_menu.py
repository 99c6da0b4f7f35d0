"""The commands for presenting and for editing scenes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmdesk.data.document import Document
from svmdesk.data.lesson import MAX_SCENES, Script, default_controls
from svmdesk.data.view_state import CHART_COMPANIONS
from svmdesk.view.commands.registry import Command
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.view.picture.page import PicturePage
from svmdesk.view.presenting.presenter import Presenter
from svmdesk.view.shell.chooser import Choice, choose_from
from svmdesk.view.shell.project_files import ProjectFiles
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace import scenes
from svmdesk.workspace.unit import UNIT_NAME, open_unit
from svmdesk.workspace.workspace import Workspace

AskForScene = Callable[[str, Script, bool, Document], tuple[Script, bool] | None]


def lecture_commands(
    window: QWidget,
    workspace: Workspace,
    theme: Theme,
    presenter: Presenter,
    ask: AskForScene,
) -> list[Command]:
    def has_scenes() -> bool:
        return bool(workspace.lesson.scenes)

    def is_in_scene() -> bool:
        return workspace.lesson.position is not None

    def move_command(step: int, title: str, keys: str, icon: str) -> Command:
        def target() -> int | None:
            lesson = workspace.lesson
            if lesson.position is None or not 0 <= lesson.position + step < len(lesson.scenes):
                return None
            return lesson.position + step

        def run() -> None:
            if (end := target()) is not None:
                scenes.move_scene(workspace, end - step, end)

        return Command(
            f"scene.move{step:+}", title, run, keys, icon, enabled=lambda: target() is not None
        )

    return [
        Command(
            "present",
            "&Present",
            presenter.toggle,
            "F5 Shift+F5",  # a presentation remote sends either
            "present",
            checked=lambda: theme.presenting,
        ),
        Command(
            "hide_answer",
            "&Hide the answer",
            lambda: workspace.hide_answer(not workspace.view.answer_hidden),
            "R",
            "hidden",
            checked=lambda: workspace.view.answer_hidden,
        ),
        # These stay enabled at the first and last scene. Otherwise Page Up and Page Down would
        # reach the focused slider and move it.
        Command(
            "scene.next",
            "&Next scene",
            partial(scenes.step_forward, workspace),
            "PgDown",
            "next",
            enabled=has_scenes,
        ),
        Command(
            "scene.previous",
            "Pre&vious scene",
            partial(scenes.step_back, workspace),
            "PgUp",
            "previous",
            enabled=has_scenes,
        ),
        Command(
            "scene.go_to",
            "Go to scene…",
            partial(_choose_scene, window, workspace),
            "Ctrl+J",
            "list",
            enabled=has_scenes,
        ),
        Command(
            "scene.add",
            "&Add a scene…",
            partial(_add_scene, workspace, ask),
            "Ctrl+Shift+N",
            short_title="Add…",
            enabled=lambda: len(workspace.lesson.scenes) < MAX_SCENES,
        ),
        Command(
            "scene.update",
            "&Update the scene",
            partial(scenes.update_scene, workspace),
            "Ctrl+U",
            short_title="Update",
            enabled=is_in_scene,
        ),
        Command(
            "scene.edit",
            "&Edit the scene…",
            partial(_edit_scene, workspace, ask),
            short_title="Edit…",
            enabled=is_in_scene,
        ),
        move_command(-1, "Move the scene ea&rlier", "Ctrl+Shift+PgUp", "earlier"),
        move_command(1, "Move the scene &later", "Ctrl+Shift+PgDown", "later"),
        Command(
            "scene.delete",
            "&Delete the scene",
            partial(scenes.delete_scene, workspace),
            icon="delete",
            enabled=is_in_scene,
        ),
    ]


def unit_command(files: ProjectFiles) -> Command:
    """The command that opens the ready-made teaching unit."""
    return Command(
        "unit", UNIT_NAME.replace("unit", "&unit"), lambda: files.replace_with(open_unit())
    )


def teaching_exports(
    window: QWidget, workspace: Workspace, picture: PicturePage
) -> tuple[Command, ...]:
    """The commands that export the view beside the picture, the scenes and the exercises.

    Each imports its writer on first use, so that the window opens sooner.
    """

    def companion() -> None:
        from svmdesk.view.presenting.exports import export_companion

        is_chart = workspace.view.beside in CHART_COMPANIONS
        export_companion(window, workspace, picture.chart.source.results if is_chart else None)

    def slides() -> None:
        from svmdesk.view.presenting.exports import export_slides

        export_slides(window, workspace)

    def web_page() -> None:
        from svmdesk.view.presenting.exports import export_web_page

        export_web_page(window, workspace)

    def exercises() -> None:
        from svmdesk.view.shell.exercise_dialog import ask_for_exercises

        ask_for_exercises(window, workspace)

    return (
        Command(
            "export.beside",
            "&View beside the picture…",
            companion,
            visible=lambda: workspace.view.beside is not None,
        ),
        Command(
            "export.slides",
            "Scenes as sl&ides…",
            slides,
            enabled=lambda: bool(workspace.lesson.scenes),
        ),
        Command(
            "export.lesson",
            "Scenes as a &web page…",
            web_page,
            enabled=lambda: bool(workspace.lesson.scenes),
        ),
        Command("export.exercises", "E&xercises…", exercises),
    )


def full_screen_commands(
    workspace: Workspace, theme: Theme, presenter: Presenter, canvas: Canvas
) -> list[Command]:
    """The commands that leave full screen and reveal the answer."""

    def escape() -> None:
        """Leave full screen, unless there is a selection, probe, tool or pair to reset first."""
        scene = workspace.lesson.current
        can_leave_pair = workspace.view.pair is not None and (
            scene is None or scene.view.pair is None
        )
        if (
            len(workspace.selected_rows)
            or workspace.probe is not None
            or canvas.tool is not Tool.SELECT
        ):
            workspace.select_rows(workspace.selected_rows[:0])
            workspace.set_probe(None)
            canvas.set_tool(Tool.SELECT)
        elif can_leave_pair:
            workspace.look_at(None)
        else:
            presenter.leave()

    return [
        Command("escape", "Leave full screen", escape, "Esc", enabled=lambda: theme.presenting),
        Command("leave_presenting", "Leave full screen", presenter.leave, icon="leave"),
        Command(
            "reveal",
            "Reveal the answer",
            partial(workspace.hide_answer, False),
            icon="hidden",
            short_title="Reveal",
            hint="The answer is hidden. R reveals it.",
            visible=lambda: workspace.view.answer_hidden and not workspace.is_practising,
        ),
    ]


def _choose_scene(window: QWidget, workspace: Workspace) -> None:
    choices = [
        Choice(f"{index + 1}  {scene.script.title}", partial(scenes.go_to, workspace, index))
        for index, scene in enumerate(workspace.lesson.scenes)
    ]
    choose_from(window, "Go to scene", "Go", choices, workspace.lesson.position)


def _add_scene(workspace: Workspace, ask: AskForScene) -> None:
    document = workspace.document
    script = Script(f"Scene {len(workspace.lesson.scenes) + 1}", "", default_controls(document))
    if answer := ask("Add a scene", script, workspace.view.answer_hidden, document):
        workspace.hide_answer(answer[1])
        scenes.add_scene(workspace, answer[0])


def _edit_scene(workspace: Workspace, ask: AskForScene) -> None:
    if (scene := workspace.lesson.current) is None:
        return
    if answer := ask("Edit the scene", scene.script, scene.view.answer_hidden, scene.document):
        script, is_hidden = answer
        if scene.is_practice and not is_hidden:
            workspace.hide_answer(False)  # this asks first, and may be declined
            is_hidden = workspace.view.answer_hidden
        scenes.reword_scene(workspace, script, is_hidden)
