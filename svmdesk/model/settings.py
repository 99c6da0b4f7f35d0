"""The training settings that a user chooses."""

from dataclasses import dataclass, fields, replace
from operator import attrgetter
from typing import Any

from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.registry import KERNEL_CLASSES

KernelName = str  # one of KERNELS

KERNELS: tuple[KernelName, ...] = ("linear", *KERNEL_CLASSES)
HIGHEST_DEGREE = 10


@dataclass(frozen=True)
class Settings:
    hard: bool = False
    # None means the task's default, which may depend on the rows: see `Task.cost`.
    C: float | None = 1.0  # unused by a hard margin, but kept for a return to the soft one
    standardize: bool = False
    balanced: bool = False
    kernel: KernelName = "linear"
    gamma: float | None = None  # None means the kernel's default, which may depend on the data
    degree: int = 2
    coef0: float = 1.0
    threshold: float = 0.0  # with two classes, the lowest score predicted +1; unused in training
    epsilon: float | None = None  # the half-width of regression's tube; None means the default
    log_target: bool = False  # whether regression fits the logarithm of the label
    nu: float = 0.1  # the largest share of the training rows that may be outliers
    weigh_columns: bool = False

    def __post_init__(self) -> None:
        if self.weigh_columns:  # the weights are learned for standardised features
            object.__setattr__(self, "standardize", True)

    def changed(self, **values: Any) -> "Settings":
        """A copy with these values. Any other value whose meaning they change is reset."""
        stale: dict[str, Any] = {}
        if values.get("kernel", self.kernel) != self.kernel:
            stale |= {"gamma": None}
        if values.get("log_target", self.log_target) != self.log_target:
            stale |= {"C": None, "epsilon": None}  # they are in the units of what is fitted
        return replace(self, **stale | values)

    def is_a_slide_from(self, other: "Settings") -> bool:
        """Whether they differ, but only in C, γ, ε or ν, which the window sets by sliders."""
        return self != other and _ALL_BUT_SLIDERS(self) == _ALL_BUT_SLIDERS(other)

    @property
    def given_cost(self) -> float:
        """C, for code that never meets a default: that of classes, or of a grid's candidates."""
        assert self.C is not None
        return self.C

    @property
    def is_linear(self) -> bool:
        return self.kernel == "linear"

    @property
    def kernel_class(self) -> type[Kernel] | None:
        """None for the linear machine, which is solved for w and needs no kernel."""
        return None if self.is_linear else KERNEL_CLASSES[self.kernel]

    def uses(self, parameter: str) -> bool:
        """Whether the chosen kernel has this parameter: "gamma", "degree" or "coef0"."""
        kernel = self.kernel_class
        return kernel is not None and parameter in kernel.parameter_names()


_SLID = "C", "gamma", "epsilon", "nu"  # the settings that have sliders
_ALL_BUT_SLIDERS = attrgetter(*(each.name for each in fields(Settings) if each.name not in _SLID))
