"""The upper part of the Predict page: a table's predictions, with their counts and filters."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from svmdesk.data.wording import shortened
from svmdesk.phrasing.listing import WordedListing
from svmdesk.view.predict.rows_table import RowsTable
from svmdesk.view.widgets.fold import Fold
from svmdesk.view.widgets.plain import (
    FAINT,
    button,
    combo_box,
    elided,
    fill_layout,
    heading,
    label,
    line_edit,
    row,
    set_combo_items,
    show_text,
)
from svmdesk.view.widgets.segmented_control import make_prominent
from svmdesk.view.widgets.surfaces import Card, Link
from svmdesk.workspace.predicting import Predicting

_TITLE_WIDTH = 16  # the most, in line heights
_LONGEST_NOTES = 700


class ListCard(Card):
    def __init__(self, predicting: Predicting, run: Callable[[str], None]) -> None:
        """`run` runs a command, by its id."""
        super().__init__()
        self._predicting = predicting
        self._worded: WordedListing | None = None
        self.title = heading()
        self.another = button("Open…", lambda: run("predict.file"), "Predict another table")
        self.remove = Link("Close", lambda: predicting.set_table(None))
        self.with_reasons = QCheckBox("with reasons")
        self.with_reasons.setChecked(True)
        self.with_reasons.setToolTip("Save each row's reasons too, which is slow for many rows")
        self.save = button("Save…", lambda: run("export.scored"), "All rows, as CSV or .xlsx")
        make_prominent(self.save)
        self.counts, self.score = label(name="Counts"), label(role=FAINT, name="Score")
        self.notes = label(role=FAINT, name="Notes")
        self.notes_fold = Fold("Notes", self.notes)
        self.group = combo_box("Rows to show", lambda _: self._filter())
        self.search = line_edit("Filter the rows")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._filter)
        self.shown = label(role=FAINT)
        self.table = RowsTable()
        self.table.picked.connect(predicting.select)
        self.table.sort_chosen.connect(self._sort)
        for box in (self.group, self.search):
            box.setMaximumWidth(15 * self.fontMetrics().height())
        filters = row(self.group, self.search, self.shown, None)
        for index in (0, 1):
            filters.setStretch(index, 10)
        fill_layout(
            self.stack,
            row(self.title, self.remove, None, self.another, self.save, self.with_reasons),
            *(self.counts, self.score, self.notes_fold, filters, self.table),
        )
        self.stack.setSpacing(5)
        self.stack.setStretchFactor(self.table, 1)
        self._show_words(None)

    def refresh(self, *, has_problem: bool) -> None:
        predicting, query = self._predicting, self._predicting.query
        arranged = None if has_problem else predicting.arranged.latest
        worded = arranged.worded if arranged else None
        name, metrics = predicting.table.name if predicting.table else "", self.title.fontMetrics()
        self.title.setText(elided(name, metrics, _TITLE_WIDTH * metrics.height()))
        if worded is not self._worded:
            self._worded = worded
            self._show_words(worded)
        if self.search.text() != query.words:
            self.search.setText(query.words)
        is_current = worded is not None and worded is predicting.listing.value
        for part in (self.counts, self.score, self.notes):
            part.setEnabled(is_current)
        for box in (self.group, self.search):
            box.setVisible(not has_problem)
        self.save.setEnabled(predicting.prediction is not None)
        is_arranged = arranged is not None and predicting.arranged.value is not None
        self.table.show_rows(arranged, query, predicting.changed_rows, is_current=is_arranged)
        self.table.show_selection(predicting.row)
        if arranged is None or not is_arranged:
            self.shown.setText("" if has_problem else "Not up to date")
        else:
            count = len(arranged.rows)
            self.shown.setText(f"{count:,} shown" if count < arranged.worded.listing.count else "")

    def _show_words(self, worded: WordedListing | None) -> None:
        show_text(self.counts, worded.counts if worded else "")
        show_text(self.score, worded.score if worded else "")
        notes = worded.notes if worded else ()
        self.notes.setText("\n".join(shortened(note, _LONGEST_NOTES) for note in notes))
        self.notes_fold.set_summary(shortened(notes[0], _LONGEST_NOTES) if notes else "")
        self.notes_fold.setVisible(bool(notes))
        set_combo_items(self.group, worded.groups if worded else (), self._predicting.query.group)
        self.search.setPlaceholderText(worded.search_hint if worded else "")

    def _filter(self) -> None:
        query, worded = self._predicting.query, self._worded
        group = worded.groups[self.group.currentIndex()][1] if worded else None
        if (wanted := replace(query, group=group, words=self.search.text())) != query:
            self._predicting.set_query(wanted)

    def _sort(self, key: str, descending: bool) -> None:
        self._predicting.set_query(replace(self._predicting.query, sort=key, descending=descending))
