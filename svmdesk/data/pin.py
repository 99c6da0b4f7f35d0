"""A decision boundary that the user has pinned, to compare later ones with it."""

from dataclasses import dataclass

from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.taming import Taming


@dataclass(frozen=True)
class Pin:
    """A decision function stored as plain numbers, so that later edits do not change it.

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
    taming: Taming | None = None  # applied to x first; only a kernel has one
