"""The parts that every form of the rule is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from svmdesk.data.table import number_text
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.phrasing.notation import signed_sum


@dataclass(frozen=True)
class Feature:
    place: int  # of its column, among those in use
    column: str
    value: str | None  # it is 1 where its column has this text; empty for a gap
    median: float | None  # what fills a gap in a column of numbers

    @property
    def name(self) -> str:
        if self.value is None:
            return self.column
        return f"{self.column} = {self.value}" if self.value else f"{self.column} is missing"


def features_of(encoder: Encoder) -> list[Feature]:
    features = []
    for place, (column, values) in enumerate(zip(encoder.columns, encoder.values, strict=True)):
        if values is None:
            median = None if encoder.medians is None else float(encoder.medians[place])
            features.append(Feature(place, column, None, median))
        else:
            features += [Feature(place, column, value, None) for value in values]
    return features


def digits(value: float) -> str:
    """All of them."""
    return number_text(value).replace("e+", "e")


def linear_sum(
    machine: LinearMachine, factors: Sequence[str], spell: Callable[[str], str] = str
) -> str:
    """w·x + b without its zero terms. Each factor starts with its sign of multiplication."""
    pairs = zip([*machine.w.tolist(), machine.b], [*factors, ""], strict=True)
    terms = [(w < 0, spell(digits(abs(w))) + factor) for w, factor in pairs if w]
    return signed_sum(terms, "-") if terms else "0"
