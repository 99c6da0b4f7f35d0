"""Tames skewed features, so that a few huge values do not squeeze all the others together."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Floats

_LEAST_SKEWNESS = 1.0
_DEVIATION_OVER_WIDTH = 4


@dataclass(frozen=True)
class Taming:
    """Each of these features becomes asinh((x − centre)/width).

    That is nearly linear within a width of the centre, and logarithmic beyond it.
    """

    features: tuple[int, ...]
    centres: tuple[float, ...]
    widths: tuple[float, ...]

    @staticmethod
    def learn(X: Floats) -> "Taming | None":
        """None if no feature is skewed. One of two values has no tail, and is left as it is."""
        low, high = X.min(axis=0), X.max(axis=0)
        candidates = np.flatnonzero(((low < X) & (high > X)).any(axis=0))
        Z = (X - low)[:, candidates] / (high - low)[candidates]  # so that no cube overflows
        Z -= Z.mean(axis=0)
        is_skewed = np.abs((Z * Z * Z).mean(axis=0)) > _LEAST_SKEWNESS * Z.std(axis=0) ** 3
        if not (features := candidates[is_skewed]).size:
            return None
        centres = np.median(X[:, features], axis=0)
        widths = np.abs(X[:, features] - centres).mean(axis=0) / _DEVIATION_OVER_WIDTH
        return Taming(tuple(features.tolist()), tuple(centres.tolist()), tuple(widths.tolist()))

    def applied(self, X: Floats) -> Floats:
        tamed, features = np.array(X, np.float64), list(self.features)
        with np.errstate(over="ignore"):
            tamed[..., features] = np.arcsinh((X[..., features] - self.centres) / self.widths)
        return tamed
