"""The solution sheet: the question's tasks, worked through with the user's numbers."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.sheet_options import DEFAULT_OPTIONS, SheetOptions, SheetTask
from svmdesk.homework.sheets.blocks import (
    Block,
    Handout,
    SectionHeading,
    TableBlock,
    maths,
    say,
    system,
)
from svmdesk.homework.sheets.class_nouns import plural, shape_nouns
from svmdesk.homework.sheets.formulas import class_sign
from svmdesk.homework.sheets.kernel_steps import KernelSteps
from svmdesk.homework.sheets.limits import (
    MAX_CHARACTERS,
    MAX_COORDINATES,
    MAX_ROWS,
    MAX_TERMS,
    printed_length,
)
from svmdesk.homework.sheets.linear_steps import LinearSteps
from svmdesk.homework.sheets.question import (
    drawing_of,
    introduction,
    name_line,
    points_table,
    setting_sentence,
)
from svmdesk.homework.sheets.steps import Steps, cost_symbol, penalty_symbol
from svmdesk.homework.sheets.tasks import point_to_classify
from svmdesk.homework.sheets.workings import score_in_w
from svmdesk.model.errors import NotSeparable
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import number, subscripted, vector


def solution(analysis: Analysis, brief: SheetOptions = DEFAULT_OPTIONS) -> Handout:
    settings = analysis.document.settings
    blocks = [*name_line(brief), introduction(analysis), say(setting_sentence(analysis))]
    if analysis.points.count <= MAX_TERMS:
        blocks += points_table(analysis.points)
    if SheetTask.PROBLEM in brief.tasks:
        blocks += [_heading(SheetTask.PROBLEM, brief, settings), *_problem(analysis)]
    if analysis.overlap is not None:
        blocks += [*_no_solution(analysis, analysis.overlap), drawing_of(analysis)]
    elif brief.tasks != {SheetTask.PROBLEM} or settings.hard:
        blocks += _worked_tasks(analysis, brief)
    return Handout(brief.heading(settings, "solution"), blocks)


def _worked_tasks(analysis: Analysis, brief: SheetOptions) -> list[Block]:
    """The sections after the statement of the problem.

    Those on α, the boundary and the slacks appear even if they were not set as tasks, because every
    other answer depends on them.
    """
    settings, steps, drawing = analysis.document.settings, _steps(analysis), drawing_of(analysis)
    blocks: list[Block] = []

    def add(task: SheetTask, section: list[Block]) -> None:
        blocks.extend([_heading(task, brief, settings), *section])

    add(SheetTask.ALPHA, steps.multipliers())
    add(
        SheetTask.BOUNDARY,
        steps.boundary() if settings.standardize else [*steps.boundary(), drawing],
    )
    add(SheetTask.SLACK, steps.slacks())
    if SheetTask.DUALITY in brief.tasks:
        add(SheetTask.DUALITY, steps.duality())
    if settings.standardize:
        blocks += [*steps.conversion(), drawing]
    if SheetTask.CLASSIFY in brief.tasks:
        add(SheetTask.CLASSIFY, steps.prediction(*point_to_classify(analysis)))
    return blocks


def _heading(task: SheetTask, brief: SheetOptions, settings: Settings) -> SectionHeading:
    topic, letter = task.topic(hard=settings.hard), brief.letters.get(task)
    return SectionHeading(f"{letter} {topic}" if letter else f"Working: {topic.lower()}")


def _steps(analysis: Analysis) -> Steps:
    if analysis.kernel_machine is not None:
        return KernelSteps(analysis.kernel_machine, analysis.exact)
    return LinearSteps(analysis.required_linear(), analysis.exact)


def _problem(analysis: Analysis) -> list[Block]:
    settings = analysis.document.settings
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
        units = " Until the step back to the original units, $x$ stands for the standardised $x′$."
    blocks = [
        say(f"The primal problem is to minimise ${primal}$ subject to {constraints}.{lift}"),
        *_constraints(analysis),
        say(
            f"Its dual is to maximise $Σαᵢ − {norm}/2$ subject to ${bound}$ and $Σαᵢyᵢ = 0$.{units}"
        ),
    ]
    if settings.hard and analysis.overlap is None:
        blocks.append(say("It has a solution, as the boundary found below separates the classes."))
    return blocks


def _constraints(analysis: Analysis) -> list[Block]:
    """The constraints with the points' coordinates, for a small linear problem.

    They are left out for standardised features, as the problem is then solved on other numbers.
    """
    data, settings = analysis.points, analysis.document.settings
    is_small = data.count <= MAX_TERMS and len(data.features) <= MAX_COORDINATES
    if not (is_small and settings.is_linear) or settings.standardize:
        return []
    rows = []
    for i, (x, y) in enumerate(zip(data.dense, data.classification.y, strict=True)):
        bound, sign = ("≥ 1", "−") if y > 0 else ("≤ −1", "+")
        if not settings.hard:
            bound += f" {sign} {subscripted('ξ', data.point_number(i))}"
        rows.append((f"point {data.point_number(i)}", score_in_w(x, 12), bound, ""))
    if max(printed_length(left) for _, left, _, _ in rows) > MAX_CHARACTERS:
        return []
    return [say("For these points, the constraints are"), system(rows)]


def _no_solution(analysis: Analysis, proof: NotSeparable) -> list[Block]:
    """The proof that a hard margin is infeasible: a point in both classes' convex hulls."""
    data, settings = analysis.points, analysis.document.settings
    negatives, positives = map(plural, shape_nouns(analysis))
    shows_coordinates = data.X.shape[1] <= MAX_COORDINATES and all(
        printed_length(vector(x, 10)) <= MAX_CHARACTERS for x in data.dense[proof.points[:MAX_ROWS]]
    )
    rows = []
    for i, weight in zip(proof.points[:MAX_ROWS], proof.weights, strict=False):
        x = [vector(data.dense[i], 10)] if shows_coordinates else []
        rows.append(
            maths(
                [
                    str(data.point_number(i)),
                    *x,
                    class_sign(data.classification.y[i]),
                    number(weight, 6),
                ]
            )
        )
    header = ["i", "xᵢ", "yᵢ", "λᵢ"] if shows_coordinates else ["i", "yᵢ", "λᵢ"]
    positive, common_point, more = data.classification.y[proof.points] > 0, "", ""
    mean = "Σλᵢxᵢ" if settings.is_linear else "Σλᵢφ(xᵢ)"
    if shows_coordinates and settings.is_linear:
        common_point = (
            f" = {vector(proof.weights[positive] @ data.dense[proof.points[positive]], 6)}"
        )
    if len(proof.points) > MAX_ROWS:
        more = f" (the first {MAX_ROWS} of {len(proof.points)})"
    return [
        say(
            f"It has no solution. Take these points{more}, whose weights $λᵢ$ sum to 1 in "
            "each class."
        ),
        TableBlock(maths(header), tuple(rows)),
        say(
            f"The weighted mean ${mean}$ is the same point $p{common_point}$ for both classes. "
            f"Averaging the constraints of the {positives} gives $w·p + b ≥ 1$, "
            f"and averaging those of the {negatives} gives "
            "$w·p + b ≤ −1$. No $w$ and $b$ can do both, so the classes need a soft margin."
        ),
    ]
