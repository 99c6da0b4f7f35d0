"""What the search for a document's best model starts from, and ranges over."""

from collections.abc import Iterator
from dataclasses import replace

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import split_of
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.feature_rules import identifier_suspects
from svmdesk.model.judging.folds import USUAL_FOLDS
from svmdesk.model.judging.standings import Scope, Search
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.progress import Watch
from svmdesk.model.settings import Settings


def without_columns(document: Document, columns: set[int]) -> Document:
    """Unless no feature would be left."""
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
    """Standardised, linear and RBF, over C and γ. Only the balancing is the user's."""
    settings = Settings(standardize=True, balanced=analysis.document.settings.balanced)
    fits_a_kernel = analysis.dataset.count <= MOST_KERNEL_ROWS
    return Scope(settings, ("linear", "rbf") if fits_a_kernel else ("linear",))


def find_best(analysis: Analysis, scope: Scope, watch: Watch) -> Iterator[Search]:
    """The standings as they come. Leaving one out would take too long for so many models."""
    from svmdesk.model.judging.search import search  # the window starts sooner without it

    folds = analysis.document.validation.folds or USUAL_FOLDS
    return search(split_of(analysis, folds), scope, watch)
