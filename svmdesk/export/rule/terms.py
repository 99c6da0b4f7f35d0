"""The features and numbers that the forms of the rule are written with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from svmdesk.data.table import number_text
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import signed_sum


@dataclass(frozen=True)
class Feature:
    column: str
    value: str | None  # the category that sets it to 1: "" for a gap, None in a column of numbers
    median: float | None  # fills a gap in a column of numbers
    days: tuple[float, float] | None = None  # for a number of days, its centre and its spread

    @property
    def name(self) -> str:
        if self.value is None:
            return self.column
        return f"{self.column} = {self.value}" if self.value else f"{self.column} is missing"


def features_of(encoder: Encoder) -> list[Feature]:
    features = []
    for column, part, _ in encoder.layout():
        name = part.name(encoder.columns[column])
        if part.values is not None:
            features += [Feature(name, value, None) for value in part.values]
            continue
        median = None if part.median is None else (part.median - part.centre) / part.spread
        is_days = bool(part.aspect) and part.has_range
        features.append(
            Feature(name, None, median, (part.centre, part.spread) if is_days else None)
        )
    return features


def digits(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return number_text(value).replace("e+", "e")


def linear_sum(
    machine: LinearMachine, factors: Sequence[str], format_number: Callable[[str], str] = str
) -> str:
    """w·x + b without its zero terms. Each factor starts with its operator, as in “ × age”."""
    pairs = zip([*machine.w.tolist(), machine.b], [*factors, ""], strict=True)
    terms = [(w < 0, format_number(digits(abs(w))) + factor) for w, factor in pairs if w]
    return signed_sum(terms, "-") if terms else "0"
