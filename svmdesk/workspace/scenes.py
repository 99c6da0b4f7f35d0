"""Steps through a lesson's scenes and edits them. Each action can be undone."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtGui import QUndoCommand

from svmdesk.data.edits import Edits
from svmdesk.data.lesson import LessonScene, Script
from svmdesk.data.stage import Stage
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure
from svmdesk.workspace.opening import Opened
from svmdesk.workspace.workspace import Work, Workspace


def open_at_first_scene(workspace: Workspace, opened: Opened) -> None:
    """Open a document. Work that no scene holds stays on show, or the next Save would drop it."""
    workspace.open(opened)
    if not opened.lesson.scenes:
        return
    scene = opened.lesson.current
    if scene and unchanged_scene_number(workspace) and opened.view.pin in (None, scene.view.pin):
        go_to(workspace, 0)
        workspace.history.clear()
    else:
        workspace.said.emit("This is the work as it was saved, which no scene holds.")


def go_to(workspace: Workspace, index: int, revealed_lines: int = 0) -> None:
    """Show a scene as it was stored."""
    lesson, history = workspace.lesson, workspace.history
    scene, was_clean, was_changed = lesson.scenes[index], history.isClean(), is_changed(workspace)
    source = workspace.source if scene.document.table is workspace.document.table else None
    work = Work(scene.document, source, replace(lesson, position=index))
    shown = _Shown(work, scene.view, scene.stage, revealed_lines)
    history.push(_SwitchScene(workspace, f"Go to scene {index + 1}", shown))
    if was_clean:  # stepping through a lesson leaves nothing to save
        history.setClean()
    is_only_played_with = workspace.is_example and not workspace.has_unsaved_work
    if was_changed and not is_only_played_with:
        workspace.said.emit("Your changes were not stored in a scene. Undo brings them back.")


def step_forward(workspace: Workspace) -> None:
    """Reveal a line, or else the answer, or else the next scene. So a remote needs one key."""
    lesson = workspace.lesson
    if lesson.current and workspace.revealed_lines < lesson.current.script.steps:
        workspace.reveal_lines(workspace.revealed_lines + 1)
    elif is_holding_back(workspace):
        workspace.hide_answer(False)
    elif lesson.position is None:
        go_to(workspace, 0)
    elif lesson.position + 1 < len(lesson.scenes):
        go_to(workspace, lesson.position + 1)
    else:
        workspace.said.emit("This is the last scene.")


def step_back(workspace: Workspace) -> None:
    """Take back the last line that was revealed, or else go to the end of the previous scene."""
    lesson = workspace.lesson
    if lesson.current and (revealed := min(workspace.revealed_lines, lesson.current.script.steps)):
        workspace.reveal_lines(revealed - 1)
    elif lesson.position != 0:
        index = (lesson.position or len(lesson.scenes)) - 1
        go_to(workspace, index, lesson.scenes[index].script.steps)
    else:
        workspace.said.emit("This is the first scene.")


def is_holding_back(workspace: Workspace) -> bool:
    scene = workspace.lesson.current
    return scene is not None and scene.view.answer_hidden and workspace.view.answer_hidden


def is_changed(workspace: Workspace) -> bool:
    """Whether the current points, settings or lines are not stored in the current scene."""
    now, scene = workspace.document, workspace.lesson.current
    if scene is None:
        return True
    stored = scene.document
    is_same = now.same_columns(stored) and _are_equal(now.edits, stored.edits)
    return not is_same or (now.settings, now.lines) != (stored.settings, stored.lines)


def unchanged_scene_number(workspace: Workspace) -> int | None:
    """The current scene's number, from 1, if the window has that scene's model and folds."""
    now, lesson = workspace.document, workspace.lesson
    if lesson.current is None or is_changed(workspace):
        return None
    stored = lesson.current.document
    has_same_folds = (now.plan.validation, now.search) == (stored.plan.validation, stored.search)
    return lesson.scenes.index(lesson.current) + 1 if has_same_folds else None


def add_scene(workspace: Workspace, script: Script) -> None:
    lesson = workspace.lesson.with_added(_displayed_scene(workspace, script))
    workspace.change_lesson("Add a scene", lesson)
    workspace.reveal_lines(script.steps)
    workspace.scene_stored.emit()


def update_scene(workspace: Workspace) -> None:
    """Store the document and view in the current scene. If it hid the answer, it still does."""
    lesson = workspace.lesson
    if lesson.current is not None:
        scene = _displayed_scene(workspace, lesson.current.script)
        if lesson.current.view.answer_hidden:
            scene = replace(scene, view=with_answer_hidden(scene.view, True, workspace.figure))
        workspace.change_lesson("Update the scene", lesson.with_current(scene))
        workspace.said.emit(f"“{scene.script.title}” now holds the current view.")
        workspace.scene_stored.emit()


def reword_scene(workspace: Workspace, script: Script, answer_hidden: bool) -> None:
    lesson = workspace.lesson
    if (old := lesson.current) and (script, answer_hidden) != (old.script, old.view.answer_hidden):
        scene = replace(
            old, script=script, view=with_answer_hidden(old.view, answer_hidden, workspace.figure)
        )
        workspace.change_lesson("Edit the scene", lesson.with_current(scene))
        workspace.reveal_lines(script.steps)
        if answer_hidden != old.view.answer_hidden:
            workspace.hide_answer(answer_hidden)


def with_answer_hidden(view: ViewState, hidden: bool, figure: Figure) -> ViewState:
    """The view with the answer hidden or revealed.

    A projection depends on the answer, so its axis ranges are dropped when this changes.
    """
    keeps_plane = figure.plane.shows_features or hidden == view.answer_hidden
    return replace(view, answer_hidden=hidden, ranges=view.ranges if keeps_plane else None)


def move_scene(workspace: Workspace, start: int, end: int) -> None:
    if start != end:
        workspace.change_lesson("Move a scene", workspace.lesson.with_moved(start, end))


def delete_scene(workspace: Workspace) -> None:
    """Delete the current scene. Its document stays open, and belongs to no scene."""
    workspace.change_lesson("Delete the scene", workspace.lesson.without_current())


def bring_in(workspace: Workspace, opened: Opened) -> None:
    """Switch to other data but keep the lesson, so that further scenes can use those data."""
    work = Work(opened.document, opened.source, replace(workspace.lesson, position=None))
    shown = _Shown(work, opened.view, None, 0)
    workspace.history.push(_SwitchScene(workspace, "Bring in other data", shown))


def _displayed_scene(workspace: Workspace, script: Script) -> LessonScene:
    return LessonScene(script, workspace.document, workspace.view, workspace.stage)


def _are_equal(first: Edits, second: Edits) -> bool:
    """Compare edits by value, because a project keeps a copy of the edits for each scene."""
    if first is second:
        return True
    return first.added == second.added and _content(first) == _content(second)


def _content(edits: Edits) -> dict[int | None, object]:
    content: dict[int | None, object] = {None: edits.removed.tobytes()}
    for column, patch in edits.patches.items():
        cells = patch.cells
        codes = None if cells.codes is None else cells.codes.tobytes()
        content[column] = patch.rows.tobytes(), cells.numbers.tobytes(), codes, cells.texts
    return content


class _Shown(NamedTuple):
    work: Work
    view: ViewState
    stage: Stage | None  # None leaves the page to the window, as for a table that was just read
    revealed_lines: int


class _SwitchScene(QUndoCommand):
    """An undo step that, unlike the others, also changes and restores the view."""

    def __init__(self, workspace: Workspace, title: str, shown: _Shown) -> None:
        super().__init__(title)
        self._workspace, self._other = workspace, shown

    def redo(self) -> None:
        workspace, shown = self._workspace, self._other
        self._other = _Shown(
            workspace.work, workspace.view, workspace.stage, workspace.revealed_lines
        )
        workspace.view, workspace.revealed_lines = shown.view, shown.revealed_lines
        workspace.new_table = None
        workspace.set_probe(None)
        workspace.select_rows(workspace.selected_rows[:0])
        workspace.install(shown.work)
        workspace.opened.emit()
        workspace.view_changed.emit()
        if shown.stage is not None:
            workspace.set_stage(shown.stage)

    def undo(self) -> None:
        self.redo()
