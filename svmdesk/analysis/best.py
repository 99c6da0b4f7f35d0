"""Sets up the search for a document's best model."""

from collections.abc import Iterator

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import tuning_split
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.settings import Settings
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.standings import Standings
from svmdesk.runtime.progress import Progress

_RARE_SHARE = 0.1


def has_a_rare_class(analysis: Analysis) -> bool:
    """Whether it is so rare that never predicting it would be hard to beat on accuracy."""
    sizes = analysis.dataset.classification.sizes
    return len(sizes) == 2 and min(sizes) < _RARE_SHARE * sum(sizes)


def search_balances(analysis: Analysis, wish: bool | None) -> bool:
    """Whether a search balances the classes.

    `wish` decides if it is given. Otherwise it does if the settings say so, or if a class is rare.
    """
    if wish is not None:
        return wish
    return analysis.document.settings.balanced or has_a_rare_class(analysis)


def widest_scope(analysis: Analysis, balanced: bool | None = None) -> Scope:
    """Linear and RBF models on standardised features."""
    settings = Settings(standardize=True, balanced=search_balances(analysis, balanced))
    fits_a_kernel = analysis.dataset.count <= MOST_KERNEL_ROWS
    return Scope(settings, ("linear", "rbf") if fits_a_kernel else ("linear",))


def find_best(analysis: Analysis, scope: Scope, progress: Progress) -> Iterator[Standings]:
    """Yield the standings of the search as it goes."""
    from svmdesk.model.tuning.search import search  # the window starts sooner without it

    return search(tuning_split(analysis, progress), scope, progress)
