"""What a rule says of one place."""

from dataclasses import dataclass

from svmdesk.model.arrays import Floats
from svmdesk.model.learning.classifier import Classifier
from svmdesk.phrasing.notation import number


@dataclass(frozen=True)
class Reading:
    score: str
    place: int  # of the class, among the rule's
    class_name: str


def reading_at(rule: Classifier, x: Floats, digits: int = 4) -> Reading:
    decisions = rule.decide(x[None])
    place, value = int(decisions.classes[0]), number(float(decisions.scores[0]), digits)
    score = f"w·x + b = {value}" if len(rule.machines) == 1 else f"least score {value}"
    return Reading(score, place, rule.classes[place])
