"""Validates values from a JSON file that may be damaged, raising ValueError or TypeError."""

import math
from typing import Any, TypeVar

_T = TypeVar("_T")


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the file contradicts itself")


def of_type(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value


def optional(kind: type[_T], value: object) -> _T | None:
    return None if value is None else of_type(kind, value)


def finite_numbers(values: Any, count: int) -> tuple[Any, ...]:
    require(len(values) == count and all(map(math.isfinite, values)))
    return tuple(map(float, values))


def optional_number(value: object) -> float | None:
    return None if value is None else float(finite_numbers([value], 1)[0])
