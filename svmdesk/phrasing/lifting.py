"""What a lift's axes are, and how far it is the kernel's own."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.lifting import MOST_SOLVED, Lifting, Way
from svmdesk.model.kernel import Kernel
from svmdesk.phrasing.notation import linear_form


def lift_titles(analysis: Analysis, lifting: Lifting) -> tuple[str, ...]:
    """The height's is last."""
    names = analysis.points.features
    factors = [name if name.isidentifier() or len(name) <= 2 else f"({name})" for name in names]
    if lifting.way is Way.PRODUCTS:
        first, second = factors
        return f"{first}²", f"√2·{first}·{second}", f"{second}²"
    if lifting.way is Way.SCORE:
        return *names, "f(x)"
    if lifting.way is Way.CURVED_PART:
        return *names, "the curved part of f"
    if len(names) == 2:
        return *names, "distance² from the middle"
    if lifting.centre:
        return *names, f"({linear_form([1.0], -lifting.centre, names)})²"
    return *names, f"{factors[0]}²"


def lift_remark(analysis: Analysis, lifting: Lifting) -> str:
    settings, features = analysis.document.settings, len(analysis.points.features)
    flat = "line" if features == 1 else "plane"
    if lifting.way is Way.ILLUSTRATION:
        second = _own_machine(analysis, lifting, flat)
        return f"Only an illustration: the linear machine has no lift. {second}".strip()
    if lifting.way is Way.SQUARE:
        if settings.coef0:
            return "This is the kernel's own lift, but for the units of the axes."
        return "Without a constant, the kernel's own lift is the height alone."
    if lifting.way is Way.PRODUCTS:
        units = ", of the standardised features" if settings.standardize else ""
        return f"This is the kernel's own lift{units}."
    size = "infinitely many"
    if lifting.way is Way.CURVED_PART:
        size = str(Kernel("poly", 1.0, settings.degree, settings.coef0).dimension(features))
    return (
        f"A view of the kernel's own lift, which has {size} dimensions. "
        f"The {flat} and its margins are exact."
    )


def _own_machine(analysis: Analysis, lifting: Lifting, flat: str) -> str:
    if lifting.is_overlapping:
        return f"No {flat} separates these either."
    if lifting.plane is None:
        return ""
    points = "a sample of these points" if analysis.points.count > MOST_SOLVED else "these points"
    return f"The {flat} is that of a second machine, trained on {points}."
