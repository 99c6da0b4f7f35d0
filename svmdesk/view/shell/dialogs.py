"""Modal dialogs: messages, questions, file choosers and progress."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QVBoxLayout, QWidget

from svmdesk.formats.overwriting import FileKind, check_target, kind_of_ending
from svmdesk.formats.tables.registry import EXTENSIONS
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress
from svmdesk.view.widgets.progress import ProgressStrip
from svmdesk.workspace.jobs import Runner

Offer = tuple[str, Callable[[], object]]
"""An extra button for a message: its title, and the function that it calls."""

_T = TypeVar("_T")
NOT_CURRENT = "The answer is not up to date yet. Try again once it is solved."
_Role = QMessageBox.ButtonRole
_PROGRESS_DELAY_MS = 300  # work that ends sooner shows no dialog


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "svmdesk", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def show_message(
    parent: QWidget, text: str, *offers: Offer | None, is_warning: bool = True
) -> None:
    """Each offer gets a button, and the first is the default."""
    icon = QMessageBox.Icon.Warning if is_warning else QMessageBox.Icon.Information
    box = message_box(parent, icon, text)
    buttons = []
    for title, run in filter(None, offers):
        buttons.append(box.addButton(title, _Role.AcceptRole))
        # It runs after the box has closed.
        buttons[-1].clicked.connect(lambda _=False, run=run: QTimer.singleShot(0, parent, run))
    if buttons:
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(buttons[0])
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask(parent: QWidget, text: str, yes: str, no: str, cancel: str = "Cancel") -> bool | None:
    """Returns True for the `yes` button, False for `no`, and None if the user cancels."""
    box = message_box(parent, QMessageBox.Icon.Question, text)
    accept, refuse = box.addButton(yes, _Role.AcceptRole), box.addButton(no, _Role.DestructiveRole)
    box.addButton(cancel, _Role.RejectRole)
    box.setDefaultButton(accept)
    box.exec()
    box.deleteLater()
    if box.clickedButton() not in (accept, refuse):
        return None
    return box.clickedButton() is accept


def confirm(parent: QWidget, text: str, yes: str) -> bool:
    """Cancel is the default, so that a stray key does nothing."""
    box = message_box(parent, QMessageBox.Icon.Question, text)
    accept = box.addButton(yes, _Role.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is accept


def choose(parent: QWidget, prompt: str, items: Sequence[str]) -> str | None:
    item, accepted = QInputDialog.getItem(parent, "svmdesk", prompt, items, editable=False)
    return item if accepted else None


def ask_for_text(parent: QWidget, prompt: str) -> str | None:
    text, accepted = QInputDialog.getText(parent, "svmdesk", prompt)
    return text if accepted and text.strip() else None


def file_to_open(parent: QWidget, title: str) -> Path | None:
    kinds = f"Tables and projects ({' '.join(f'*.{ending}' for ending in EXTENSIONS)} *.svmdesk)"
    dialog = QFileDialog(parent, title, _last_folder(), f"All files (*);;{kinds}")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _run_file_dialog(dialog)


def folder_to_open(parent: QWidget, title: str, start: str) -> Path | None:
    dialog = QFileDialog(parent, title, start or _last_folder())
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _run_file_dialog(dialog)


def file_to_save(
    parent: QWidget,
    title: str,
    stem: str,
    endings: Sequence[str],
    kind_of: Callable[[Path], FileKind] = kind_of_ending,
    inputs: Iterable[Path | str | None] = (),
) -> Path | None:
    """Ask for a path that has one of the endings and may be written to. None if there is none.

    The user is told if the path holds one of the `inputs`, or a file of another kind.
    """
    path = _ask_for_target(parent, title, stem, endings)
    if path is None:
        return None
    try:
        check_target(path, kind_of(path), inputs, is_confirmed=True)
    except InputError as error:
        show_message(parent, str(error))
        return None
    return path


def _ask_for_target(parent: QWidget, title: str, stem: str, endings: Sequence[str]) -> Path | None:
    kinds = {f"{ending[1:].upper()} (*{ending})": ending for ending in endings}
    dialog = QFileDialog(parent, title, _last_folder(), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(endings[0])
    dialog.selectFile(stem + endings[0])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    path = _run_file_dialog(dialog)
    if path is None or path.suffix.lower() in endings:
        return path
    path = path.with_name(path.name + kinds.get(dialog.selectedNameFilter(), endings[0]))
    if path.exists() and not ask(parent, f"{path.name} exists already.", "Replace", "Keep it"):
        return None
    return path


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def run_with_progress(
    parent: QWidget,
    title: str,
    work: Callable[[Progress], _T],
    refused: Callable[[InputError], None] | None = None,
) -> _T | None:
    """Run `work` in the background while blocking input. None if it failed or was cancelled."""
    results: list[_T] = []
    dialog, loop = QDialog(parent), QEventLoop()
    runner = Runner(title, dialog)
    dialog.setWindowTitle("svmdesk")
    layout = QVBoxLayout(dialog)
    layout.addWidget(ProgressStrip(runner, shows_time_left=True))
    layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)  # it grows for the time left
    runner.failed.connect(lambda text: show_message(parent, text))
    refusals: list[InputError] = []
    runner.start(work, results.append, refusals.append if refused else None)
    runner.busy_changed.connect(loop.quit)
    runner.busy_changed.connect(dialog.accept)
    QTimer.singleShot(_PROGRESS_DELAY_MS, loop, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if runner.busy:
        dialog.exec()
    runner.close()
    dialog.deleteLater()
    if refused and refusals:
        refused(refusals[0])
    return results[0] if results else None


def _last_folder() -> str:
    return str(QSettings().value("folder", str(Path.home())))


def _run_file_dialog(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    remember_folder(path)
    return path
