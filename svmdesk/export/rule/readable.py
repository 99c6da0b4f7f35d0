"""The rule for people to read: as plain text, and as LaTeX."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.export.rule.terms import Feature, digits, features_of, linear_sum
from svmdesk.model.learning.model import Model
from svmdesk.phrasing import latex
from svmdesk.phrasing.notation import subscripted

_BRACKETS = "A condition in brackets is 1 where it holds, and 0 elsewhere."
_VOTE = (
    "The class with most votes wins. A tie goes to the tied class with the largest sum of "
    "scores, each counted for the class that it favours and against the other."
)


def as_text(analysis: Analysis) -> str:
    model = analysis.required_model()
    features = features_of(model.encoder)
    factors = [f" × {f.name}" if f.value is None else f" × [{f.name}]" for f in features]
    lines, label = [], analysis.dataset.task.label
    for machine in model.linear_machines:
        score = linear_sum(machine, factors)
        if not analysis.has_classes:
            lines.append(
                f"{label} = exp({score})" if model.settings.log_target else f"{label} = {score}"
            )
            continue
        negative, positive = machine.classes
        lines.append(f"score = {score}")
        if analysis.has_several_classes:
            lines += [f"a vote for {positive} if score ≥ 0, else for {negative}", ""]
        else:
            threshold = digits(model.settings.threshold)
            lines.append(f"{label} is {positive} if score ≥ {threshold}, else {negative}")
    used = _features_in_use(model, features)
    lines += _notation_notes(analysis, used)
    lines += [f"{f.name} is {_days_definition(*f.days)}." for f in used if f.days]
    lines += [f"A missing {f.name} is {digits(f.median)}." for f in used if f.median is not None]
    return "\n".join(lines) + "\n"


def as_latex(analysis: Analysis) -> str:
    """The rule as LaTeX that needs no package."""
    model, comments = analysis.required_model(), []

    def typeset(name: str, fallback: str) -> str:
        if latex.can_typeset(name):
            return latex.box(name)
        comments.append(latex.comment(f"{fallback} is {name}") + "\n")
        return latex.formula(fallback)

    features = features_of(model.encoder)
    names = [typeset(f.name, subscripted("x", j)) for j, f in enumerate(features, start=1)]
    factors = [
        rf" \cdot {name}" if feature.value is None else rf" \cdot [{name}]"
        for feature, name in zip(features, names, strict=True)
    ]
    scores = [linear_sum(machine, factors, latex.formula) for machine in model.linear_machines]
    if analysis.has_classes:
        blocks = _latex_cases(analysis, scores, typeset)
    else:
        result = r"\ln \hat y" if model.settings.log_target else r"\hat y"
        blocks = [f"\\[\n  {result} = {scores[0]}\n\\]"]
    used = _features_in_use(model, features)
    blocks += _notation_notes(analysis, used)
    name_of = dict(zip(features, names, strict=True))
    blocks += [f"${name_of[f]}$ is {_days_definition(*f.days)}." for f in used if f.days]
    blocks += [
        f"A missing ${name_of[feature]}$ is ${latex.formula(digits(feature.median))}$."
        for feature in used
        if feature.median is not None
    ]
    return "".join(comments) + "\n".join(blocks) + "\n"


def _latex_cases(
    analysis: Analysis, scores: list[str], typeset: Callable[[str, str], str]
) -> list[str]:
    """For each pair of classes, a display of its score and the class that each side gives."""
    classifier = analysis.required_classifier()
    fallbacks = ["−1", "+1"]
    if analysis.has_several_classes:
        fallbacks = [subscripted("c", j + 1) for j in range(len(classifier.classes))]
    classes = [typeset(*pair) for pair in zip(classifier.classes, fallbacks, strict=True)]
    result = latex.box("vote") if analysis.has_several_classes else r"\hat y"
    blocks, threshold = [], latex.formula(digits(classifier.threshold))
    for machine, score in zip(classifier.machines, scores, strict=True):
        negative, positive = (classes[index] for index in machine.pair)
        blocks.append(
            f"\\[\n  f(x) = {score}, \\qquad\n"
            f"  {result} = \\left\\{{\\begin{{array}}{{ll}}\n"
            f"    {positive} & f(x) \\ge {threshold} \\\\\n"
            f"    {negative} & f(x) < {threshold}\n"
            "  \\end{array}\\right.\n\\]"
        )
    return blocks


def _days_definition(centre: float, spread: float) -> str:
    return f"the days since 1 January 1970, less {digits(centre)}, divided by {digits(spread)}"


def _features_in_use(model: Model, features: list[Feature]) -> list[Feature]:
    """The features with a non-zero weight in some pair of classes."""
    is_used = np.any([machine.w for machine in model.linear_machines], axis=0)
    return list(compress(features, is_used))


def _notation_notes(analysis: Analysis, features: list[Feature]) -> list[str]:
    sentences = [_VOTE] if analysis.has_several_classes else []
    if any(feature.value is not None for feature in features):
        sentences.append(_BRACKETS)
    return sentences
