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

    @property
    def name(self) -> str:
        if self.value is None:
            return self.column
        return f"{self.column} = {self.value}" if self.value else f"{self.column} is missing"


def features_of(encoder: Encoder) -> list[Feature]:
    features = []
    for index, (column, values) in enumerate(zip(encoder.columns, encoder.values, strict=True)):
        if values is None:
            median = None if encoder.medians is None else float(encoder.medians[index])
            features.append(Feature(column, None, median))
        else:
            features += [Feature(column, value, None) for value in values]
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
