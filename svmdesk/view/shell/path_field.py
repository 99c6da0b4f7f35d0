"""A box for the path of a file or a folder, with a button that chooses one."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmdesk.model.errors import InputError
from svmdesk.view.shell import dialogs
from svmdesk.view.widgets.plain import button, fill_layout, line_edit


class PathField(QWidget):
    chosen = Signal()  # by the button

    def __init__(self, name: str, placeholder: str = "", *, is_folder: bool = False) -> None:
        super().__init__()
        self._name, self._is_folder = name.lower(), is_folder
        self.box = line_edit(name, placeholder)
        self.browse = button("Choose…", self._choose)
        self.browse.setAccessibleName(f"Choose the {self._name}")
        self.browse.setAutoDefault(False)
        fill_layout(QHBoxLayout(self), self.box, self.browse).setContentsMargins(0, 0, 0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # or its label's mnemonic does nothing
        self.setFocusProxy(self.box)

    @property
    def is_empty(self) -> bool:
        return not self.box.text().strip()

    def path(self) -> Path:
        """Raises InputError. Windows puts quotes around a path that is copied."""
        path = Path(self.box.text().strip().strip('"'))
        if not path.is_absolute():
            raise InputError(f"Give the whole path of the {self._name}, or press Choose.")
        return path

    def _choose(self) -> None:
        title = f"Choose the {self._name}"
        if self._is_folder:
            path = dialogs.folder_to_open(self, title, self.box.text())
        else:
            path = dialogs.file_to_open(self, title)
        if path is not None:
            self.box.setText(str(path))
            self.chosen.emit()
