"""Train, draw and explain the support vector machine, exactly."""

from typing import Any

from svmdesk.api.functions import fit, load
from svmdesk.model.errors import NotSeparable

__all__ = ["NotSeparable", "fit", "load"]
__version__ = "2.0.0"


def __getattr__(name: str) -> Any:
    """`SVC` needs scikit-learn, which is slow to import and may be absent."""
    if name != "SVC":
        raise AttributeError(f"module 'svmdesk' has no attribute {name!r}")
    try:
        from svmdesk.api.estimator import SVC
    except ModuleNotFoundError as error:
        message = 'svmdesk.SVC needs scikit-learn: pip install ".[sklearn]"'
        raise ImportError(message) from error
    return SVC
