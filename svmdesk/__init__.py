"""Train, draw and explain the support vector machine, exactly."""

from importlib import import_module
from typing import Any

from svmdesk.api.functions import fit, load
from svmdesk.model.errors import NotSeparable

__all__ = ["NotSeparable", "fit", "load"]
__version__ = "3.0.0"

_ESTIMATOR_MODULES = {"SVC": "svc", "SVR": "svr", "OneClassSVM": "one_class"}


def __getattr__(name: str) -> Any:
    """The estimators need scikit-learn, which is slow to import and may be absent."""
    if name not in _ESTIMATOR_MODULES:
        raise AttributeError(f"module 'svmdesk' has no attribute {name!r}")
    try:
        return getattr(import_module(f"svmdesk.api.estimators.{_ESTIMATOR_MODULES[name]}"), name)
    except ModuleNotFoundError as error:
        message = f'svmdesk.{name} needs scikit-learn: pip install ".[sklearn]"'
        raise ImportError(message) from error
