"""What a user should be told about an answer, in sentences."""

import math

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import counted, listed
from svmdesk.model.errors import NotSeparable, Remedy
from svmdesk.model.exact import Exact
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.machine import Machine, balancing_weights
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import digits_needed, number, percent, told_apart, vector
from svmdesk.phrasing.note import Note

_LOPSIDED_SPREADS = 100
_INDICATOR_SPREAD = 0.5  # standardising leaves a 0/1 feature alone, however rare its ones
_NAMES_SHOWN = 4


def remarks(analysis: Analysis) -> list[Note]:
    rule, machine = analysis.rule, analysis.machine
    if rule is None:
        return []
    found = [_one_class(rule)]
    if machine is None:
        found += [_never_named(rule), _pairs_without_a_line(rule)]
    else:
        found += [_one_column(machine), _bias(machine, analysis.exact), _alpha(machine)]
    found += [_units(rule), _balance(rule)]
    return [note for note in found if note is not None]


def certificate_sentence(rule: Classifier, exact: Exact | None) -> str:
    if exact is not None:
        return "Proved optimal: primal and dual are equal in exact fractions."
    gap = abs(rule.duality_gap)
    agreement = f"to {number(gap, 1)} of their value" if gap else "to the last digit"
    if len(rule.machines) > 1:
        return (
            f"Proved optimal: in all {len(rule.machines)} pairs, primal and dual agree {agreement}."
        )
    return f"Proved optimal: primal and dual agree {agreement}."


def overlapping_classes(data: Points, proof: NotSeparable) -> tuple[str, str]:
    """The −1 and the +1 class of the pair that the proof is about."""
    negative, positive = np.unique(data.membership[proof.points]).tolist()
    return data.classes[negative], data.classes[positive]


def overlap_reason(data: Points, proof: NotSeparable) -> str:
    """Why no hard margin exists."""
    points, membership = proof.points, data.membership[proof.points]
    is_positive = membership == membership.max()
    negative, positive = overlapping_classes(data, proof)
    sides = [
        listed([data.point_name(point) for point in members[:_NAMES_SHOWN]], len(members))
        for members in (points[is_positive], points[~is_positive])
    ]
    place = "one place"
    if data.X.shape[1] <= 3:
        place = vector(proof.weights[is_positive] @ data.X[points[is_positive]])
    return (
        f"{place} is a weighted mean of “{positive}” points "
        f"({sides[0]}) and also of “{negative}” points ({sides[1]}), "
        "so it would have to lie on both sides of any separating line."
    )


def _one_class(rule: Classifier) -> Note | None:
    settings, confusion = rule.settings, rule.confusion
    named = np.flatnonzero(confusion.counts.sum(axis=0))
    if len(named) > 1:
        return None
    outcome = (
        f"Every point is given the class “{rule.classes[named[0]]}” "
        f"(training accuracy {percent(confusion.accuracy)})."
    )
    has_line = any(machine.has_line for machine in rule.machines)
    brief = outcome if has_line else f"No line, as w = 0. {outcome}"
    if settings.C == 0 and not settings.hard:
        text = f"With C = 0 slack is free, so w = 0 and no line exists. {outcome}"
        return Note(text, None, brief, urgent=True)
    if not has_line:
        outcome = f"The optimum is w = 0: no line beats having none. {outcome}"
    if settings.balanced or len(set(confusion.sizes)) == 1:
        return Note(outcome, None, brief, urgent=True)
    text = f"{outcome} The classes differ in size: try balancing them."
    return Note(text, Remedy("balanced"), brief, urgent=True)


def _never_named(rule: Classifier) -> Note | None:
    """With several classes, a small one can lose every vote."""
    places = np.flatnonzero(rule.confusion.counts.sum(axis=0) == 0).tolist()
    if not 0 < len(places) < len(rule.classes) - 1:
        return None
    names = [f"“{rule.classes[place]}”" for place in places]
    text = f"No point is given the class {listed(names[:_NAMES_SHOWN], len(names), 'or')}."
    return Note(text, None if rule.settings.balanced else Remedy("balanced"), text)


def _pairs_without_a_line(rule: Classifier) -> Note | None:
    pairs = ["/".join(machine.classes) for machine in rule.machines if not machine.has_line]
    if not 0 < len(pairs) < len(rule.machines):
        return None
    return Note(
        f"w = 0 in {counted(len(pairs), 'pair')}, whose vote is the same everywhere: "
        f"{listed(pairs[:_NAMES_SHOWN], len(pairs))}."
    )


def _one_column(machine: Machine) -> Note | None:
    """A text column can outweigh all else, and then every point lies on a margin line."""
    encoder = machine.encoder
    weighted = np.unique(encoder.sources[machine.w != 0])
    if len(weighted) != 1 or len(encoder.columns) < 3:
        return None
    text = f"Only {encoder.columns[weighted[0]]} counts: every other weight is 0."
    return Note(text, brief=text)


def _bias(machine: Machine, exact: Exact | None) -> Note | None:
    low, high = exact.b_range if exact else machine.b_range
    if low == high or math.isinf(high):
        return None
    first, last = told_apart(low, high, digits_needed(machine.b))
    return Note(
        f"b is not unique: any value from {first} to {last} is "
        "optimal, as no α lies strictly between 0 and C. The middle one is used."
    )


def _alpha(machine: Machine) -> Note | None:
    if machine.solution.alpha_is_unique:
        return None
    return Note(
        "α is not unique: the points on the margin are affinely dependent, "
        "so other α give the same w and b."
    )


def _units(rule: Classifier) -> Note | None:
    data = rule.machines[0].everyone
    if rule.settings.standardize:
        return Note(
            "The features were standardised. w and b are in the file's units; "
            "the margin, the objective and α belong to the standardised problem."
        )
    spreads = np.where(rule.encoder.is_indicator, _INDICATOR_SPREAD, data.spreads)
    spreads[data.spreads == 0] = np.nan
    if np.isnan(spreads).all() or np.nanmax(spreads) < _LOPSIDED_SPREADS * np.nanmin(spreads):
        return None
    wide, narrow = int(np.nanargmax(spreads)), int(np.nanargmin(spreads))
    ratio = data.spreads[wide] / data.spreads[narrow]
    return Note(
        f"“{data.features[wide]}” spreads {number(ratio, 2)} times "
        f"as far as “{data.features[narrow]}”, so the units shape the margin. "
        "Consider standardising.",
        Remedy("standardize"),
        "The features' spreads differ hugely, so their units shape the margin.",
    )


def _balance(rule: Classifier) -> Note | None:
    if not rule.settings.balanced or rule.settings.hard:
        return None
    everyone = rule.machines[0].everyone
    weights = dict(zip(everyone.classes, balancing_weights(everyone).tolist(), strict=True))
    names = rule.classes[::-1] if len(rule.classes) == 2 else rule.classes
    costs = [f"{number(weights[name])}·C for “{name}”" for name in names[: 2 * _NAMES_SHOWN]]
    return Note(f"The classes are balanced: slack costs {listed(costs, len(names))}.")
