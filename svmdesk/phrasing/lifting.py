"""Text for the Lift view: its axis titles, and how it relates to the kernel's feature map."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.lifting import MAX_FITTED_POINTS, Lifting, LiftKind
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.phrasing.notation import linear_form


def lift_titles(analysis: Analysis, lifting: Lifting) -> tuple[str, ...]:
    """The titles of the lift's axes. The vertical axis comes last."""
    names = analysis.points.features
    factors = [name if name.isidentifier() or len(name) <= 2 else f"({name})" for name in names]
    if lifting.kind is LiftKind.PRODUCTS:
        first, second = factors
        return f"{first}²", f"√2·{first}·{second}", f"{second}²"
    if lifting.kind is LiftKind.SCORE:
        return *names, "f(x)"
    if lifting.kind is LiftKind.CURVED_PART:
        return *names, "curved part of −f" if lifting.is_turned_over else "curved part of f"
    if len(names) == 2:
        return *names, "distance²"
    if lifting.centre:
        return *names, f"({linear_form([1.0], -lifting.centre, names)})²"
    return *names, f"{factors[0]}²"


def lift_heading(lifting: Lifting) -> str:
    if lifting.plane is None:
        return "Lift: the points, raised"
    return f"Lift: the boundary is a {_line_or_plane(lifting)}"


def lift_remark(analysis: Analysis, lifting: Lifting) -> str:
    """Say whether the lift is the kernel's feature map, a view of it, or an illustration."""
    settings, feature_count = analysis.document.settings, len(analysis.points.features)
    boundary_word = _line_or_plane(lifting)
    if lifting.kind is LiftKind.ILLUSTRATION:
        machine = "the linear machine" if settings.is_linear else "degree 1"
        height = (
            "The height is the standardised distance² from the middle."
            if feature_count == 2
            else ""
        )
        sentences = (
            f"Only an illustration: {machine} has no lift.",
            height,
            _illustration_remark(analysis, lifting, boundary_word),
        )
        return " ".join(filter(None, sentences))
    if lifting.kind is LiftKind.SQUARE:
        if settings.coef0:
            shear = " and a shear" if settings.standardize else ""
            return f"This is the kernel's own lift, up to scale{shear}."
        return "Without a constant, the kernel's own lift is the height alone."
    if lifting.kind is LiftKind.PRODUCTS:
        units = ", of the standardised features" if settings.standardize else ""
        return f"This is the kernel's own lift{units}."
    dimensions = "infinitely many"
    if lifting.kind is LiftKind.CURVED_PART:
        dimensions = str(
            PolynomialKernel(1.0, settings.degree, settings.coef0).dimension(feature_count)
        )
    return (
        f"A view of the kernel's own lift, which has {dimensions} dimensions. "
        f"The {boundary_word} and its margins are exact."
    )


def _line_or_plane(lifting: Lifting) -> str:
    return "line" if lifting.coordinates.shape[1] == 2 else "plane"


def _illustration_remark(analysis: Analysis, lifting: Lifting, boundary_word: str) -> str:
    """Say where an illustration's line or plane comes from, or that none exists."""
    if lifting.is_overlapping:
        return f"No {boundary_word} separates these either."
    if lifting.plane is None:
        return ""
    points = (
        "a sample of these points" if analysis.points.count > MAX_FITTED_POINTS else "these points"
    )
    return f"The {boundary_word} is that of a second machine, trained on {points}."
