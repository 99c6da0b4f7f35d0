"""Derives the multipliers α from the equations of the points on the margin."""

from svmdesk.homework.sheets.blocks import Block, say, show, system
from svmdesk.homework.sheets.elimination import Elimination, Equation
from svmdesk.homework.sheets.formulas import Term, linear_combination, sum_pieces
from svmdesk.homework.sheets.limits import MAX_TERMS
from svmdesk.homework.sheets.workings import Workings
from svmdesk.phrasing.notation import subscripted

_MAX_UNKNOWNS = 5  # with more free α, the equations are only described


def derivation(work: Workings) -> list[Block]:
    """Guess the support vectors, then solve for their α, step by step if that fits the page."""
    blocks: list[Block] = [say(_guess(work))]
    if not work.free:
        return [*blocks, say(_nothing_to_solve(work))]
    summary = say(
        f"Each point on the margin has $Σαⱼyⱼ{work.product_symbol} + b = yᵢ$. "
        f"With $Σαᵢyᵢ = 0$, these are {len(work.free) + 1:,} linear equations for as many "
        "unknowns: their $αᵢ$, and $b$. They are too long to print, and were solved by machine."
    )
    if len(work.free) > _MAX_UNKNOWNS:
        return [*blocks, summary]
    equations = _equations(work)
    elimination = Elimination(equations, [*map(work.alpha_symbol, work.free), "b"], work.plain)
    start, steps = (
        elimination.written(equations),
        elimination.steps([work.alpha[i] for i in work.free]),
    )
    if steps is None or not elimination.fits_the_page:
        return [*blocks, summary]
    moved = ", with the known terms on the right" if work.bound else ""
    return [
        *blocks,
        *(
            _margin_equations_in_w(work)
            if work.settings.is_linear and work.shows_points
            else _margin_equations_in_kernel(work)
        ),
        say(f"In terms of $α${moved}, and together with $Σαᵢyᵢ = 0$, that is"),
        start,
        *steps,
    ]


def unsolved_equations(work: Workings) -> list[Block]:
    """The equations that `derivation` solves, one to a paragraph, so that they fit a panel."""
    if not work.free:
        return [say(_nothing_to_solve(work))]
    unknowns = [*map(work.alpha_symbol, work.free), "b"]
    known = " A point with slack has $αᵢ = C$, so its terms are on the right." if work.bound else ""
    blocks: list[Block] = [
        say(f"A point on the margin has $Σαⱼyⱼ{work.product_symbol} + b = yᵢ$.{known} Solve:")
    ]
    for each in _equations(work):
        left = linear_combination(each.factors, unknowns, work.plain)
        blocks.append(say(f"{each.origin}: ${left} = {work.plain(each.right)}$"))
    if work.settings.is_linear:
        blocks.append(say("Then $w = Σαᵢyᵢxᵢ$, and $d = 2/‖w‖$."))
    return blocks


def _guess(work: Workings) -> str:
    claims = []
    if work.free:
        claims.append(f"{work.point_list(work.free)} to lie on the margin")
    if work.bound:
        cost = "Cᵢ" if work.settings.balanced else f"C = {work.plain(work.alpha[work.bound[0]])}"
        are_inside = all(work.margins[i] < 1 for i in work.bound)
        whose = "its" if len(work.bound) == 1 else "their"
        verb = f"have slack, which makes {whose}" if are_inside else "have"
        claims.append(f"{work.point_list(work.bound)} to {verb} $αᵢ = {cost}$")
    rest = " Every other point has $αᵢ = 0$." if len(work.support) < work.data.count else ""
    return (
        "The support vectors are the points with $αᵢ > 0$. We guess which they are, solve for "
        f"their $αᵢ$, and then check the guess. Take {', and '.join(claims)}.{rest}"
    )


def _nothing_to_solve(work: Workings) -> str:
    total = sum(work.alpha[i] for i in work.bound if work.y[i] > 0)
    return (
        f"That leaves no $αᵢ$ to solve for. They sum to ${work.say(total)}$ in each class, "
        "so $Σαᵢyᵢ = 0$ holds."
    )


def _equations(work: Workings) -> list[Equation]:
    """f(xᵢ) = yᵢ for each free support vector, then Σαy = 0. The unknowns are the free α and b."""
    equations = []
    for number, i in enumerate(work.free, 1):
        factors = [work.y[j] * work.product(j, work.X[i]) for j in work.free]
        right = work.y[i] - work.partial_score(work.bound, work.X[i])
        origin = f"point {work.data.point_number(i)}"
        equations.append(Equation((*factors, work.one), right, origin, number))
    signs = [work.y[j] * work.one for j in work.free]
    known = sum((work.y[j] * work.alpha[j] for j in work.bound), 0 * work.one)
    if abs(float(known)) < 1e-12 * sum(work.alpha[j] for j in work.bound):  # only rounding error
        known = 0 * work.one
    return [*equations, Equation((*signs, 0 * work.one), -known, "$Σαᵢyᵢ = 0$", len(work.free) + 1)]


def _terms(work: Workings, factor_of: dict[int, str]) -> list[Term]:
    """The terms αy·factor of a sum over support vectors. A free α is a symbol, a bound one is C."""
    return [
        (
            work.y[j] < 0,
            work.alpha_symbol(j) + factor if j in work.free else work.times(work.alpha[j], factor),
        )
        for j, factor in factor_of.items()
    ]


def _margin_equations_in_w(work: Workings) -> list[Block]:
    weights = [subscripted("w", j + 1) for j in range(work.X.shape[1])]
    unknowns, columns = list(map(work.alpha_symbol, work.free)), []
    for j, weight in enumerate(weights):
        factors = [work.y[i] * work.value(work.X[i, j]) for i in work.free]
        known = sum(work.y[i] * work.alpha[i] * work.value(work.X[i, j]) for i in work.bound)
        columns.append(
            ("", weight, f"= {linear_combination(factors, unknowns, work.plain, known)}", "")
        )
    terms = (
        _terms(work, {j: work.point(j) for j in work.support})
        if len(work.support) <= MAX_TERMS
        else []
    )
    return [
        say("Then the weights are"),
        show("w = Σαᵢyᵢxᵢ", *sum_pieces(terms)),
        system(columns),
        say("A point on the margin has $w·xᵢ + b = yᵢ$:"),
        system(
            [
                (work.point_list([i]), work.score_in_w(i), f"= {work.plain(work.y[i])}", "")
                for i in work.free
            ]
        ),
    ]


def _margin_equations_in_kernel(work: Workings) -> list[Block]:
    left = f"f(xᵢ) = Σαⱼyⱼ{work.product_symbol} + b"
    terms: list[Term] = []
    if len(work.support) <= MAX_TERMS and not work.settings.is_linear:
        entries = {j: subscripted("K", work.data.point_number(j)) + "ᵢ" for j in work.support}
        terms = [*_terms(work, entries), (False, "b")]
    return [
        say("A point $i$ on the margin has $f(xᵢ) = yᵢ$, where"),
        show(left, *sum_pieces(terms)),
    ]
