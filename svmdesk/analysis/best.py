"""Sets up the search for a document's best model."""

from collections.abc import Iterator

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import tuning_split
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.settings import Settings
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.standings import Standings
from svmdesk.runtime.progress import Progress


def widest_scope(analysis: Analysis) -> Scope:
    """Linear and RBF models on standardised features. Of the settings, only balancing is kept."""
    settings = Settings(standardize=True, balanced=analysis.document.settings.balanced)
    fits_a_kernel = analysis.dataset.count <= MOST_KERNEL_ROWS
    return Scope(settings, ("linear", "rbf") if fits_a_kernel else ("linear",))


def find_best(analysis: Analysis, scope: Scope, progress: Progress) -> Iterator[Standings]:
    """Yield the standings of the search as it goes."""
    from svmdesk.model.tuning.search import search  # the window starts sooner without it

    return search(tuning_split(analysis), scope, progress)
