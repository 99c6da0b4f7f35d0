"""Words one row's prediction, and the steps that lead to it from the typical one."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmdesk.analysis.listing import Case
from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.classes import class_key
from svmdesk.data.spelling import read_number
from svmdesk.data.wording import counted, shortened
from svmdesk.model.learning.explanation import Explanation
from svmdesk.model.tasks.outliers import Flag
from svmdesk.model.tasks.regression import Estimate
from svmdesk.model.tasks.voting import Vote
from svmdesk.phrasing.evaluations.lead import event_of
from svmdesk.phrasing.listing import chance, class_name
from svmdesk.phrasing.notation import number, span
from svmdesk.phrasing.reasons import term_name

_LONGEST_CELL, _LONGEST_NUMBER = 22, 8
_CLASSES_NAMED = 3
_LEAST_SHARE = 0.005  # of all the parts' sizes; smaller parts are pooled
_NEARLY_EVEN = 0.1  # a cut-off nearer to a probability of a half needs no remark


class Step(NamedTuple):
    """A bar of the waterfall. The first and the last are levels, which start where they end."""

    name: str
    start: float
    end: float
    text: str


@dataclass(frozen=True, eq=False)
class Waterfall:
    case: Case
    explanation: Explanation

    @property
    def threshold(self) -> float | None:
        """The score at which the prediction changes, if there are classes."""
        rule = self.case.prediction.model.predictor.rule
        if not rule.classes:
            return None
        return rule.threshold if isinstance(rule, Vote) and len(rule.classes) == 2 else 0.0

    @property
    def directions(self) -> tuple[str, str]:
        """What lower and higher scores mean."""
        model = self.case.prediction.model
        if not model.classes:
            return "lower", "higher"
        low, high = (_class_words(model)[index] for index in self.explanation.sides)
        return (high, low) if isinstance(model.predictor.rule, Flag) else (low, high)

    def steps(self, most: int) -> list[Step]:
        """The typical score, at most so many parts, and the row's own score."""
        found, sizes = self.explanation, np.abs(self.explanation.parts)
        total = sizes.sum() + abs(found.rest)
        has_rest, count = abs(found.rest) > 1e-9 * total, len(sizes)
        named = min(int(np.count_nonzero(sizes >= _LEAST_SHARE * total)), most - 1)
        if named == count - 1 and not has_rest:  # a pool of one would only hide its name
            named = count
        names = [self._name(term) for term in found.terms[:named].tolist()]
        parts = found.parts[:named].tolist()
        if named < count or has_rest:
            names.append(self._pool_name(named, has_rest))
            parts.append(float(found.parts[named:].sum()) + found.rest)
        levels = (found.typical + np.cumsum([0.0, *parts])).tolist()
        first, *texts, last = self._texts(parts)
        start = "Average row" if found.is_from_average else "Nearest usual row"
        if self.case.prediction.model.lone_text and found.is_from_average:
            start = "A text without words"
        return [
            Step(start, found.typical, found.typical, first),
            *map(Step, names, levels, levels[1:], texts),
            Step("This row", found.score, found.score, last),
        ]

    def _name(self, term: int) -> str:
        encoder = self.case.prediction.model.predictor.encoder
        name, feature = term_name(encoder, term), int(encoder.terms.searchsorted(term))
        if encoder.is_word[feature]:
            return name
        cell = self.case.cell(int(encoder.sources[feature]))
        if len(cell) > _LONGEST_NUMBER and "." in cell and (value := read_number(cell, ".")):
            cell = number(value)
        return f"{name} = {shortened(cell, _LONGEST_CELL) or '(missing)'}"

    def _pool_name(self, named: int, has_rest: bool) -> str:
        encoder = self.case.prediction.model.predictor.encoder
        is_word = encoder.is_word[encoder.terms.searchsorted(self.explanation.terms)]
        columns = int(np.count_nonzero(~is_word[named:]))
        if has_rest:  # also every column that the row lacks
            all_columns = len(encoder.term_names) - int(encoder.is_word.sum())
            columns = all_columns - int(np.count_nonzero(~is_word[:named]))
        counts = (columns, "other column"), (int(is_word[named:].sum()), "other word")
        return ", ".join(counted(count, noun) for count, noun in counts if count)

    def _texts(self, parts: list[float]) -> list[str]:
        typical, score = self.explanation.typical, self.explanation.score
        if self.case.prediction.model.predictor.rule != Estimate(log_target=True):
            return _adding_up(typical, parts, score)
        with np.errstate(over="ignore"):
            first, *factors, last = map(number, np.exp([typical, *parts, score]).tolist())
        return [first, *(f"×{factor}" for factor in factors), last]


def waterfall_of(case: Case) -> Waterfall | None:
    """None for a row without a prediction, one without parts, or one whose score overflows."""
    found = case.explanation
    if found is None or found.is_flat:
        return None
    if not np.isfinite([found.typical, found.score, found.parts.sum()]).all():
        return None
    return Waterfall(case, found)


def answer(case: Case) -> tuple[str, str]:
    """The prediction in a word or two, and a line on how sure it is."""
    headline, *details = _answer(case)
    if case.explanation is not None:
        if gaps := int(case.prediction.gaps[case.row]):
            details.append(f"{counted(gaps, 'gap')} {'was' if gaps == 1 else 'were'} filled.")
        if case.explanation.is_flat:
            details.append("No column moves its score.")
    return headline, " ".join(filter(None, details))


def _event(model: TrainedModel) -> str | None:
    """The label in words, if it names an event that the +1 class has, and the other has not."""
    if model.plan.label is None or len(model.classes) != 2:
        return None
    return event_of(model.schema.names[model.plan.label], model.classes[1], model.classes)


def _class_words(model: TrainedModel) -> list[str]:
    if event := _event(model):
        return [f"no {event}", event]
    return [class_name(name) for name in model.classes]


def _answer(case: Case) -> tuple[str, str]:
    prediction, model = case.prediction, case.prediction.model
    if case.explanation is None:
        return "No prediction", ""
    rule, label = model.predictor.rule, model.plan.label
    if isinstance(rule, Flag) or label is None:
        score = number(case.explanation.score, 3)
        verdict = model.classes[int(case.predicted)].capitalize()
        return verdict, f"Its score is {score}, and a row below 0 is unusual."
    subject = f"{class_name(model.schema.names[label])}: " if model.schema.has_header else ""
    if not isinstance(rule, Vote):
        detail = ""
        if prediction.interval is not None:
            low, high = (end[prediction.positions[case.row]] for end in prediction.interval)
            detail = f"90% interval: {span(low, high)}."
        return f"{subject}{number(case.predicted)}", detail
    names, event = _class_words(model), _event(model)
    name = names[int(case.predicted)]
    if event:
        headline = f"Predicted: {name}"
    else:  # a bare 0 would read as an amount
        headline = f"{subject}{'class ' * isinstance(class_key(name), float)}{name}"
    if (found := case.probabilities) is None:
        return headline, ""
    if len(names) > 2:
        likeliest = np.argsort(-found, kind="stable")[:_CLASSES_NAMED].tolist()
        return headline, ", ".join(f"“{names[i]}” {chance(found[i])}" for i in likeliest) + "."
    positive = event or f"“{names[1]}”"
    detail = f"The probability of {positive} is {chance(found[1])}."
    curve = model.calibration[0]
    cut, seems_wrong = curve.probability(rule.threshold), found.argmax() != case.predicted
    if curve.slope and (seems_wrong or abs(cut - 0.5) > _NEARLY_EVEN):
        detail += f" The model predicts {positive} from {chance(cut)} upward."
    return headline, detail


def _adding_up(first: float, parts: list[float], last: float) -> list[str]:
    """All at the same decimal place, and rounded so that they add up as they are shown.

    The parts that lose most by rounding down are rounded up.
    """
    largest = max(map(abs, [first, last, *parts]))
    if not 1e-9 < largest < 1e15:
        signed = (f"{'+' * (part > 0)}{number(part)}" for part in parts)
        return [number(first), *signed, number(last)]
    widest = max(map(abs, parts), default=0.0) or largest
    digits = max(0, 2 - math.floor(math.log10(widest)), 3 - math.floor(math.log10(largest)))
    digits = min(digits, max(0, 6 - math.floor(math.log10(largest))))
    exact = np.array(parts) * 10.0**digits
    ends, units = [round(level * 10.0**digits) for level in (first, last)], np.floor(exact)
    if parts:
        each, extra = divmod(ends[1] - ends[0] - int(units.sum()), len(parts))
        units += each
        units[np.argsort(np.floor(exact) - exact, kind="stable")[:extra]] += 1

    def text(count: float, sign: str = "") -> str:
        return f"{count / 10.0**digits + 0.0:{sign}.{digits}f}".replace("-", "−")

    return [text(ends[0]), *(text(count, "+") for count in units.tolist()), text(ends[1])]
