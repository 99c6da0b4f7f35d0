"""Converts a kernel to and from the JSON object that projects and model files store."""

from typing import Any

from svmdesk.formats.saved.json_checks import finite_numbers, of_type, require
from svmdesk.model.kernel import Kernel
from svmdesk.model.settings import HIGHEST_DEGREE


def kernel_as_json(kernel: Kernel) -> dict[str, Any]:
    return {
        "name": kernel.name,
        "gamma": kernel.gamma,
        "degree": kernel.degree,
        "coef0": kernel.coef0,
    }


def kernel_from_json(stored: Any) -> Kernel:
    gamma, coef0 = finite_numbers([stored["gamma"], stored["coef0"]], 2)
    require(stored["name"] in ("poly", "rbf") and gamma > 0 and coef0 >= 0)
    require(1 <= of_type(int, stored["degree"]) <= HIGHEST_DEGREE)
    return Kernel(stored["name"], gamma, stored["degree"], coef0)
