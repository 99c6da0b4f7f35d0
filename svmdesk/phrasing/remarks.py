"""Sentences about a result: its certificate, why there is none, and what the user should know."""

import math

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.document import Document
from svmdesk.data.wording import counted, listed
from svmdesk.model.errors import NotSeparable, Remedy
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.training import MOST_KERNEL_ROWS
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.phrasing.column_weights import weights_sentence
from svmdesk.phrasing.notation import (
    digits_needed,
    distinct_numbers,
    is_short,
    number,
    percent,
    vector,
)
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.task_wording import wording_of

_SPREAD_RATIO_LIMIT = 100
_INDICATOR_SPREAD = 0.5  # used for every 0/1 feature, as standardising does not rescale those
_MAX_NAMES = 4
_MIN_POINTS_FOR_OVERFITTING_NOTE = 20
_HIGH_SUPPORT_SHARE = 0.9


def remarks(analysis: Analysis) -> list[Note]:
    """The notes that apply to the trained model. Empty if there is none."""
    classifier, machine = analysis.rule, analysis.machine
    if not isinstance(model := analysis.outcome, Model):
        return []
    found: list[Note | None]
    if classifier is None:
        found = [*wording_of(model.points.task).notes(model)]
    else:
        found = [_one_class_predicted_note(classifier)]
    if classifier is not None and machine is None:
        found += [_never_predicted_note(classifier), _zero_w_pairs_note(classifier)]
    if machine is not None:
        found += [
            _single_column_note(machine),
            _b_not_unique_note(machine, analysis.exact),
            _alpha_not_unique_note(machine),
        ]
    if classifier is not None:
        found += [_threshold_note(classifier), _overfitting_note(classifier)]
    found += [_scaling_note(model), _class_weights_note(classifier) if classifier else None]
    return [note for note in found if note is not None]


def certificate_sentence(model: Model, exact: ExactLinear | ExactPolynomial | None) -> str:
    """Say that the optimum is proved, and how closely primal and dual agree."""
    if exact is not None:
        return "Proved optimal: primal and dual are equal in exact fractions."
    gap = abs(model.duality_gap)
    agreement = f"to {number(gap, 1)} of their value" if gap else "to the last digit"
    if len(model.machines) > 1:
        pairs = len(model.machines)
        return f"Proved optimal: in all {pairs} pairs, primal and dual agree {agreement}."
    return f"Proved optimal: primal and dual agree {agreement}."


def proof_in_brief(model: Model, exact: ExactLinear | ExactPolynomial | None) -> str:
    """How closely primal and dual agree, to follow the title “primal and dual”."""
    if exact is not None:
        return "equal in exact fractions"
    gap, pairs = abs(model.duality_gap), len(model.machines)
    agreement = f"agree to {number(gap, 1)} of their value" if gap else "agree to the last digit"
    return agreement + f" in all {pairs} pairs" * (pairs > 1)


def overlapping_classes(data: Points, proof: NotSeparable) -> tuple[str, str]:
    """The names of the −1 and the +1 class that `proof` shows to be inseparable."""
    negative, positive = np.unique(data.classification.membership[proof.points]).tolist()
    return data.classification.classes[negative], data.classification.classes[positive]


def overlap_reason(data: Points, proof: NotSeparable, settings: Settings) -> str:
    """Explain why no hard margin exists, naming the points whose convex hulls meet."""
    points, membership = proof.points, data.classification.membership[proof.points]
    is_positive = membership == membership.max()
    negative, positive = overlapping_classes(data, proof)
    point_names = [
        listed([data.point_name(point) for point in members[:_MAX_NAMES]], len(members))
        for members in (points[is_positive], points[~is_positive])
    ]
    if settings.kernel_class and settings.kernel_class.is_strictly_definite:
        return (
            f"{point_names[0]}, of “{positive}”, and {point_names[1]}, of “{negative}”, "
            "are the same point, which no boundary can put on both of its sides."
        )
    common_point = "one place" if settings.is_linear else "after the kernel's lift, one place"
    if data.X.shape[1] <= 3 and settings.is_linear:
        common_point = vector(proof.weights[is_positive] @ data.X[points[is_positive]])
    return (
        f"{common_point} is a weighted mean of {point_names[0]}, of “{positive}”, "
        f"and also of {point_names[1]}, of “{negative}”, "
        f"so it would have to lie on both sides of any separating {_boundary_word(settings)}."
    )


def no_hard_margin(analysis: Analysis, text: str) -> Note:
    """A note with `text` that offers the soft margin, and a kernel if one can be tried."""
    return Note(
        text,
        Remedy("soft"),
        alternative=_kernel_remedy(analysis.all_points, analysis.document.settings),
    )


def unproved_note(document: Document) -> Note:
    """A note that no optimum could be proved in double precision, with what to change."""
    settings = document.settings
    remedies = [] if settings.standardize else [Remedy("standardize")]
    cause, is_polynomial = "", settings.kernel_class is PolynomialKernel
    if settings.hard:
        remedies.insert(1 if is_polynomial else 0, Remedy("soft"))
        cause = " The hard margin may be too thin."
        if settings.kernel_class and settings.kernel_class.is_strictly_definite:
            cause = " The hard margin may be too thin, and a larger γ may widen it."
    elif document.plan.task_type.uses("C"):
        remedies.append(Remedy("smaller_cost"))
    else:
        cause = " Try another ν or γ."
    if is_polynomial and not settings.standardize:
        cause = " A polynomial magnifies large units."
    text = f"No answer could be proved optimal in double precision, so none is shown.{cause}"
    remedy, alternative = (*remedies, None, None)[:2]
    return Note(text, remedy, "No answer could be proved optimal.", alternative=alternative)


def _boundary_word(settings: Settings) -> str:
    return "line" if settings.is_linear else "boundary"


def _kernel_remedy(all_points: Points, settings: Settings) -> Remedy | None:
    """Offer a kernel if the machine is linear and the data are small enough for one."""
    return Remedy("kernel") if settings.is_linear and all_points.count <= MOST_KERNEL_ROWS else None


def _threshold_note(classifier: Classifier) -> Note | None:
    if not classifier.threshold:
        return None
    positive, threshold = classifier.classes[1], number(classifier.threshold)
    text = f"“{positive}” is predicted from a score of {threshold}, not from 0."
    return Note(text, Remedy("zero_threshold"), text)


def _overfitting_note(classifier: Classifier) -> Note | None:
    """Warn if nearly every point is a support vector."""
    count = classifier.points.count
    if classifier.kernel is None or count < _MIN_POINTS_FOR_OVERFITTING_NOTE:
        return None
    if (support_count := len(classifier.support)) < _HIGH_SUPPORT_SHARE * count:
        return None
    with_slack = int(np.count_nonzero(classifier.largest[0] > 0))
    reason, advice = "The model may have learned them by heart.", "Try a smaller γ."
    if 2 * with_slack > count:
        reason, advice = "Most lie inside the margin.", "Try a larger C, or another γ."
    share = "Every" if support_count == count else "Nearly every"
    finding = f"{share} point is a support vector ({support_count:,} of {count:,})."
    return Note(f"{finding} {reason} {advice}", brief=f"{finding} {advice}")


def _one_class_predicted_note(classifier: Classifier) -> Note | None:
    """Warn if every training point is predicted as the same class."""
    settings, confusion = classifier.settings, classifier.confusion
    if confusion.only_class is None:
        return None
    is_one_of_several_pairs = classifier.points.count < classifier.machines[0].all_points.count
    points = "point of this pair" if is_one_of_several_pairs else "point"
    given = f"Every {points} is given the class “{classifier.classes[confusion.only_class]}”"
    outcome = f"{given} (training accuracy {percent(confusion.accuracy)})."
    has_boundary = any(machine.has_boundary for machine in classifier.machines)
    word, kernel = (
        _boundary_word(settings),
        _kernel_remedy(classifier.machines[0].all_points, settings),
    )
    brief = outcome if has_boundary else f"No {word}, as w = 0. {given}."
    if settings.C == 0 and not settings.hard:
        text = f"With C = 0 slack is free, so w = 0 and no {word} exists. {outcome}"
        return Note(text, None, brief, urgent=True)
    if not has_boundary:
        outcome = f"The optimum is w = 0: no {word} beats having none. {outcome}"
    if classifier.threshold:
        return Note(outcome, Remedy("zero_threshold"), brief, urgent=True)
    if settings.balanced or len(set(confusion.sizes)) == 1:
        return Note(outcome, kernel, brief, urgent=True)
    text = f"{outcome} The classes differ in size: try balancing them."
    return Note(text, Remedy("balanced"), brief, urgent=True, alternative=kernel)


def _never_predicted_note(classifier: Classifier) -> Note | None:
    """Name the classes that are never predicted, as a small one can lose every vote."""
    indices = np.flatnonzero(classifier.confusion.counts.sum(axis=0) == 0).tolist()
    if not 0 < len(indices) < len(classifier.classes) - 1:
        return None
    names = [f"“{classifier.classes[index]}”" for index in indices]
    text = f"The model never predicts {listed(names[:_MAX_NAMES], len(names), 'or')}."
    return Note(text, None if classifier.settings.balanced else Remedy("balanced"), text)


def _zero_w_pairs_note(classifier: Classifier) -> Note | None:
    pairs = [
        "/".join(machine.classes) for machine in classifier.machines if not machine.has_boundary
    ]
    if not 0 < len(pairs) < len(classifier.machines):
        return None
    return Note(
        f"w = 0 in {counted(len(pairs), 'pair')}, whose vote is the same everywhere: "
        f"{listed(pairs[:_MAX_NAMES], len(pairs))}."
    )


def _single_column_note(machine: Machine) -> Note | None:
    """Warn if only one of three or more columns has any weight.

    A text column can outweigh all the others, and then every point lies on a margin line.
    """
    if not isinstance(machine, LinearMachine):
        return None
    encoder = machine.encoder
    weighted = np.unique(encoder.sources[machine.w != 0])
    if len(weighted) != 1 or len(encoder.columns) < 3:
        return None
    text = f"Only {encoder.columns[weighted[0]]} counts: every other weight is 0."
    return Note(text, brief=text)


def _b_not_unique_note(
    machine: Machine, exact: ExactLinear | ExactPolynomial | None
) -> Note | None:
    low, high = exact.b_range if exact else machine.b_range
    if low == high or math.isinf(high - low):
        return None
    if exact and not all(map(is_short, exact.b_range)):
        low, high = float(low), float(high)
    first, last = distinct_numbers(low, high, digits_needed(machine.b))
    task = machine.all_points.task
    bound = "C" if task.uses("C") else "its bound"
    return Note(
        f"b is not unique: any value from {first} to {last} is "
        f"optimal, as no {task.MULTIPLIER} lies strictly between 0 and {bound}. "
        "The middle one is used."
    )


def _alpha_not_unique_note(machine: Machine) -> Note | None:
    if machine.solution.alpha_is_unique:
        return None
    lifted = "" if machine.settings.is_linear else " after the lift"
    symbol = machine.all_points.task.MULTIPLIER
    return Note(
        f"{symbol} is not unique: the points on the margin are affinely dependent{lifted}, "
        f"so other {symbol} give the same {'f' if lifted else 'w and b'}."
    )


def _scaling_note(model: Model) -> Note | None:
    """Say that the features were standardised, or warn if their spreads differ greatly."""
    data = model.machines[0].all_points
    has_margin = data.task.NAME == Classification.NAME
    figures = f"{'the margin, ' * has_margin}the objective and {data.task.MULTIPLIER}"
    if model.settings.weigh_columns:
        units = f"w and b are in the file's units; {figures} are not."
        if model.kernel is not None:
            units = "The kernel compares them in that form."
        weights = weights_sentence(model.encoder)
        return Note(f"The features were standardised and weighed. {units} {weights}")
    if model.settings.standardize and model.kernel is not None:
        return Note("The features were standardised, and the kernel compares them in that form.")
    if model.settings.standardize:
        return Note(
            "The features were standardised. w and b are in the file's units; "
            f"{figures} belong to the standardised problem."
        )
    spreads = np.where(model.encoder.is_indicator, _INDICATOR_SPREAD, data.spreads)
    spreads[data.spreads == 0] = np.nan
    if np.isnan(spreads).all() or np.nanmax(spreads) < _SPREAD_RATIO_LIMIT * np.nanmin(spreads):
        return None
    wide, narrow = int(np.nanargmax(spreads)), int(np.nanargmin(spreads))
    ratio = data.spreads[wide] / data.spreads[narrow]
    shaped = "margin" if has_margin else "model"
    return Note(
        f"“{data.features[wide]}” spreads {number(ratio, 2)} times "
        f"as far as “{data.features[narrow]}”, so the units shape the {shaped}. "
        "Consider standardising.",
        Remedy("standardize"),
        f"The features' spreads differ hugely, so their units shape the {shaped}.",
    )


def _class_weights_note(classifier: Classifier) -> Note | None:
    if not classifier.settings.balanced or classifier.settings.hard:
        return None
    all_points = classifier.machines[0].all_points
    weights = dict(
        zip(
            all_points.classification.classes,
            all_points.classification.balancing_weights.tolist(),
            strict=True,
        )
    )
    names = classifier.classes[::-1] if len(classifier.classes) == 2 else classifier.classes
    costs = [f"{number(weights[name])}·C for “{name}”" for name in names[: 2 * _MAX_NAMES]]
    return Note(f"The classes are balanced: slack costs {listed(costs, len(names))}.")
