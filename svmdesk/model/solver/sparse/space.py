"""Sparse rows as a `Space`. Newton's method alone solves them, down to rounding error."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats, Sparse
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.solution import Solution
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.certificate import PrimalDual, certify, hidden_gap
from svmdesk.model.solver.dense.centring import centred
from svmdesk.model.solver.dense.separability import separator
from svmdesk.model.solver.merging import Merger, distinct_rows, refuse_clash
from svmdesk.model.solver.newton import Newton, step_scales, typical_width
from svmdesk.model.solver.problem import Problem, Start, Variables, sums
from svmdesk.model.solver.sparse.system import SparseSystem
from svmdesk.model.solver.trace import Trace
from svmdesk.runtime.blas_threads import one_thread

_MOST_STEPS = 400
_GROWTH = (2.0,)
_EASY_SIGMA = 60.0  # over the variance; a larger σ costs more iterations than it saves stages
_CAPS = (1e2, 1e5, 1e8)  # over the variance, in place of infinite bounds
_MOST_PROOF_CELLS = 5_000_000


class SparseRows:
    """K(x, z) = x·z. A solution's w has a weight for each feature."""

    has_units = True

    def __init__(self, X: Sparse) -> None:
        self._features = X.shape[1]
        self._used = np.flatnonzero(np.bincount(X.indices, minlength=1)) if X.nnz else np.arange(1)
        self._X = X
        if len(self._used) < X.shape[1]:  # only the indices change, so the values are shared
            places = np.zeros(X.shape[1], X.indices.dtype)
            places[self._used] = np.arange(len(self._used))
            shape = X.shape[0], len(self._used)
            self._X = type(X)((X.data, places[X.indices], X.indptr), shape=shape)

    def solve(self, problem: Problem, start: Start | None, trace: Trace) -> Solution:
        if start is not None and start.w is not None:
            start = replace(start, w=start.w[self._used])
        with one_thread():
            if start is not None:
                with trace.attempt():  # a start must never cost the answer
                    return self._solve(problem, start, trace)
            return self._solve(problem, Start(), trace)

    def reduction(self, problem: Problem, trace: Trace) -> None:
        """None: a rough fit raises σ too fast for conjugate gradients and is no quicker."""

    def _solve(self, problem: Problem, start: Start, trace: Trace) -> Solution:
        rows = problem.of_variables(distinct_rows(self._X, trace)[1])
        refuse_clash(problem, rows)
        merger = Merger.by_rows(problem, rows, trace)
        members = merger.members if problem.rows is None else problem.rows[merger.members]
        is_every_row = np.array_equal(members, np.arange(self._X.shape[0]))
        X, merged = self._X if is_every_row else self._X[members], merger.merged
        is_hard = bool(np.isinf(merged.high - merged.low).any())
        system = SparseSystem(X, np.ones(len(merged)) if is_hard else step_scales(merged), trace)
        for cap in np.divide(_CAPS, system.variance()) if is_hard else [np.inf]:
            low, high = np.maximum(merged.low, -cap), np.minimum(merged.high, cap)
            newton = Newton(system, replace(merged, low=low, high=high), trace)
            # A one-class residual has the units of K, so its σ must follow the variance alone.
            width = np.inf if merged.total else typical_width(newton.variables)
            newton.sigma = min(width, 1 / system.variance())
            if start.w is not None:
                newton.here = system.line(start.w, start.b)
                residuals = merged.targets - newton.here.scores
                guess = newton.variables.bounds_for(residuals)  # too large if the bounds have grown
                newton.centre = guess.clip(-newton.sigma, newton.sigma)
                newton.centre[np.abs(residuals) < tolerances.ON_MARGIN] /= 2
            found = _converge(newton, X)
            w = sums(self._used, found.w, self._features)
            with suppress(NotCertified):
                return certify(problem, replace(merger.restore(found, problem), w=w))
            if is_hard and merged.is_separation():
                _refuse_overlap(X, merger, found.beta, trace)
        raise NotCertified


def _converge(newton: Newton, X: Sparse) -> PrimalDual:
    """Run stages until every residual that calls for another β is negligible."""
    system, variables, last = newton.system, newton.variables, np.inf
    newton.largest_sigma = _EASY_SIGMA / system.variance()
    for _ in newton.stages(_MOST_STEPS, _GROWTH):
        here, beta = newton.here, newton.centre
        residuals = variables.targets - here.scores
        worst = float(np.abs(residuals[variables.bounds_for(residuals) != beta]).max(initial=0.0))
        if newton.is_exact and worst < tolerances.ON_MARGIN:
            sizes = type(X)((np.abs(X.data), X.indices, X.indptr), shape=X.shape)
            terms = float((sizes @ np.abs(here.w)).max()) + abs(here.b)
            band = tolerances.SPARSE_RESIDUAL * min(1.0, np.ptp(here.scores))
            band += tolerances.ROW_ROUNDING * terms
            drift = np.abs(X @ (X.T @ beta - here.w)).max()
            if worst <= band and drift <= tolerances.UNPOLISHED_SCORE * max(1.0, terms):
                return _candidate(variables, X, here.w, here.b, beta, 4 * band)
        if worst > last / 4 and newton.sigma >= newton.largest_sigma:
            newton.largest_sigma *= 2
        last = worst
    raise NotCertified


def _candidate(
    variables: Variables, X: Sparse, w: Floats, b: float, beta: Floats, band: float
) -> PrimalDual:
    """The candidate for the certificate. A residual or score within `band` of 0 becomes 0."""
    beta, targets = variables.snapped(beta, tolerances.AT_BOUND), variables.targets
    if abs(variables.exact_surplus(beta)) > tolerances.TOTAL * np.abs(beta).sum() / 2:
        beta = variables.with_total(beta)
    free, scores = variables.is_free(beta).nonzero()[0], np.asarray(X @ w)
    if np.abs(scores).max() <= 10 * band and not variables.total:
        w, scores, b = 0 * w, 0 * scores, float(targets[free[0]]) if free.size else b
    if not free.size:
        b += variables.central_shift(beta, targets - b - scores)
    true = targets - b - scores
    residuals = np.where(np.abs(scores + b) <= band, targets, true)
    residuals[np.abs(true) <= band] = 0
    dual_w, is_unique = np.asarray(X.T @ beta), len(free) <= 1 + len(np.unique(X[free].indices))
    found = PrimalDual(w, b, float(w @ w), residuals, beta, float(dual_w @ dual_w), True, is_unique)
    return replace(found, hidden_gap=hidden_gap(variables, found, true, np.zeros(len(true))))


def _refuse_overlap(X: Sparse, merger: Merger, beta: Floats, trace: Trace) -> None:
    """Raise NotSeparable if the rows with the largest β prove that no hard margin exists."""
    chosen = np.argsort(-np.abs(beta))[: np.count_nonzero(beta)]
    while len(chosen) * len(used := np.unique(X[chosen].indices)) > _MOST_PROOF_CELLS:
        chosen = chosen[: len(chosen) // 2]
    try:
        separator(centred(X[chosen][:, used].toarray(), merger.merged.part(chosen), trace), None)
    except NotSeparable as proof:
        raise proof.among(merger.members[chosen]) from None
