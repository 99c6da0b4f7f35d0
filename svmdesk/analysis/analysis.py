"""What follows from a document: its points, and their optimum or the reason for none."""

from dataclasses import dataclass, replace
from functools import lru_cache

from svmdesk.data.choices import Choices, identifier_suspects
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.selection import Selection, select
from svmdesk.data.table import Table
from svmdesk.model.errors import InputError, NotCertified, NotSeparable
from svmdesk.model.exact import Exact, exact_answer
from svmdesk.model.learning.machine import Machine, train
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched

Outcome = Machine | NotSeparable | NotCertified | InputError | None


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    table: Table  # with the edits applied
    selection: Selection
    outcome: Outcome = None  # None until it is solved
    exact: Exact | None = None

    @property
    def points(self) -> Points:
        return self.selection.points

    @property
    def machine(self) -> Machine | None:
        return self.outcome if isinstance(self.outcome, Machine) else None

    @property
    def overlap(self) -> NotSeparable | None:
        return self.outcome if isinstance(self.outcome, NotSeparable) else None

    @property
    def suspects(self) -> list[str]:
        """The features that look like identifiers."""
        return _suspects(self.document.table, self.document.choices)

    def required_machine(self) -> Machine:
        """Raises the reason if there is none."""
        if isinstance(self.outcome, Exception):
            raise self.outcome
        assert self.outcome is not None
        return self.outcome


@lru_cache(maxsize=1)  # it is asked at every step of a drag
def _suspects(table: Table, choices: Choices) -> list[str]:
    return [table.columns[index].name for index in identifier_suspects(table, choices)]


def unsolved(document: Document, earlier: Analysis | None = None) -> Analysis:
    """The document's points, shared with an earlier analysis if they are the same."""
    if earlier is not None and document.same_points(earlier.document):
        return Analysis(document, earlier.table, earlier.selection)
    table = edited(document.table, document.edits)
    return Analysis(document, table, select(table, document.choices, document.edits.removed))


def solved(
    analysis: Analysis, earlier: Analysis | None = None, watch: Watch = unwatched
) -> Analysis:
    """The analysis with its outcome, starting from an earlier one's. Any thread may call it."""
    settings = analysis.document.settings
    if earlier is None or not earlier.document.same_columns(analysis.document):
        earlier = analysis
    unchanged = earlier.selection is analysis.selection and earlier.document.settings == settings
    if unchanged and earlier.outcome is not None:
        return replace(analysis, outcome=earlier.outcome, exact=earlier.exact)
    try:
        machine = train(analysis.points, settings, earlier.machine, watch)
    except (NotSeparable, NotCertified, InputError) as reason:
        return replace(analysis, outcome=reason.with_traceback(None))
    return replace(analysis, outcome=machine, exact=exact_answer(machine))
