"""Variables with the same row and target are solved as one, whose bounds are the sums of theirs."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix, Sparse
from svmdesk.model.errors import NotSeparable
from svmdesk.model.solver.certificate import PrimalDual
from svmdesk.model.solver.problem import Variables, sums
from svmdesk.model.solver.trace import chunks
from svmdesk.runtime.progress import Progress

_CELLS_AT_ONCE = 1 << 16


def distinct_rows(
    X: Matrix, progress: Progress, targets: Floats | None = None
) -> tuple[Indices, Indices]:
    """One row of each group of equal rows with equal targets, and each row's group."""
    if not isinstance(X, np.ndarray):
        X = _first_copies(X)[:, None].astype(np.float64)
    targets = np.zeros(len(X)) if targets is None else targets
    members, groups = _groups(row_hashes(X, progress) + targets)
    if len(members) < len(X):
        distinct, is_right = X[members], np.array_equal(targets[members][groups], targets)
        for run in chunks(len(X), 1 + _CELLS_AT_ONCE // X.shape[1], progress):
            if not (is_right and np.array_equal(distinct.take(groups[run], axis=0), X[run])):
                # Two different rows share a hash. Sorting whole rows is slow, but sure.
                rows = np.column_stack([X, targets]) + 0.0  # −0.0 becomes 0.0
                return np.unique(rows, axis=0, return_index=True, return_inverse=True)[1:]
    return members, groups


def _first_copies(X: Sparse) -> Indices:
    """For each sparse row, the first that equals it. Only rows with a common hash are compared."""
    groups = _groups(np.fmin(np.asarray(X @ _mixture(X.shape[1])), np.inf))[1]
    firsts = np.arange(X.shape[0])
    seen: dict[tuple[bytes, bytes], int] = {}
    for row in (np.bincount(groups)[groups] > 1).nonzero()[0].tolist():
        run = slice(X.indptr[row], X.indptr[row + 1])
        firsts[row] = seen.setdefault((X.indices[run].tobytes(), X.data[run].tobytes()), row)
    return firsts


def row_hashes(X: Floats, progress: Progress) -> Floats:
    """A random combination of each row's entries, which different rows will hardly share."""
    extent = np.abs(X[:: 1 + len(X) // 32]).max(axis=0)
    mixture = _mixture(X.shape[1]) / np.where(extent > 1e-150, extent, 1.0)
    hashes = np.empty(len(X))
    for run in chunks(len(X), 1 + _CELLS_AT_ONCE // X.shape[1], progress):
        # Unlike BLAS, einsum rounds every row alike, so equal rows get equal hashes.
        np.einsum("ij,j->i", np.ascontiguousarray(X[run]), mixture, out=hashes[run])
    return np.fmin(hashes, np.inf)  # with no NaN, which equals nothing


@lru_cache(maxsize=8)
def _mixture(count: int) -> Floats:
    return np.random.default_rng(0).uniform(1, 2, count)


def _groups(keys: Floats) -> tuple[Indices, Indices]:
    """The index of one key of each value, and each key's index among those."""
    ordered = np.sort(keys)
    if (is_new := ordered[1:] != ordered[:-1]).all():
        return np.arange(len(keys)), np.arange(len(keys))
    distinct = ordered[np.append(True, is_new)]
    # Sorting indices is slower than a fine table, in which few values seldom share a cell.
    with np.errstate(all="ignore"):
        scale = len(keys) / np.float64(distinct[-1] - distinct[0])
        cells = np.floor((distinct - distinct[0]) * scale)
    if np.isfinite(cells).all() and (cells[1:] > cells[:-1]).all():
        table = np.empty(int(cells[-1]) + 1, np.intp)
        table[cells.astype(np.intp)] = np.arange(len(distinct))
        groups = table[((keys - distinct[0]) * scale).astype(np.intp)]
    else:
        groups = np.unique(keys, return_inverse=True)[1]
    members = np.empty(len(distinct), np.intp)
    members[groups] = np.arange(len(keys))
    return members, groups


@dataclass(frozen=True, eq=False)
class Merger:
    """The merged variables, and the way back to the original ones."""

    merged: Variables
    members: Indices  # one variable of each group
    groups: Indices  # each variable's group

    @classmethod
    def of(cls, variables: Variables, members: Indices, groups: Indices) -> "Merger":
        low, high = sums(groups, variables.low), sums(groups, variables.high)
        merged = Variables(variables.targets[members], low, high, variables.total)
        return cls(merged, members, groups)

    @classmethod
    def by_rows(cls, variables: Variables, rows: Indices, progress: Progress) -> "Merger":
        """Given each variable's index among the distinct rows."""
        if np.array_equal(rows, np.arange(len(rows))):  # every variable has a row of its own
            return cls(variables, rows, rows)
        numbers = rows[:, None].astype(np.float64)
        return cls.of(variables, *distinct_rows(numbers, progress, variables.targets))

    def restore(self, found: PrimalDual, variables: Variables, factor: float = 1.0) -> PrimalDual:
        """The candidate for all the variables, with this factor on their bounds."""
        if self.merged is variables:
            return found
        scaled = replace(self, merged=self.merged.scaled(factor))
        beta = scaled.share(found.beta, variables.scaled(factor))
        is_shared = (np.bincount(self.groups)[scaled.merged.is_free(found.beta)] > 1).any()
        residuals, is_unique = found.residuals[self.groups], found.is_unique and not is_shared
        return replace(found, beta=beta, residuals=residuals, is_unique=is_unique)

    def share(self, beta: Floats, variables: Variables) -> Floats:
        """Each group's β in equal parts, as far as the bounds allow, which has the least norm."""
        shares = variables.clip(np.where(beta == 0, 0.0, np.copysign(np.inf, beta))[self.groups])
        sharing = self.merged.is_free(beta)[self.groups].nonzero()[0]
        left = beta.copy()
        while sharing.size:
            groups = self.groups[sharing]
            level = (left / np.maximum(np.bincount(groups, minlength=len(beta)), 1))[groups]
            is_full = np.abs(level) >= np.abs(shares[sharing])
            if not is_full.any():
                shares[sharing] = level
                break
            left -= sums(groups[is_full], shares[sharing[is_full]], len(beta))
            sharing = sharing[~is_full]
        return shares


def refuse_clash(variables: Variables, rows: Indices) -> None:
    """Raise NotSeparable if infinite bounds ask one row's score to be both higher and lower."""
    floors, ceilings = np.isinf(variables.high).nonzero()[0], np.isinf(variables.low).nonzero()[0]
    if not (floors.size and ceilings.size):
        return
    highest = np.full(rows.max() + 1, -np.inf)
    np.maximum.at(highest, rows[floors], variables.targets[floors])
    for ceiling in ceilings[variables.targets[ceilings] < highest[rows[ceilings]]][:1]:
        sharing = floors[rows[floors] == rows[ceiling]]
        floor = sharing[variables.targets[sharing].argmax()]
        raise NotSeparable(np.sort([ceiling, floor]), np.ones(2))
