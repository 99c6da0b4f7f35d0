"""The controls for how rows are held out: folds or a test file, and groups, copies or time."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout

from svmdesk.analysis.evaluation import check_test_table
from svmdesk.data.document import Document
from svmdesk.data.kinds.date import DateKind
from svmdesk.data.plan.headers import names_a_time
from svmdesk.data.plan.validation import Validation
from svmdesk.data.sparse import without_plain
from svmdesk.data.table import Table
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.remedies import offer_to_reread
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import combo_box, fill_layout, set_combo_items
from svmdesk.workspace.choosing import change_validation
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace

_FOLDS = 3, 5, 10
_TEST, _NEW_TEST = "test", "new test"
_COPIES_TITLES = {
    "none": "Rows at random",
    "equal": "Copies together",
    "near": "Near copies together",
}


class MethodBar(Panel):
    def __init__(self, workspace: Workspace, evaluator: Evaluator) -> None:
        super().__init__(workspace)
        self._evaluator = evaluator
        self.method = combo_box("How rows are held out", lambda _: self._choose_method())
        self.groups = combo_box("Which rows are held out together", lambda _: self._choose_groups())
        self.groups.setToolTip(
            "Hold groups or copies out together, or predict later rows from earlier ones"
        )
        fill_layout(QHBoxLayout(self), self.method, self.groups).setContentsMargins(0, 0, 0, 0)
        self._shown: object = None
        evaluator.changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        document, test = self.workspace.document, self._evaluator.test
        plan = document.plan
        validation, state = plan.validation, (document.table, plan.label, plan.kinds)
        if self._shown == (state, validation, test):
            return
        self._shown = state, validation, test
        counts = sorted({*_FOLDS, validation.folds or _FOLDS[0]})
        methods: list[tuple[str, object]] = [(f"{count} folds", count) for count in counts]
        methods.append(("Leave one out", None))
        methods += [(f"Test on {test.name}", _TEST)] if test else []
        set_combo_items(
            self.method,
            [*methods, ("A test file…", _NEW_TEST)],
            _TEST if test else validation.folds,
        )
        set_combo_items(self.groups, list(_divisions(document)), _division_of(validation))
        self.groups.setVisible(test is None)  # hidden to make room for the file's name

    def use_test_file(self, source: Source, instead: dialogs.Offer | None = None) -> None:
        """Evaluate on a test file. If it is readable but unusable as a test, offer `instead`."""
        analysis, path = self.workspace.figure.analysis, source.content
        assert isinstance(path, Path)
        if analysis.model is None:
            dialogs.show_message(self, "There is no model to test yet.", instead)
            return

        def read(progress: Progress) -> Table:
            return read_table(path, source.options, progress, verbatim=True)

        def unread(error: InputError) -> None:
            offer_to_reread(self, error, source, lambda again: self.use_test_file(again, instead))

        if (table := dialogs.run_with_progress(self, "Reading", read, unread)) is None:
            return
        try:
            check_test_table(analysis, table)
        except InputError as error:
            dialogs.show_message(self, str(error), instead)
        else:
            self._evaluator.set_test(table)

    def _choose_method(self) -> None:
        chosen, self._shown = self.method.currentData(), None
        if chosen == _NEW_TEST:
            if path := dialogs.file_to_open(self, "Choose a table to test on"):
                self.use_test_file(Source(path))
        elif chosen != _TEST:
            self._evaluator.set_test(None)
            change_validation(self.workspace, folds=chosen)
        self.refresh()

    def _choose_groups(self) -> None:
        field, value = self.groups.currentData().split()
        copies = self.workspace.document.plan.validation.copies if field == "group" else "none"
        values = {"group": None, "time": None, "copies": copies}
        try:
            change_validation(
                self.workspace, **values | {field: value if field == "copies" else int(value)}
            )
        except InputError as error:
            dialogs.show_message(self, str(error))
        self._shown = None
        self.refresh()


def _divisions(document: Document) -> Iterator[tuple[str, object]]:
    """Each way to divide the rows: its title, and a field of Validation with its value."""
    plan, columns = document.plan, document.table.columns
    yield from ((title, f"copies {copies}") for copies, title in _COPIES_TITLES.items())
    listed = {*without_plain(document.table), plan.validation.group, plan.validation.time}
    offered = [(index, columns[index]) for index in sorted(i for i in listed if i is not None)]
    for index, column in offered:
        is_a_time = isinstance(plan.kinds[index], DateKind) or names_a_time(column)
        if index == plan.validation.time or (is_a_time and index != plan.label):
            yield f"Forward in {column.name}", f"time {index}"
    for index, column in offered:
        if index != plan.label or index == plan.validation.group:
            yield f"Groups by {column.name}", f"group {index}"


def _division_of(validation: Validation) -> str:
    if validation.time is not None:
        return f"time {validation.time}"
    return (
        f"copies {validation.copies}" if validation.group is None else f"group {validation.group}"
    )
