"""Opening, saving and recovering work, without ever losing any."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from svmdesk.data.table import ReadOptions
from svmdesk.formats.atomic import protect_sources
from svmdesk.formats.project import SUFFIX, save_project
from svmdesk.model.progress import Watch
from svmdesk.view import dialogs
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import Opened, Source, open_source
from svmdesk.workspace.recovery import Autosaver, Backup, abandoned_backups
from svmdesk.workspace.workspace import Workspace

_MOST_RECENT = 10


def source_in(mime: QMimeData) -> Source | None:
    """The file or the cells that were dropped or pasted."""
    if files := [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]:
        return Source(Path(files[0]))
    return Source(mime.text()) if mime.text().strip() else None


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


class ProjectFiles(QObject):
    saved = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, backups: Path) -> None:
        super().__init__(window)
        self._window, self._workspace, self._backups = window, workspace, backups
        self.loader = Runner("Reading", self)
        self.loader.failed.connect(lambda text: dialogs.tell(window, text))
        self.autosaver = Autosaver(workspace, backups)
        self.autosaver.runner.failed.connect(
            lambda text: workspace.said.emit(f"No recovery copy is being kept. {text}")
        )

    def choose_and_open(self) -> None:
        if path := dialogs.file_to_open(self._window, "Open a table or a project"):
            self.open(Source(path))

    def open(self, source: Source) -> None:
        """The current work is touched only once the new has been read."""

        def loaded(opened: Opened) -> None:
            if self.replace_with(opened) and isinstance(source.content, Path):
                _remember(source.content)

        self.loader.start(lambda watch: open_source(source, watch), loaded)

    def paste(self) -> None:
        mime = QGuiApplication.clipboard().mimeData()
        if mime and (source := source_in(mime)):
            self.open(source)
        else:
            self._workspace.said.emit("The clipboard holds no cells to paste.")

    def replace_with(self, opened: Opened) -> bool:
        self.loader.cancel()
        if may := self.may_discard():
            self._workspace.open(opened)
        return may

    def read_again(self, options: ReadOptions) -> None:
        """Read the same source another way, as a step that can be undone."""
        workspace = self._workspace
        if workspace.source is None:
            return
        source = replace(workspace.source, options=options)

        def loaded(opened: Opened) -> None:
            document = replace(opened.document, settings=workspace.document.settings)
            workspace.change("Read the table again", document, source=source)
            workspace.said.emit("The table was read afresh. Undo brings back edits and choices.")

        self.loader.start(lambda watch: open_source(source, watch), loaded)

    def save(self) -> bool:
        _finish_typing()
        project = self._workspace.project
        return self.save_as() if project is None else self._write(project)

    def save_as(self) -> bool:
        path = dialogs.file_to_save(
            self._window, "Save the project", self._workspace.stem, [SUFFIX]
        )
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        _finish_typing()
        if not self._workspace.has_unsaved_work:
            return True
        question = f"Save your work on “{self._workspace.name}” as a project?"
        answer = dialogs.ask(self._window, question, "Save", "Discard")
        return self.save() if answer else answer is not None

    def offer_recovery(self) -> list[tuple[Opened, Backup]]:
        """Ask about each piece of work that a crash left, and return those that are wanted."""
        wanted = []
        for backup in abandoned_backups(self._backups):
            opened = dialogs.run_with_progress(self._window, "Reading", backup.read)
            answer = None
            if opened is None:
                backup.set_aside()
            else:
                question = (
                    f"svmdesk stopped with unsaved work on “{opened.document.table.name}”, "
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

    def _write(self, path: Path) -> bool:
        workspace = self._workspace
        document, view, source = workspace.document, workspace.view, workspace.source_path

        def work(watch: Watch) -> bool:
            protect_sources(path, document.table.name, source)
            save_project(path, document, view, watch)
            return True

        if not dialogs.run_with_progress(self._window, "Saving", work):
            return False
        if workspace.document is document:
            workspace.project = path
            workspace.history.setClean()
        _remember(path)
        self.saved.emit()
        workspace.said.emit(f"Saved {path.name}.")
        return True


def _finish_typing() -> None:
    """A value that is typed but not yet entered is part of the work."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit):
        field.clearFocus()


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
    dialogs.remember_folder(path)
