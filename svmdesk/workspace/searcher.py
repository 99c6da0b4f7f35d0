"""Runs the search for the best model, and applies its result as one step of Undo."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal

from svmdesk.analysis.analysis import unsolved
from svmdesk.analysis.best import find_best, has_a_rare_class, widest_scope
from svmdesk.data.document import Document
from svmdesk.model.errors import InputError
from svmdesk.model.tuning.standings import Standings
from svmdesk.runtime.progress import Progress
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.workspace import Workspace


class Searcher(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.runner = Runner("Finding the best model", self)
        self.refusal: InputError | None = None
        self.balances_a_rare_class = True
        self._standings: Standings | None = None
        self._subject: object = None  # the value of `_data_of` for which the standings hold
        workspace.document_changed.connect(self._notice_change)
        self.runner.failed.connect(lambda text: self._refuse(InputError(text)))
        self.runner.busy_changed.connect(self.changed)

    @property
    def standings(self) -> Standings | None:
        """The latest standings for the present data and folds, whether or not the search ended."""
        if self.runner.busy or self.is_about_the_document:
            return self._standings
        return self._workspace.document.current_search

    def start(self) -> None:
        document, earlier = self._workspace.document, self._workspace.figure.analysis
        self._subject = _data_of(document)
        self._standings = self.refusal = None
        wish = None if self.balances_a_rare_class or not has_a_rare_class(earlier) else False

        def work(progress: Progress) -> Iterator[Standings]:
            analysis = unsolved(document, earlier)
            return find_best(analysis, widest_scope(analysis, wish), progress)

        self.runner.follow(work, self._show, self._refuse)

    def use_best(self) -> None:
        if self._standings is not None and self.is_about_the_document:
            document = self._workspace.document
            chosen = document.chosen_by(self._standings)
            self._subject = _data_of(chosen)  # the search may have switched balancing on or off
            self._workspace.change("Use the best model", chosen)
            if document.settings.threshold:
                self._workspace.said.emit("The threshold is back at 0, as the model is another.")

    @property
    def is_about_the_document(self) -> bool:
        """Whether a search has been started on the present data."""
        return _data_of(self._workspace.document) == self._subject

    def _notice_change(self) -> None:
        if not self.is_about_the_document:
            self.refusal = None
            if self.runner.busy:
                self.runner.cancel()
                self._workspace.said.emit("The search was stopped, as its data have changed.")

    def _show(self, standings: Standings) -> None:
        self._standings = standings
        if standings.is_finished:
            self.use_best()
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.refusal = error


def _data_of(document: Document) -> object:
    """Everything in a document that the search depends on."""
    table, edits, plan, settings = document.training_inputs
    return table, edits, plan, settings.balanced, document.plan.validation.for_tuning()
