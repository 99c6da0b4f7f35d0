"""The multipliers, derived from the equations of the points on the margin."""

from svmdesk.export.handout.blocks import Block, say, show, system
from svmdesk.export.handout.elimination import Elimination, Equation
from svmdesk.export.handout.formulas import Term, combination, pieces
from svmdesk.export.handout.sizes import MOST_TERMS
from svmdesk.export.handout.working import Working
from svmdesk.phrasing.notation import subscripted

_MOST_UNKNOWNS = 5


def derivation(n: Working) -> list[Block]:
    blocks: list[Block] = [say(_guess(n))]
    if not n.free:
        return [*blocks, say(_nothing_to_solve(n))]
    summary = say(
        f"Each point on the margin has $Σαⱼyⱼ{n.product_symbol} + b = yᵢ$. With $Σαᵢyᵢ = 0$, these "
        f"are {len(n.free) + 1:,} linear equations for as many unknowns: their $αᵢ$, and $b$. "
        "They are too long to print, and were solved by machine."
    )
    if len(n.free) > _MOST_UNKNOWNS:
        return [*blocks, summary]
    equations = _equations(n)
    elimination = Elimination(equations, [*map(n.alpha_symbol, n.free), "b"], n.plain)
    start, steps = elimination.written(equations), elimination.steps([n.alpha[i] for i in n.free])
    if steps is None or not elimination.fits_the_page:
        return [*blocks, summary]
    moved = ", with the known terms on the right" if n.bound else ""
    return [
        *blocks,
        *(_through_w(n) if n.settings.is_linear and n.shows_points else _through_products(n)),
        say(f"In terms of $α${moved}, and together with $Σαᵢyᵢ = 0$, that is"),
        start,
        *steps,
    ]


def _guess(n: Working) -> str:
    claims = []
    if n.free:
        claims.append(f"{n.naming(n.free)} to lie on the margin")
    if n.bound:
        cost = "Cᵢ" if n.settings.balanced else f"C = {n.plain(n.alpha[n.bound[0]])}"
        are_inside = all(n.margins[i] < 1 for i in n.bound)
        whose = "its" if len(n.bound) == 1 else "their"
        verb = f"have slack, which makes {whose}" if are_inside else "have"
        claims.append(f"{n.naming(n.bound)} to {verb} $αᵢ = {cost}$")
    rest = " Every other point has $αᵢ = 0$." if len(n.support) < n.data.count else ""
    return (
        "The support vectors are the points with $αᵢ > 0$. We guess which they are, solve for "
        f"their $αᵢ$, and then check the guess. Take {', and '.join(claims)}.{rest}"
    )


def _nothing_to_solve(n: Working) -> str:
    total = sum(n.alpha[i] for i in n.bound if n.y[i] > 0)
    return (
        f"That leaves no $αᵢ$ to solve for. They sum to ${n.say(total)}$ in each class, "
        "so $Σαᵢyᵢ = 0$ holds."
    )


def _equations(n: Working) -> list[Equation]:
    equations = []
    for place, i in enumerate(n.free, 1):
        factors = [n.y[j] * n.product(j, n.X[i]) for j in n.free]
        right = n.y[i] - n.pull(n.bound, n.X[i])
        origin = f"point {n.data.point_number(i)}"
        equations.append(Equation((*factors, n.one), right, origin, place))
    signs = [n.y[j] * n.one for j in n.free]
    known = sum((n.y[j] * n.alpha[j] for j in n.bound), 0 * n.one)
    if abs(float(known)) < 1e-12 * sum(n.alpha[j] for j in n.bound):  # all that rounding left of 0
        known = 0 * n.one
    return [*equations, Equation((*signs, 0 * n.one), -known, "$Σαᵢyᵢ = 0$", len(n.free) + 1)]


def _terms(n: Working, factor_of: dict[int, str]) -> list[Term]:
    """Each support vector's αy, unknown or known, times its factor."""
    return [
        (n.y[j] < 0, n.alpha_symbol(j) + factor if j in n.free else n.times(n.alpha[j], factor))
        for j, factor in factor_of.items()
    ]


def _through_w(n: Working) -> list[Block]:
    weights = [subscripted("w", j + 1) for j in range(n.X.shape[1])]
    unknowns, columns = list(map(n.alpha_symbol, n.free)), []
    for j, weight in enumerate(weights):
        factors = [n.y[i] * n.value(n.X[i, j]) for i in n.free]
        known = sum(n.y[i] * n.alpha[i] * n.value(n.X[i, j]) for i in n.bound)
        columns.append(("", weight, f"= {combination(factors, unknowns, n.plain, known)}", ""))
    terms = _terms(n, {j: n.point(j) for j in n.support}) if len(n.support) <= MOST_TERMS else []
    return [
        say("Then the weights are"),
        show("w = Σαᵢyᵢxᵢ", *pieces(terms)),
        system(columns),
        say("A point on the margin has $w·xᵢ + b = yᵢ$:"),
        system([(n.naming([i]), n.score_in_w(i), f"= {n.plain(n.y[i])}", "") for i in n.free]),
    ]


def _through_products(n: Working) -> list[Block]:
    left = f"f(xᵢ) = Σαⱼyⱼ{n.product_symbol} + b"
    terms: list[Term] = []
    if len(n.support) <= MOST_TERMS and not n.settings.is_linear:
        entries = {j: subscripted("K", n.data.point_number(j)) + "ᵢ" for j in n.support}
        terms = [*_terms(n, entries), (False, "b")]
    return [say("A point $i$ on the margin has $f(xᵢ) = yᵢ$, where"), show(left, *pieces(terms))]
