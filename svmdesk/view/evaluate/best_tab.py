"""The search for the best model: its standings, its choice, and the reason for that."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from svmdesk.analysis.best import has_a_rare_class
from svmdesk.model.tuning.standings import Standings
from svmdesk.phrasing.tuning import (
    best_so_far,
    candidate_row,
    choice_sentence,
    comparison_rows,
    outdated_choice_sentence,
    score_name,
)
from svmdesk.view.evaluate.text_table import TextTable
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, button, fill_layout, label, row
from svmdesk.view.widgets.surfaces import GAP, MARGIN
from svmdesk.workspace.searcher import Searcher
from svmdesk.workspace.workspace import Workspace

_NO_SEARCH = "No search has been run on these data and folds."
_FOR_CLASSES = "It ranks them by accuracy, or by balanced accuracy if it balances the classes."
_FOR_NUMBERS = "It also tries ε and a logarithm of the label, and ranks the models by R²."
_INTRODUCTION = (
    "Find best model compares linear, RBF and Laplace machines over C and γ, on standardised "
    "features, with and without weighing the columns. {ranking} "
    "On free text and sparse tables it tries only linear machines and, if "
    "the rows are few, RBF, and it weighs no columns."
)


class BestTab(Panel):
    def __init__(self, workspace: Workspace, searcher: Searcher) -> None:
        super().__init__(workspace)
        self._searcher = searcher
        self.verdict = label(name="The choice")
        self.use = button("", searcher.use_best)
        self.rivals = TextTable("The baseline and the best of each kind", 0)
        self.all_points = TextTable("Every model tried", 0)
        self._heading = label(
            "Every model tried. Some were dropped early, and scored on only part of the rows. "
            "Compare only scores from the same number of folds.",
            FAINT,
            name="About the list of models",
        )
        layout = fill_layout(
            QVBoxLayout(self), self.verdict, row(self.use, None), self.rivals, self._heading
        )
        layout.addWidget(self.all_points, 100)
        self.balances = QCheckBox("Balance the rare class in the search")
        self.balances.setChecked(searcher.balances_a_rare_class)
        self.balances.toggled.connect(lambda on: setattr(searcher, "balances_a_rare_class", on))
        self.introduction = label(role=FAINT, name="What the search does")
        fill_layout(layout, self.introduction, self.balances, None)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        self._shown: Standings | None = None
        searcher.changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        searcher, document = self._searcher, self.workspace.document
        search = None if self.workspace.view.answer_hidden else searcher.standings
        outdated = None if self.workspace.view.answer_hidden else document.search
        self.verdict.setText(_verdict(searcher, search, outdated))
        ranking = _FOR_NUMBERS if document.plan.predicts_numbers else _FOR_CLASSES
        self.introduction.setText(_INTRODUCTION.format(ranking=ranking))
        self.introduction.setVisible(search is None)
        self.balances.setVisible(has_a_rare_class(self.workspace.figure.analysis))
        is_over = search is not None and search.is_finished
        self.use.setText("Use it again" if is_over else "Use the best so far")
        settings = document.without_threshold().settings
        is_in_use = search is not None and search.best.settings == settings
        self.use.setVisible(search is not None and not (is_in_use or searcher.runner.busy))
        for widget in (self.rivals, self._heading, self.all_points):
            widget.setVisible(search is not None)
        if search is not None and search is not self._shown:
            self._shown = search
            self._fill_tables(search)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self._shown is not None:  # in full screen
            self._fill_tables(self._shown)

    def _fill_tables(self, search: Standings) -> None:
        measure = score_name(search.best.settings.balanced, search.task)
        leaders = comparison_rows(search, is_brief=True)
        self.rivals.show_all(("the search's highest of each kind", measure, ""), leaders)
        self.rivals.fit_rows(len(leaders))
        ranked = sorted(search.candidates, key=lambda each: (-each.folds, -each.score))
        rows = [candidate_row(search, each) for each in ranked]
        self.all_points.show_all(("model", measure, ""), rows)


def _verdict(searcher: Searcher, search: Standings | None, outdated: Standings | None) -> str:
    """Describe the search's result or, if it is None, the `outdated` one that chose the model."""
    if searcher.refusal is not None:
        return str(searcher.refusal)
    if search is None and searcher.runner.busy:
        return "Trying the first models…"
    if search is None and outdated is not None:
        return outdated_choice_sentence(outdated)
    if search is None:
        is_stopped = searcher.is_about_the_document
        return "The search was stopped before its first result." if is_stopped else _NO_SEARCH
    if search.is_finished or search.chooser != "search":
        return choice_sentence(search)
    best = f"The best so far is {best_so_far(search)}."
    return best if searcher.runner.busy else f"The search was stopped. {best}"
