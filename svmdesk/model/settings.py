"""What the user sets of the problem."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    hard: bool = False
    C: float = 1.0  # kept while the margin is hard, for the way back
    standardize: bool = False
    balanced: bool = False
