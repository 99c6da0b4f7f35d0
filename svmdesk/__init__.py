"""Train, draw and explain the linear support vector machine, exactly."""

from svmdesk.api import fit
from svmdesk.model.errors import NotSeparable

__all__ = ["NotSeparable", "fit"]
__version__ = "1.0.0"
