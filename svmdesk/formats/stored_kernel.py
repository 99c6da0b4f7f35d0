"""A kernel as projects and model files store it."""

from typing import Any

from svmdesk.formats.checked import finite_numbers, of_type, require
from svmdesk.model.kernel import Kernel
from svmdesk.model.settings import HIGHEST_DEGREE


def described_kernel(kernel: Kernel) -> dict[str, Any]:
    return {
        "name": kernel.name,
        "gamma": kernel.gamma,
        "degree": kernel.degree,
        "coef0": kernel.coef0,
    }


def kernel_from(described: Any) -> Kernel:
    gamma, coef0 = finite_numbers([described["gamma"], described["coef0"]], 2)
    require(described["name"] in ("poly", "rbf") and gamma > 0 and coef0 >= 0)
    require(1 <= of_type(int, described["degree"]) <= HIGHEST_DEGREE)
    return Kernel(described["name"], gamma, described["degree"], coef0)
