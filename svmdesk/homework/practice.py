"""Practice: new exercises, verdicts that give nothing away, and hints that give a little."""

from dataclasses import replace

import numpy as np

from svmdesk.analysis.alpha_verdict import check_alpha
from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.verdict import check_line
from svmdesk.data.project import Project
from svmdesk.data.sheet_options import SheetOptions
from svmdesk.homework.marking.judge import LINE, Outcome
from svmdesk.homework.marking.typed import TypedAnswers
from svmdesk.homework.sets.handout import practice_project
from svmdesk.homework.sets.request import MAX_SEED, ExerciseRequest, exercises
from svmdesk.homework.sheets.answers import answers_asked
from svmdesk.homework.sheets.blocks import Block, say
from svmdesk.homework.sheets.derivation import unsolved_equations
from svmdesk.homework.sheets.question import margin_claims
from svmdesk.homework.sheets.workings import Workings, point_list
from svmdesk.model.arrays import Floats
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import Progress

KINDS = {
    "Hard margin": Settings(hard=True),
    "Soft margin, with C = 1": Settings(),
    "Hard margin, with the kernel (x·z + 1)²": Settings(hard=True, kernel=PolynomialKernel.name),
}
HINTS = ("Which points fail", "The support vectors", "The equations")

_CLEAR_SLACK = 0.02  # a smaller one may come from rounding
_CONVENTIONS = {
    Outcome.RESCALED: "Right, but at another scale. Here the score is ±1 on the margin.",
    Outcome.FLIPPED: "The right line, but the score must be positive for the class +1.",
    Outcome.TOO_ROUGH: "Give more digits, or fractions.",
    Outcome.SIGNED: "These are the products αy. α itself is never negative.",
}


def new_exercise(
    settings: Settings, progress: Progress, points: int = 6, like: SheetOptions | None = None
) -> Project:
    """A random exercise to practise. It has the tasks and the hint of `like`, if that is given."""
    seed = int(np.random.default_rng().integers(MAX_SEED))
    options = replace(like or SheetOptions(), title="")
    (exercise,) = exercises(ExerciseRequest(1, seed, points, settings, options), progress)
    return practice_project(replace(exercise, options=replace(options, number="", student="")))


def verdict(outcome: Outcome) -> str:
    """Right or wrong. Naming a mistake, such as a slip of sign, would give the answer away."""
    return "Right." if outcome is Outcome.RIGHT else _CONVENTIONS.get(outcome, "Not right.")


def typed_line(typed: TypedAnswers) -> tuple[Floats, float] | None:
    """The student's w and b, if they are all there and make a line."""
    if not typed.numbers.keys() >= set(LINE):
        return None
    *w, b = (typed.numbers[name] for name in LINE)
    return (np.array(w), b) if any(w) else None


def hint(index: int, analysis: Analysis, typed: TypedAnswers) -> list[Block]:
    """One of the HINTS. The first is about the answer that was last checked."""
    if index == 0:
        texts = filter(
            None, [_failing_under_line(analysis, typed), _failing_alpha(analysis, typed)]
        )
        return [say(text) for text in texts] or [say(_how_to_start(analysis))]
    machine = analysis.required_machine()
    work = Workings(machine, analysis.exact)
    if index == 2:
        return unsolved_equations(work)
    text = f"They are {work.point_list(work.support)}. Every other point has $αᵢ = 0$."
    return [say(f"{text} Of these, {margin_claims(machine)}." if work.bound else text)]


def _failing_under_line(analysis: Analysis, typed: TypedAnswers) -> str:
    if analysis.linear is None or (line := typed_line(typed)) is None:
        return ""
    data, (w, b) = analysis.points, line
    is_optimal = check_line(analysis.linear, w, b).verdict == "optimal"
    failing = np.flatnonzero((data.dense @ w + b) * data.classification.y < 1 - _CLEAR_SLACK)
    if analysis.document.settings.hard:
        if is_optimal:
            return "With your $w$ and $b$, no point fails."
        if not len(failing):
            return "Your $w$ and $b$ meet every constraint, but a shorter $w$ can too."
        return f"With your $w$ and $b$, $y(w·x + b) ≥ 1$ fails at {point_list(data, failing)}."
    where = f"fails at {point_list(data, failing)}" if len(failing) else "holds everywhere"
    price = "That is the best trade." if is_optimal else "Another line makes $‖w‖²/2 + CΣξᵢ$ less."
    return f"With your $w$ and $b$, $y(w·x + b) ≥ 1$ {where}. Slack has its price. {price}"


def _failing_alpha(analysis: Analysis, typed: TypedAnswers) -> str:
    if typed.alpha is None:
        return ""
    check = check_alpha(analysis.required_machine(), typed.alpha)
    if check.verdict == "optimal":
        return "With your $α$, no point fails."
    if check.verdict == "unbalanced":
        return "Your $α$ fails $Σαᵢyᵢ = 0$: it must have the same sum in both classes."
    points, is_hard = (
        point_list(analysis.points, np.sort(check.failing)),
        analysis.document.settings.hard,
    )
    if check.verdict == "out_of_range":
        return f"Your $α$ fails ${'α ≥ 0' if is_hard else '0 ≤ α ≤ C'}$ at {points}."
    at_bound = "" if is_hard else ", and one with $α = C$ needs $yf(x) ≤ 1$"
    return (
        f"Your $α$ fails at {points}. A point with $α = 0$ needs $yf(x) ≥ 1$, one with "
        f"${'α > 0' if is_hard else '0 < α < C'}$ needs $yf(x) = 1${at_bound}."
    )


def _how_to_start(analysis: Analysis) -> str:
    options, settings = analysis.document.practice, analysis.document.settings
    assert options is not None
    asked = answers_asked(options, settings)
    guesses = [text for name, text in (("w1", "$w$ and $b$"), ("alpha", "$α$")) if name in asked]
    start = "Start with the points of each class that lie nearest to the other."
    if not guesses:
        return f"{start} Those with $yf(x) < 1$ fail their constraint."
    return (
        f"{start} Check a guess at {', or at '.join(guesses)}, and this hint names where it fails."
    )
