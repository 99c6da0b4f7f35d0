"""The solution handout: the question's five tasks, worked through with the user's numbers."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.export.handout.blocks import Block, Grid, Handout, Heading, say
from svmdesk.export.handout.classes import plural, shape_nouns
from svmdesk.export.handout.kernel_steps import KernelSteps
from svmdesk.export.handout.linear_steps import LinearSteps
from svmdesk.export.handout.question import (
    MOST_COORDINATES,
    MOST_ROWS,
    TOPICS,
    drawing_of,
    introduction,
    maths,
    setting_sentence,
    signed,
    title_of,
)
from svmdesk.export.handout.steps import Steps, cost_symbol, penalty_symbol
from svmdesk.model.errors import NotSeparable
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import (
    number,
    vector,
)


def solution(analysis: Analysis) -> Handout:
    settings = analysis.document.settings
    drawing = drawing_of(analysis)
    blocks: list[Block] = [introduction(analysis), say(setting_sentence(analysis))]
    blocks += [Heading(TOPICS[0]), *_problem(settings)]
    if analysis.overlap is not None:
        blocks += [*_no_solution(analysis, analysis.overlap), drawing]
    else:
        steps = _steps(analysis)
        sections = (
            steps.multipliers(),
            steps.boundary() if settings.standardize else [*steps.boundary(), drawing],
            steps.slacks(),
            steps.duality(),
        )
        for topic, section in zip(TOPICS[1:], sections, strict=True):
            blocks += [
                Heading(topic.replace("Slacks", "Constraints") if settings.hard else topic),
                *section,
            ]
        blocks += [*steps.conversion(), drawing] if settings.standardize else []
    return Handout(f"{title_of(settings)}: solution", blocks)


def _steps(analysis: Analysis) -> Steps:
    if analysis.curved is not None:
        return KernelSteps(analysis.curved, analysis.exact)
    return LinearSteps(analysis.required_linear(), analysis.exact)


def _problem(settings: Settings) -> list[Block]:
    margin, norm, lift = "yᵢ(w·xᵢ + b)", "‖Σαᵢyᵢxᵢ‖²", ""
    if not settings.is_linear:
        margin, norm = "yᵢf(xᵢ)", "ΣΣαᵢαⱼyᵢyⱼK(xᵢ, xⱼ)"
        lift = " Here $f(x) = w·φ(x) + b$, for a lift with $φ(x)·φ(z) = K(x, z)$."
    primal, constraints, bound = "‖w‖²/2", f"${margin} ≥ 1$", "αᵢ ≥ 0"
    if not settings.hard:
        primal += f" + {penalty_symbol(settings)}"
        constraints = f"${margin} ≥ 1 − ξᵢ$ and $ξᵢ ≥ 0$"
        bound = f"0 ≤ αᵢ ≤ {cost_symbol(settings)}"
    units = ""
    if settings.standardize:
        units = " Until the last step, $x$ stands for the standardised $x′$."
    return [
        say(f"The primal problem is to minimise ${primal}$ subject to {constraints}.{lift}"),
        say(
            f"Its dual is to maximise $Σαᵢ − {norm}/2$ subject to ${bound}$ and $Σαᵢyᵢ = 0$.{units}"
        ),
    ]


def _no_solution(analysis: Analysis, proof: NotSeparable) -> list[Block]:
    data, settings = analysis.points, analysis.document.settings
    negatives, positives = map(plural, shape_nouns(analysis))
    shows_places = data.X.shape[1] <= MOST_COORDINATES
    rows = []
    for i, weight in zip(proof.points[:MOST_ROWS], proof.weights, strict=False):
        x = [vector(data.X[i], 10)] if shows_places else []
        rows.append(maths([str(i + 1), *x, signed(data.y[i]), number(weight, 6)]))
    header = ["i", "xᵢ", "yᵢ", "λᵢ"] if shows_places else ["i", "yᵢ", "λᵢ"]
    positive, place, more = data.y[proof.points] > 0, "", ""
    mean = "Σλᵢxᵢ" if settings.is_linear else "Σλᵢφ(xᵢ)"
    if shows_places and settings.is_linear:
        place = f" = {vector(proof.weights[positive] @ data.X[proof.points[positive]], 6)}"
    if len(proof.points) > MOST_ROWS:
        more = f" (the first {MOST_ROWS} of {len(proof.points)})"
    return [
        say(
            f"It has no solution. Take these points{more}, whose weights $λᵢ$ sum to 1 in "
            "each class."
        ),
        Grid(maths(header), tuple(rows)),
        say(
            f"The weighted mean ${mean}$ is the same point $p{place}$ for both classes. "
            f"Averaging the constraints of the {positives} gives $w·p + b ≥ 1$, "
            f"and averaging those of the {negatives} gives "
            "$w·p + b ≤ −1$. No $w$ and $b$ can do both, so the classes need a soft margin."
        ),
    ]
