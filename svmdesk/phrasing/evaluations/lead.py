"""What every account of a model opens with, and the everyday words that it is made of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svmdesk.data.classes import class_key
from svmdesk.data.wording import quoted, shortened
from svmdesk.phrasing.notation import number

_FEWEST_FOR_A_PERCENTAGE = 20
_LONGEST_LABEL = 40
_NAME = re.compile(r"[^\W\d]\D{2,}")  # unlike “M” or “at least 7”, it needs no label beside it
_YES = frozenset({1.0, "yes", "y", "true", "t", "pos", "positive", "+", "present"})
_NO = frozenset({0.0, "-", "no", "n", "false", "f", "neg", "negative", "absent"})
# Labels that name an event which can be counted. No rule could tell these from “Survived” or “y”.
_EVENTS = frozenset(
    {
        *("stroke", "heart attack", "seizure", "relapse", "readmission", "infection", "death"),
        *("complication", "tumour", "tumor", "default", "fraud", "claim", "cancellation"),
        *("failure", "machine failure", "fault", "defect", "error", "accident", "attack"),
        *("intrusion", "outlier", "dropout", "fire", "flood"),
    }
)


@dataclass(frozen=True)
class Lead:
    """A sentence that anyone can repeat, and one measure with its baseline."""

    sentence: str  # “On new patients it finds 84% of strokes; 13% of its alarms are real.”
    measure: str  # “Balanced accuracy”
    value: str  # “77.3%”
    interval: str  # “73.1–81.0%”, at 95% confidence
    baseline: str  # “baseline 50.0%”
    verdict: str  # “No better than guessing.”, or its like, unless the sentence says it
    is_doubtful: bool  # whether the sentence or the verdict says that the model may be of no use

    @property
    def headline(self) -> str:
        """“Balanced accuracy 77.3% (73.1–81.0%), baseline 50.0%.”, and then any verdict."""
        figures = f"{self.measure} {self.value} ({self.interval}), {self.baseline}."
        return f"{figures} {self.verdict}".rstrip()


class Cases(NamedTuple):
    """A plural noun phrase for the rows of one class."""

    phrase: str
    is_event: bool = False  # a plain plural such as “strokes”, which needs no article

    @staticmethod
    def of(label: str, name: str, classes: Sequence[str]) -> "Cases":
        if event := event_of(label, name, classes):
            return Cases(f"{event}s", is_event=True)
        key = class_key(name)
        is_a_word = isinstance(key, str) and _NAME.fullmatch(key)
        if is_a_word and key not in _YES | _NO:
            return Cases(f"{quoted(name)} cases")
        value = name if isinstance(key, float) else quoted(name)
        return Cases(f"cases where {shortened(' '.join(label.split()), _LONGEST_LABEL)} is {value}")

    def share(self, found: float, total: int) -> str:
        """As in “84% of strokes”, “3 of the 4 “spam” cases” or “none of the 248 strokes”.

        A corrected count is no whole number, and is given as a percentage.
        """
        if found % 1 or (0 < found < total and total >= _FEWEST_FOR_A_PERCENTAGE):
            article = "" if self.is_event else "the "
            return f"{whole_percent(found / total)} of {article}{self.phrase}"
        if total == 1:
            only = self.phrase[:-1] if self.is_event else self._singular
            return f"the only {only}" if found else f"0 of 1 {only}"
        if found == total:
            return f"{'both' if total == 2 else f'all {total:,}'} {self.phrase}"
        return f"{int(found) or 'none'} of the {total:,} {self.phrase}"

    @property
    def _singular(self) -> str:
        if self.phrase.startswith("cases "):
            return self.phrase.replace("cases", "case", 1)
        return self.phrase[:-1]


def event_of(label: str, name: str, classes: Sequence[str]) -> str | None:
    """The event that this class stands for, such as “stroke” for the 1 of has_stroke.

    A 1 names the label's event only beside a no. Beside 2 or −1 it may mean the reverse.
    """
    key, words = class_key(name), label.replace("_", " ").casefold().split()
    event = " ".join(words[1:] if words[:1] in (["is"], ["has"], ["had"]) else words)
    others = {class_key(each) for each in classes} - {key}
    return event if key in _YES and others <= _NO and event in _EVENTS else None


def is_a_yes(name: str) -> bool:
    """Whether a class says that the label applies, as 1, yes and true do."""
    return class_key(name) in _YES


def whole_percent(share: float) -> str:
    """Without decimals, but never rounded to a false 0% or 100%."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{100 * share:.0f}%"


def round_number(value: float) -> str:
    """Three significant digits, as in 3,420 or 0.512."""
    return f"{float(f'{value:.3g}'):,.0f}" if 100 <= value < 1e15 else number(value, 3)


def alarms_clause(real: float, raised: int) -> str:
    """How many of the alarms are real, as in “13% of its alarms are real”."""
    if not raised:
        return "it never raises an alarm"
    if real % 1 or (0 < real < raised and raised >= _FEWEST_FOR_A_PERCENTAGE):
        return f"{whole_percent(real / raised)} of its alarms are real"
    if raised == 1:
        return f"its only alarm is {'real' if real else 'false'}"
    if real in (0, raised):
        return f"all its alarms are {'real' if real else 'false'}"
    return f"{real:.0f} of its {raised} alarms {'is' if real == 1 else 'are'} real"
