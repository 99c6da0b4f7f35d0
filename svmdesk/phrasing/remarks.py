"""What a user should be told about an answer, in sentences."""

import math

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import counted, listed
from svmdesk.model.errors import NotSeparable, Remedy
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine, balancing_weights
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import digits_needed, number, percent, told_apart, vector
from svmdesk.phrasing.note import Note

_LOPSIDED_SPREADS = 100
_INDICATOR_SPREAD = 0.5  # standardising leaves a 0/1 feature alone, however rare its ones
_NAMES_SHOWN = 4
_POINTS_TO_JUDGE = 20
_NEARLY_ALL = 0.9


def remarks(analysis: Analysis) -> list[Note]:
    rule, machine = analysis.rule, analysis.machine
    if rule is None:
        return []
    found = [_one_class(rule)]
    if machine is None:
        found += [_never_named(rule), _pairs_without_a_line(rule)]
    else:
        found += [_one_column(machine), _bias(machine, analysis.exact), _alpha(machine)]
    found += [_threshold(rule), _memorising(rule), _units(rule), _balance(rule)]
    return [note for note in found if note is not None]


def certificate_sentence(rule: Classifier, exact: Exact | ExactPolynomial | None) -> str:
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


def overlap_reason(data: Points, proof: NotSeparable, settings: Settings) -> str:
    """Why no hard margin exists."""
    points, membership = proof.points, data.membership[proof.points]
    is_positive = membership == membership.max()
    negative, positive = overlapping_classes(data, proof)
    sides = [
        listed([data.point_name(point) for point in members[:_NAMES_SHOWN]], len(members))
        for members in (points[is_positive], points[~is_positive])
    ]
    if settings.kernel == "rbf":
        return (
            f"{sides[0]}, of “{positive}”, and {sides[1]}, of “{negative}”, are the same point, "
            "which no boundary can put on both of its sides."
        )
    place = "one place" if settings.is_linear else "after the kernel's lift, one place"
    if data.X.shape[1] <= 3 and settings.is_linear:
        place = vector(proof.weights[is_positive] @ data.X[points[is_positive]])
    return (
        f"{place} is a weighted mean of {sides[0]}, of “{positive}”, "
        f"and also of {sides[1]}, of “{negative}”, "
        f"so it would have to lie on both sides of any separating {_boundary_word(settings)}."
    )


def no_hard_margin(analysis: Analysis, text: str) -> Note:
    return Note(
        text, Remedy("soft"), alternative=_a_kernel(analysis.everyone, analysis.document.settings)
    )


def unproved(settings: Settings) -> Note:
    """Why doubles gave no certificate, and what to change."""
    remedies = [] if settings.standardize else [Remedy("standardize")]
    cause = ""
    if settings.hard:
        remedies.insert(1 if settings.kernel == "poly" else 0, Remedy("soft"))
        cause = " The hard margin may be too thin."
        if settings.kernel == "rbf":
            cause = " The hard margin may be too thin, and a larger γ may widen it."
    else:
        remedies.append(Remedy("smaller_cost"))
    if settings.kernel == "poly" and not settings.standardize:
        cause = " A polynomial magnifies large units."
    text = f"No answer could be proved optimal in double precision, so none is shown.{cause}"
    alternative = remedies[1] if len(remedies) > 1 else None
    return Note(text, remedies[0], "No answer could be proved optimal.", alternative=alternative)


def _boundary_word(settings: Settings) -> str:
    return "line" if settings.is_linear else "boundary"


def _a_kernel(everyone: Points, settings: Settings) -> Remedy | None:
    """For where a line does badly."""
    return Remedy("kernel") if settings.is_linear and everyone.count <= MOST_KERNEL_ROWS else None


def _threshold(rule: Classifier) -> Note | None:
    if not rule.threshold:
        return None
    text = f"“{rule.classes[1]}” is predicted from a score of {number(rule.threshold)}, not from 0."
    return Note(text, Remedy("zero_threshold"), text)


def _memorising(rule: Classifier) -> Note | None:
    count, support = rule.points.count, len(rule.support)
    if rule.kernel is None or count < _POINTS_TO_JUDGE or support < _NEARLY_ALL * count:
        return None
    with_slack = int(np.count_nonzero(rule.largest[0] > 0))
    reason, advice = "The model may have learned them by heart.", "Try a smaller γ."
    if 2 * with_slack > count:
        reason, advice = "Most lie inside the margin.", "Try a larger C, or another γ."
    share = "Every" if support == count else "Nearly every"
    finding = f"{share} point is a support vector ({support:,} of {count:,})."
    return Note(f"{finding} {reason} {advice}", brief=f"{finding} {advice}")


def _one_class(rule: Classifier) -> Note | None:
    settings, confusion = rule.settings, rule.confusion
    if confusion.only_class is None:
        return None
    is_part = rule.points.count < rule.machines[0].everyone.count
    points = "point of this pair" if is_part else "point"
    given = f"Every {points} is given the class “{rule.classes[confusion.only_class]}”"
    outcome = f"{given} (training accuracy {percent(confusion.accuracy)})."
    has_boundary = any(machine.has_boundary for machine in rule.machines)
    word, kernel = _boundary_word(settings), _a_kernel(rule.machines[0].everyone, settings)
    brief = outcome if has_boundary else f"No {word}, as w = 0. {given}."
    if settings.C == 0 and not settings.hard:
        text = f"With C = 0 slack is free, so w = 0 and no {word} exists. {outcome}"
        return Note(text, None, brief, urgent=True)
    if not has_boundary:
        outcome = f"The optimum is w = 0: no {word} beats having none. {outcome}"
    if rule.threshold:
        return Note(outcome, Remedy("zero_threshold"), brief, urgent=True)
    if settings.balanced or len(set(confusion.sizes)) == 1:
        return Note(outcome, kernel, brief, urgent=True)
    text = f"{outcome} The classes differ in size: try balancing them."
    return Note(text, Remedy("balanced"), brief, urgent=True, alternative=kernel)


def _never_named(rule: Classifier) -> Note | None:
    """With several classes, a small one can lose every vote."""
    places = np.flatnonzero(rule.confusion.counts.sum(axis=0) == 0).tolist()
    if not 0 < len(places) < len(rule.classes) - 1:
        return None
    names = [f"“{rule.classes[place]}”" for place in places]
    text = f"The model never predicts {listed(names[:_NAMES_SHOWN], len(names), 'or')}."
    return Note(text, None if rule.settings.balanced else Remedy("balanced"), text)


def _pairs_without_a_line(rule: Classifier) -> Note | None:
    pairs = ["/".join(machine.classes) for machine in rule.machines if not machine.has_boundary]
    if not 0 < len(pairs) < len(rule.machines):
        return None
    return Note(
        f"w = 0 in {counted(len(pairs), 'pair')}, whose vote is the same everywhere: "
        f"{listed(pairs[:_NAMES_SHOWN], len(pairs))}."
    )


def _one_column(machine: Machine) -> Note | None:
    """A text column can outweigh all else, and then every point lies on a margin line."""
    if not isinstance(machine, LinearMachine):
        return None
    encoder = machine.encoder
    weighted = np.unique(encoder.sources[machine.w != 0])
    if len(weighted) != 1 or len(encoder.columns) < 3:
        return None
    text = f"Only {encoder.columns[weighted[0]]} counts: every other weight is 0."
    return Note(text, brief=text)


def _bias(machine: Machine, exact: Exact | ExactPolynomial | None) -> Note | None:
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
    lifted = "" if machine.settings.is_linear else " after the lift"
    return Note(
        f"α is not unique: the points on the margin are affinely dependent{lifted}, "
        f"so other α give the same {'f' if lifted else 'w and b'}."
    )


def _units(rule: Classifier) -> Note | None:
    data = rule.machines[0].everyone
    if rule.settings.standardize and rule.kernel is not None:
        return Note("The features were standardised, and K takes the standardised points.")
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
