"""Sets up the search for a document's best model: its columns and its candidates."""

from collections.abc import Iterator
from dataclasses import replace

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import tuning_split
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.feature_rules import identifier_suspects
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.settings import Settings
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.standings import Standings
from svmdesk.runtime.progress import Progress


def without_columns(document: Document, columns: set[int]) -> Document:
    """The document without these features, or unchanged if no feature would be left."""
    choices = document.choices
    kept = tuple(index for index in choices.features if index not in columns)
    if not kept or kept == choices.features:
        return document
    table = edited(document.table, document.edits)
    return replace(document, choices=choices.with_features(table, kept))


def without_identifiers(document: Document) -> Document:
    suspects = identifier_suspects(document.table, document.choices)
    return without_columns(document, set(suspects))


def widest_scope(analysis: Analysis) -> Scope:
    """Linear and RBF models on standardised features. Of the settings, only balancing is kept."""
    settings = Settings(standardize=True, balanced=analysis.document.settings.balanced)
    fits_a_kernel = analysis.dataset.count <= MOST_KERNEL_ROWS
    return Scope(settings, ("linear", "rbf") if fits_a_kernel else ("linear",))


def find_best(analysis: Analysis, scope: Scope, progress: Progress) -> Iterator[Standings]:
    """Yield the standings of the search as it goes."""
    from svmdesk.model.tuning.search import search  # the window starts sooner without it

    return search(tuning_split(analysis), scope, progress)
