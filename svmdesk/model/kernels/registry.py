"""The list of kernels, in the order in which they are offered."""

from typing import Any

from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.laplace import LaplaceKernel
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.rbf import RBFKernel

_KERNELS: tuple[type[Kernel], ...] = (
    PolynomialKernel,
    RBFKernel,
    LaplaceKernel,
)
KERNEL_CLASSES = {kernel.name: kernel for kernel in _KERNELS}


def make_kernel(name: str, **parameters: Any) -> Kernel:
    """The kernel of this name. Parameters that it does not have are ignored."""
    kernel = KERNEL_CLASSES[name]
    return kernel(**{key: parameters[key] for key in kernel.parameter_names()})


def kernels_with(parameter: str) -> list[str]:
    """The names of the kernels that have this parameter."""
    return [kernel.name for kernel in _KERNELS if parameter in kernel.parameter_names()]
