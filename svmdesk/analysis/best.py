"""Sets up the search for a document's best model."""

from collections.abc import Iterator
from dataclasses import replace

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import tuning_split
from svmdesk.model.learning.column_weights import why_not_weighed
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.standings import Standings
from svmdesk.runtime.progress import Progress

_RARE_SHARE = 0.1
# Of rows² × features. Laplace's distances are no matrix product, and so are far slower than RBF's.
_MOST_LAPLACE_TERMS = 1e10
# Among thousands of sparse features a kernel seldom beats a linear model, which is far quicker.
_MOST_SPARSE_KERNEL_ROWS = 2000
# Any of these makes each fit slow, so fewer families are tried.
_MANY_ROWS, _MANY_TERMS, _MANY_MACHINES = 10_000, 1e9, 10


def has_a_rare_class(analysis: Analysis) -> bool:
    """Whether it is so rare that never predicting it would be hard to beat on accuracy."""
    if not analysis.dataset.task.uses("balanced"):
        return False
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
    """Linear, RBF and Laplace models on standardised features, if the table's size allows."""
    points, task = analysis.all_points, analysis.dataset.task
    kernels: tuple[str, ...] = ("rbf", "laplace")
    terms = points.count**2 * len(points.features)
    if points.count > MOST_KERNEL_ROWS:
        kernels = ()
    elif analysis.dataset.is_sparse:
        kernels = ("rbf",) if points.count <= _MOST_SPARSE_KERNEL_ROWS else ()
    elif terms > _MOST_LAPLACE_TERMS:
        kernels = ("rbf",)
    plain = weighed = kernels
    is_large = points.count > _MANY_ROWS or terms > _MANY_TERMS
    has_many_machines = len(task.parts) >= _MANY_MACHINES
    if is_large and has_many_machines:
        plain, weighed = kernels[:1], ()
    elif is_large or has_many_machines:
        plain, weighed = kernels[:1], kernels[-1:]  # the two families that differ most
    if analysis.dataset.is_sparse or why_not_weighed(analysis.encoder, points):
        weighed = ()
    balanced = search_balances(analysis, balanced)
    settings = replace(task.DEFAULTS, standardize=True, balanced=balanced)
    return Scope(settings, ("linear", *plain), False, weighed, task.uses("log_target"))


def find_best(analysis: Analysis, scope: Scope, progress: Progress) -> Iterator[Standings]:
    """Yield the standings of the search as it goes."""
    from svmdesk.model.tuning.search import search  # the window starts sooner without it
    from svmdesk.model.tuning.tuner import require_a_label

    require_a_label(analysis.dataset)
    return search(tuning_split(analysis, progress), scope, progress)
