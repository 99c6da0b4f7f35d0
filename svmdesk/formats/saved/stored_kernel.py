"""Converts a kernel to and from the JSON object that projects and model files store."""

from typing import Any

from svmdesk.formats.saved.json_checks import finite_numbers, of_type, require
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.registry import KERNEL_CLASSES, make_kernel
from svmdesk.model.settings import HIGHEST_DEGREE


def kernel_as_json(kernel: Kernel) -> dict[str, Any]:
    """The formats require a degree and a coef0 even of a kernel that has neither."""
    return {
        "name": kernel.name,
        "gamma": kernel.gamma,
        "degree": 2,
        "coef0": 1.0,
    } | kernel.parameters


def kernel_from_json(stored: Any) -> Kernel:
    gamma, coef0 = finite_numbers([stored["gamma"], stored["coef0"]], 2)
    require(of_type(str, stored["name"]) in KERNEL_CLASSES and gamma > 0 and coef0 >= 0)
    require(1 <= of_type(int, stored["degree"]) <= HIGHEST_DEGREE)
    return make_kernel(stored["name"], gamma=gamma, degree=stored["degree"], coef0=coef0)
