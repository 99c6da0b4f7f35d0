"""Variables with the same row and target are solved as one, whose bounds are the sums of theirs."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.progress import Watch
from svmdesk.model.solver.certificate import Candidate
from svmdesk.model.solver.problem import Variables, sums

_CELLS_AT_ONCE = 1 << 16


def distinct_rows(X: Floats, watch: Watch) -> tuple[Indices, Indices]:
    """One row of each set of equal rows, and each row's set. The rows' order does not matter."""
    members, groups = _groups(row_hashes(X, watch))
    if len(members) < len(X):
        distinct = X[members]
        for run in _runs(X):
            watch(None)
            if not np.array_equal(distinct.take(groups[run], axis=0), X[run]):
                # Two different rows share a hash. Sorting whole rows is slow, but sure.
                return np.unique(X + 0.0, axis=0, return_index=True, return_inverse=True)[1:]
    return members, groups


def row_hashes(X: Floats, watch: Watch) -> NDArray[np.uint64]:
    """Integer arithmetic gives equal rows equal hashes, which a product in BLAS does not."""
    hashes = np.empty(len(X), np.uint64)
    for run in _runs(X):
        watch(None)
        bits = np.add(X[run], 0.0, order="C").view(np.uint64)  # −0.0 becomes 0.0
        bits ^= bits >> np.uint64(32)  # whole numbers have only zeros in their low bits
        hashes[run] = np.einsum("ij,j->i", bits, _multipliers(X.shape[1]))
    return hashes


@cache
def _multipliers(count: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(1 << 63, size=count, dtype=np.uint64) | np.uint64(1)


def _runs(X: Floats) -> list[slice]:
    step = 1 + _CELLS_AT_ONCE // X.shape[1]
    return [slice(first, first + step) for first in range(0, len(X), step)]


def _groups(keys: NDArray[Any]) -> tuple[Indices, Indices]:
    """The index of one key of each value, and each key's rank among the values."""
    ordered = np.sort(keys)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    # A binary search is slow on shuffled keys, so it is avoided where that is easy.
    if len(distinct) <= 2:
        groups = (keys != distinct[0]).astype(np.intp)
    elif keys.dtype == np.intp and distinct[-1] < 4 * len(keys):
        ranks = np.empty(distinct[-1] + 1, np.intp)
        ranks[distinct] = np.arange(len(distinct))
        groups = ranks[keys]
    else:
        groups = distinct.searchsorted(keys)
    members = np.empty(len(distinct), np.intp)
    members[groups] = np.arange(len(keys))
    return members, groups


@dataclass(frozen=True, eq=False)
class Merger:
    merged: Variables
    members: Indices  # one variable of each group
    groups: Indices  # each variable's group

    @classmethod
    def of(cls, variables: Variables, rows: Indices) -> "Merger":
        """`rows` has a number for each variable, which is the same where their rows are equal."""
        if rows.max() + 1 == len(rows):  # every variable has a row of its own
            members, groups = rows.argsort(), rows
        else:
            targets, ranks = _groups(variables.targets)
            members, groups = _groups(rows * len(targets) + ranks)
        low, high = sums(groups, variables.low), sums(groups, variables.high)
        merged = Variables(variables.targets[members], low, high, variables.total)
        return cls(merged, members, groups)

    def restore(self, found: Candidate, variables: Variables, factor: float = 1.0) -> Candidate:
        """The candidate for all the variables, with this factor on their bounds."""
        scaled = replace(self, merged=self.merged.scaled(factor))
        beta = scaled.share(found.beta, variables.scaled(factor))
        return replace(found, beta=beta, residuals=found.residuals[self.groups])

    def share(self, beta: Floats, variables: Variables) -> Floats:
        """Each group's β in equal parts, as far as the bounds allow, which has the least norm."""
        if len(self.members) == len(self.groups):
            return beta[self.groups]
        shares = variables.bounds_for(beta[self.groups])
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
        is_zero = beta == 0  # its sign says nothing about which bound it is at
        return np.where(is_zero[self.groups], 0.0, shares) if is_zero.any() else shares
