"""What the user sets of the problem."""

from dataclasses import dataclass
from typing import Literal, get_args

KernelName = Literal["linear", "poly", "rbf"]

KERNELS: tuple[KernelName, ...] = get_args(KernelName)
HIGHEST_DEGREE = 10


@dataclass(frozen=True)
class Settings:
    hard: bool = False
    C: float = 1.0  # kept while the margin is hard, for the way back
    standardize: bool = False
    balanced: bool = False
    kernel: KernelName = "linear"
    gamma: float | None = None  # None is the kernel's default, which for RBF follows the data
    degree: int = 2
    coef0: float = 1.0
    threshold: float = 0.0  # of two classes: the least score that is +1. It moves no optimum.

    @property
    def is_linear(self) -> bool:
        return self.kernel == "linear"
