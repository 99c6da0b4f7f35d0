"""A boundary that is kept for comparison."""

from dataclasses import dataclass

from svmdesk.model.kernel import Kernel


@dataclass(frozen=True)
class Pin:
    """A score in plain numbers, so that it outlives the points and settings that it came from.

    With u = (x − offset)/scale, it is weights·u + b, or with a kernel Σ weightᵢ K(vectorᵢ, u) + b.
    """

    title: str  # its settings, such as “C = 1”
    features: tuple[int, ...]  # the one or two columns that it belongs to
    weights: tuple[float, ...]
    b: float
    offset: tuple[float, ...]
    scale: tuple[float, ...]
    kernel: Kernel | None = None
    vectors: tuple[tuple[float, ...], ...] = ()
