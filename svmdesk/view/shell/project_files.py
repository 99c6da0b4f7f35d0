"""Opens, pastes, saves and recovers documents, and asks before discarding unsaved work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from svmdesk.data.project import Project
from svmdesk.data.wording import counted
from svmdesk.formats.overwriting import PROJECT, check_target
from svmdesk.formats.saved.project import SUFFIX, save_project
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.remedies import offer_to_reread
from svmdesk.workspace import scenes
from svmdesk.workspace.appending import with_pasted_rows
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import Opened, Source, open_source
from svmdesk.workspace.project_file import ProjectFile
from svmdesk.workspace.recovery import Autosaver
from svmdesk.workspace.recovery_copy import Backup, abandoned_backups
from svmdesk.workspace.workspace import Workspace

_MAX_RECENT_FILES = 10


def source_in(mime: QMimeData) -> Source | None:
    """The file or the cells that were dropped or pasted."""
    if files := [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]:
        return Source(Path(files[0]))
    return Source(mime.text()) if mime.text().strip() else None


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


class ProjectFiles(QObject):
    saving = Signal()  # the work must hold still until it is written
    saved = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, backups: Path) -> None:
        super().__init__(window)
        self._window, self._workspace, self._backups = window, workspace, backups
        self.loader = Runner("Reading", self)
        self.loader.failed.connect(lambda text: dialogs.show_message(window, text))
        self.autosaver = Autosaver(workspace, backups)
        self.autosaver.runner.failed.connect(
            lambda text: workspace.said.emit(
                f"The recovery copy failed, and will be tried again. {text}"
            )
        )

    def choose_and_open(self) -> None:
        if path := dialogs.file_to_open(self._window, "Open a table or a project"):
            self.open(Source(path))

    def open(self, source: Source) -> None:
        """Read in the background. The open document is replaced only if reading succeeds."""

        def loaded(opened: Opened) -> None:
            if self.replace_with(opened) and isinstance(source.content, Path):
                _add_to_recent_files(source.content)

        self._load(source, loaded, self.open)

    def paste(self, source: Source, *, append: bool = False) -> None:
        """Replace the table with pasted cells, or append them, as one undo step.

        A pasted file is opened instead.
        """
        if isinstance(source.content, Path):
            self.open(source)
        elif append and self._workspace.document.row_count:
            self._append(source.content)
        else:
            self._paste_table(source)

    def replace_with(self, opened: Opened) -> bool:
        self.loader.cancel()
        if self._has_own_scenes and opened.project_file is None and not opened.lesson.scenes:
            question = (
                f"“{self._workspace.name}” has scenes. Keep them, and bring in "
                f"“{opened.document.table.name}” for further ones?"
            )
            keeps = dialogs.ask(self._window, question, "Keep the scenes", "Start afresh")
            if keeps:
                scenes.bring_in(self._workspace, opened)
            if keeps is not False:
                return bool(keeps)
        if not self.may_discard():
            return False
        scenes.open_at_first_scene(self._workspace, opened)
        return True

    def read_again(self, source: Source) -> None:
        """Read the same source with other options, as one undo step."""
        workspace = self._workspace

        def loaded(opened: Opened) -> None:
            before = workspace.document
            document = opened.document.with_settings_of(before)
            workspace.change("Read the table again", document, source=source)
            workspace.said.emit("The table was read afresh. Undo brings back edits and choices.")

        self._load(source, loaded, self.read_again)

    def save(self) -> bool:
        _commit_focused_field()
        project = self._workspace.project_file
        if project is None:
            return self.save_as()
        if project.has_changed:
            question = (
                f"{project.path.name} has changed on disk since this window opened or saved it. "
                "Overwriting it loses those changes."
            )
            keeps_both = dialogs.ask(self._window, question, "Save as…", "Overwrite")
            if keeps_both is None:
                return False
            if keeps_both:
                return self.save_as(f"{self._workspace.stem} copy")
        return self._write(project.path)

    def save_as(self, stem: str = "") -> bool:
        path = dialogs.file_to_save(
            self._window, "Save the project", stem or self._workspace.stem, [SUFFIX]
        )
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Offer to save unsaved work. Returns False if the user cancels or saving fails."""
        _commit_focused_field()
        if not self._workspace.has_unsaved_work:
            return True
        question = f"Save your work on “{self._workspace.name}” as a project?"
        if (project := self._workspace.project_file) is not None:
            question = f"Save your changes to “{project.path.name}”?"
        saves = dialogs.ask(self._window, question, "Save", "Discard")
        if saves is None:
            return False
        return self.save() if saves else True

    def offer_recovery(self) -> list[tuple[Opened, Backup]]:
        """Ask about each recovery copy that a crash left, and return those to be restored."""
        wanted = []
        for backup in abandoned_backups(self._backups):
            unreadable = partial(self._report_unreadable, backup)
            opened = dialogs.run_with_progress(self._window, "Reading", backup.read, unreadable)
            answer = None
            if opened is not None:
                name = (
                    opened.project_file.path.name
                    if opened.project_file
                    else opened.document.table.name
                )
                question = (
                    f"svmdesk stopped with unsaved work on “{name}”, "
                    f"last changed {backup.changed:%d %B %Y at %H:%M}."
                )
                answer = dialogs.ask(self._window, question, "Restore", "Discard", "Not now")
            if answer and opened:
                wanted.append((opened, backup))
            elif answer is None:
                backup.release()
            else:
                backup.discard()
        return wanted

    def restore(self, opened: Opened, backup: Backup) -> None:
        self._workspace.open(opened)
        self._workspace.history.resetClean()
        self.autosaver.adopt(backup)

    @property
    def _has_own_scenes(self) -> bool:
        """Whether there are scenes, not counting those of the unchanged built-in teaching unit."""
        workspace = self._workspace
        is_untouched = workspace.is_example and not workspace.has_unsaved_work
        return bool(workspace.lesson.scenes) and not is_untouched

    def _load(
        self, source: Source, loaded: Callable[[Opened], None], retry: Callable[[Source], None]
    ) -> None:
        self.loader.abandon()  # the previous file may be on a drive that does not answer
        self.loader.start(
            lambda progress: open_source(source, progress),
            loaded,
            lambda error: offer_to_reread(self._window, error, source, retry),
        )

    def _paste_table(self, source: Source) -> None:
        def loaded(opened: Opened) -> None:
            if self._has_own_scenes:
                scenes.bring_in(self._workspace, opened)
            else:
                self._workspace.replace_table("Paste a table", opened)
            self._workspace.said.emit("The pasted cells replaced the table. Undo brings it back.")

        self._load(source, loaded, self._paste_table)

    def _append(self, text: str) -> None:
        workspace, before = self._workspace, self._workspace.document
        self.loader.cancel()
        after = dialogs.run_with_progress(
            self._window,
            "Pasting",
            lambda progress: with_pasted_rows(before, text, progress),
            lambda error: dialogs.show_message(self._window, f"No row was added. {error}"),
        )
        if after is not None:
            rows = counted(after.row_count - before.row_count, "row")
            workspace.change(f"Paste {rows}", after)
            workspace.said.emit(f"Added {rows}.")

    def _report_unreadable(self, backup: Backup, error: InputError) -> None:
        backup.mark_unreadable()
        dialogs.show_message(
            self._window, f"A recovery copy is set aside in {self._backups}. {error}"
        )

    def _write(self, path: Path) -> bool:
        self.saving.emit()
        workspace = self._workspace
        project = Project(workspace.document, workspace.view, workspace.lesson)

        def work(progress: Progress) -> bool:
            check_target(path, PROJECT)  # Save comes here without a file dialog
            save_project(path, project, progress)
            return True

        if not dialogs.run_with_progress(self._window, "Saving", work):
            return False
        if workspace.document is project.document and workspace.lesson is project.lesson:
            workspace.project_file = ProjectFile.snapshot(path)
            workspace.history.setClean()
        _add_to_recent_files(path)
        self.saved.emit()
        workspace.said.emit(f"Saved {path.name}.")
        return True


def _commit_focused_field() -> None:
    """Commit the text in the focused field, so that a value typed without Enter is not lost."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.clearFocus()


def _add_to_recent_files(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", "\n".join(map(str, list(paths)[:_MAX_RECENT_FILES])))
    dialogs.remember_folder(path)
