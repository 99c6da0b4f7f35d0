"""The Data page: the task and the evaluation method, above the columns and the first rows."""

from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from svmdesk.data.plan.plan import Role
from svmdesk.data.wording import counted
from svmdesk.model.errors import Remedy
from svmdesk.phrasing.note import Note
from svmdesk.view.data import notices
from svmdesk.view.data.attempt import Attempt
from svmdesk.view.data.class_choosers import ClassChoosers
from svmdesk.view.data.columns_view import ColumnsView
from svmdesk.view.data.first_rows import FirstRows, ReadingBar
from svmdesk.view.data.score_card import ScoreCard
from svmdesk.view.data.selection_bar import SelectionBar
from svmdesk.view.data.table_views import COLUMNS_TAB, NOTES_TAB, TableViews
from svmdesk.view.data.task_bar import TaskBar, task_sentence
from svmdesk.view.evaluate.method_bar import MethodBar
from svmdesk.view.picture.banner import NoticeQueue
from svmdesk.view.picture.notice_list import NoticeList
from svmdesk.view.picture.notices import Notice
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import (
    FAINT,
    button,
    fill_layout,
    label,
    line_edit,
    row,
)
from svmdesk.view.widgets.segmented_control import make_prominent
from svmdesk.view.widgets.surfaces import GAP, MARGIN, divider
from svmdesk.workspace import choosing
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_Key = Qt.Key

_MOST_DECISIONS, _MOST_FACTS = 20, 50


class DataPage(Panel):
    """The controls follow the document at once. The score and the notes follow the solver."""

    chosen = Signal(object)  # a remedy, or a command's id

    def __init__(self, workspace: Workspace, evaluator: Evaluator) -> None:
        super().__init__(workspace)
        self._evaluator = evaluator
        self._attempt = attempt = Attempt(workspace, self)
        self.task_bar = TaskBar(workspace, attempt)
        self.task_reason = label(role=FAINT, name="Why this is the task")
        self.classes = ClassChoosers(workspace, attempt)
        self.method_bar = MethodBar(workspace, evaluator)
        self.method_reason = label(role=FAINT, name="Why rows are held out so")
        self.score_card = ScoreCard(workspace, evaluator)
        self.find_best = button("Find best model", lambda: self.chosen.emit("find_best"))
        make_prominent(self.find_best)
        self.banner = NoticeQueue()
        self.search = line_edit("Find a column", "Find a column")
        self.search.setClearButtonEnabled(True)
        self.counts = label(role=FAINT)
        self.swap_axes = button("Swap axes", lambda: attempt(choosing.swap_axes))
        self.every = button(
            "Use all",
            lambda: attempt(choosing.use_usable_columns, text=True),
            "Use every kind of column, but no identifiers",
        )
        self.numbers = button(
            "Numbers only",
            lambda: attempt(choosing.use_usable_columns, text=False),
            "Use the columns of numbers, and no others",
        )
        self.fill_gaps = QCheckBox("Fill gaps")
        self.fill_gaps.setToolTip(
            "Keep rows with gaps: a missing number is the median, and missing text is a value"
        )
        self.columns = ColumnsView(attempt)
        self.selection_bar = SelectionBar(attempt)
        self.reading = ReadingBar(workspace)
        self.first_rows, self.facts = FirstRows(), NoticeList()
        self.views = TableViews(
            self.columns,
            self.first_rows,
            self.facts,
            column_tools=self._column_tools(),
            selection_tools=self.selection_bar,
            row_tools=self.reading,
        )
        self.tabs = self.views.tabs
        self._shown: object = None
        self._lay_out()
        self._connect()

    def refresh(self) -> None:
        document = self.workspace.document
        if self._shown is not document:
            self._show_plan()
        self._show_counts()
        self._show_notices()
        analysis = self.workspace.figure.analysis
        lacks_a_class = analysis.has_classes and not all(analysis.dataset.classification.sizes)
        self.find_best.setEnabled(not (lacks_a_class or self.workspace.view.answer_hidden))
        self.find_best.setVisible(document.plan.task_type.uses("C"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Escape:
            self.search.clear()
            self.columns.clearSelection()
            self.columns.setFocus()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.columns.selectAll()
        elif event.key() == _Key.Key_Down and self.search.hasFocus():
            self._go_to_found()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        layout = fill_layout(QVBoxLayout(self), self._head(), divider(), self.banner, divider())
        layout.addWidget(self.views, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        # As tall with a button as without, so that the list stays still as notices come and go.
        self.banner.text.setMinimumHeight(self.every.sizeHint().height())
        self.setFocusProxy(self.columns)

    def _column_tools(self) -> QWidget:
        self.search.setFixedWidth(10 * self.fontMetrics().height())
        self.counts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tools, buttons = QWidget(), (self.swap_axes, self.every, self.numbers, self.fill_gaps)
        layout = fill_layout(QHBoxLayout(tools), self.search, self.counts, *buttons)
        layout.setStretchFactor(self.counts, 1)
        layout.setSpacing(GAP)
        layout.setContentsMargins(0, 0, 0, 0)
        return tools

    def _head(self) -> QLayout:
        line = self.fontMetrics().height()
        self.method_bar.setMaximumWidth(22 * line)
        task_row, method_row = (
            row(self.classes, self.task_reason),
            row(self.method_bar, self.method_reason),
        )
        task_row.setStretch(1, 1)
        for each in (task_row, method_row):
            each.setSpacing(10)
        method_row.setStretch(0, 3)
        method_row.setStretch(1, 2)
        grid = QGridLayout()
        grid.addWidget(self.task_bar.title, 0, 0)
        grid.addWidget(self.task_bar, 0, 1)
        grid.addLayout(task_row, 1, 1)
        grid.addWidget(label("Judged on", bold=True), 2, 0)
        grid.addLayout(method_row, 2, 1)
        grid.addWidget(self.score_card, 0, 2, 2, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.find_best, 2, 2, Qt.AlignmentFlag.AlignRight)
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(5)
        grid.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        return grid

    def _connect(self) -> None:
        workspace, attempt = self.workspace, self._attempt
        for part in (self.banner, self.facts, self.reading):
            part.chosen.connect(self._act)
        for signal in (
            workspace.document_changed,
            workspace.trainer.runner.busy_changed,
            self._evaluator.changed,
        ):
            signal.connect(self.refresh_if_visible)
        workspace.opened.connect(self.search.clear)
        workspace.opened.connect(lambda: self.tabs.setCurrentIndex(COLUMNS_TAB))
        attempt.finished.connect(self._show_outcome)
        self.fill_gaps.clicked.connect(lambda on: attempt(choosing.fill_gaps, on))
        self.search.textChanged.connect(self._list_columns)
        self.search.returnPressed.connect(self._go_to_found)
        self.columns.typed.connect(self._start_search)
        self.columns.selectionModel().selectionChanged.connect(self._show_selection)
        self.first_rows.horizontalHeader().sectionClicked.connect(self._go_to_column)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)

    def _act(self, action: Remedy | str) -> None:
        if action == Remedy("label"):
            self.task_bar.label.showPopup()
        else:
            self.chosen.emit(action)

    def _show_outcome(self) -> None:
        """A control may show a choice that was refused, so show the plan again."""
        if self._attempt.refusal is not None:
            self._shown = None
        self.refresh()

    def _show_plan(self) -> None:
        self._shown = document = self.workspace.document
        plan = document.plan
        self._list_columns()
        self.task_bar.refresh()
        self.task_reason.setText(task_sentence(plan))
        self.classes.show_choices(self.columns.columns.summaries.table)
        self.method_bar.refresh()
        self.method_reason.setText(plan.validation_reason.sentence)
        self.swap_axes.setVisible(plan.is_a_plane and len(plan.features) == 2)
        self.numbers.setVisible(0 < len(plan.text) < len(plan.features))
        self.fill_gaps.setChecked(plan.fill)
        self.first_rows.show_document(document)
        self.reading.refresh()
        unused = (index for index in range(len(plan.kinds)) if plan.role(index) is Role.UNUSED)
        self.every.setVisible(not all(plan.role_reason(index).is_guess for index in unused))

    def _list_columns(self) -> None:
        self.columns.show_columns(self.workspace.document, self.search.text())
        self._show_selection()
        self._show_counts()

    def _show_counts(self) -> None:
        workspace, document = self.workspace, self.workspace.document
        columns = counted(len(document.table.columns), "column")
        if self.search.text().strip():
            self.counts.setText(f"{len(self.columns.columns.shown):,} of {columns} found")
            return
        total = document.row_count - len(document.edits.removed)
        rows, used = counted(total, "row"), workspace.figure.analysis.dataset.count
        if workspace.is_editable and used != total:
            rows = f"{used:,} of {rows}"
        features, best = len(document.plan.features), document.plan.select
        kept = f", and keeps the best {best:,}" if best is not None and best < features else ""
        self.counts.setText(f"Learns from {features:,} of {columns}, in {rows}{kept}")

    def _show_selection(self) -> None:
        selected = self.columns.selected_columns
        self.selection_bar.show_selection(self.workspace.document, selected)
        self.views.share_height()
        if len(selected) == 1:
            self.first_rows.scroll_to(selected[0])

    def _show_notices(self) -> None:
        workspace, evaluator, refusal = self.workspace, self._evaluator, self._attempt.refusal
        about_the_model = list(notices.model_warnings(workspace, evaluator))
        decisions = [
            *islice(notices.questions(workspace), _MOST_DECISIONS),
            *(notice for notice in about_the_model if not notice.quiet),
        ]
        if refusal is not None:
            decisions.insert(0, notices.with_buttons(Note(str(refusal), refusal.remedy), workspace))
        self.banner.show_notices(decisions or [notices.next_step(workspace, evaluator)])
        facts = [notice for notice in about_the_model if notice.quiet]
        facts += islice(notices.facts(workspace), _MOST_FACTS + 1)
        count = str(len(facts)) if len(facts) <= _MOST_FACTS else f"over {_MOST_FACTS}"
        self.tabs.setTabText(NOTES_TAB, f"Notes ({count})" if facts else "Notes")
        nothing = Notice("Nothing was left out, filled or skipped.", quiet=True)
        self.facts.show_notices(facts[:_MOST_FACTS] or [nothing])

    def _start_search(self, text: str = "") -> None:
        self.tabs.setCurrentIndex(COLUMNS_TAB)
        self.search.setFocus()
        self.search.selectAll()
        if text:
            self.search.insert(text)

    def _go_to_column(self, index: int) -> None:
        self.tabs.setCurrentIndex(COLUMNS_TAB)
        self.columns.go_to(index)

    def _go_to_found(self) -> None:
        """Select all that the search has found, so that they can be changed at once."""
        if found := self.columns.columns.shown:
            self.columns.go_to(found[0])
            self.columns.setFocus(Qt.FocusReason.TabFocusReason)
            if self.search.text().strip():
                self.columns.selectAll()
