"""Train, draw and explain the linear support vector machine, exactly."""

__version__ = "1.0.0"
