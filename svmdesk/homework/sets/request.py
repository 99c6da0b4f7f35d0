"""A teacher's request for a set of exercises, and the solved problems that fulfil it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from svmdesk.analysis.analysis import Analysis, solved, unsolved
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.sheet_options import DEFAULT_OPTIONS, SheetOptions
from svmdesk.data.table import Table
from svmdesk.data.wording import counted
from svmdesk.formats.tables.registry import read_text
from svmdesk.homework.generator.problems import LabelledPoints, generate_problems
from svmdesk.homework.generator.support_sets import MAX_DENOMINATOR, are_simple_fractions
from svmdesk.homework.sets.roster import Roster
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import number
from svmdesk.runtime.progress import Progress

MAX_POINTS = 30
MAX_SEED = 2**31 - 1

_MIN_C = 2 / MAX_DENOMINATOR  # a simple fraction α must fit strictly between 0 and C
_MAX_C = 1000


@dataclass(frozen=True)
class ExerciseRequest:
    """A request for `count` exercises of `points` points each."""

    count: int = 1
    seed: int = 1
    points: int = 6
    settings: Settings = field(default_factory=Settings)  # hard or soft margin, C and kernel
    options: SheetOptions = DEFAULT_OPTIONS
    roster: Roster | None = None  # if there is one, it has `count` students


@dataclass(frozen=True, eq=False)
class Exercise:
    options: SheetOptions  # with its number and its student
    csv: str
    analysis: Analysis

    @property
    def number(self) -> str:
        """Padded with zeros, such as “07”."""
        return self.options.number


def fewest_points(settings: Settings) -> int:
    return 3 if settings.is_linear else 4


def exercises(order: ExerciseRequest, progress: Progress) -> list[Exercise]:
    """Generate and solve the exercises. Raises InputError if there are too few.

    With the same seed, a larger count gives the same exercises followed by further ones.
    """
    _check(order)
    found: list[Exercise] = []
    digits = max(2, len(str(order.count)))
    for done, problem in zip(
        range(1, order.count + 1), _solved_problems(order, progress), strict=False
    ):
        student = order.roster.students[done - 1] if order.roster else ""
        options = replace(order.options, number=str(done).zfill(digits), student=student)
        found.append(Exercise(options, *problem))
        progress(done / order.count)
    if len(found) < order.count:
        remedy = "more points" if order.settings.hard else "another number of points, or another C"
        raise InputError(
            f"Only {counted(len(found), 'different problem')} of {order.points} points could be "
            f"found whose answers are simple fractions. Ask for fewer, or for {remedy}."
        )
    return found


def remark_on(found: list[Exercise]) -> str:
    """A warning if some soft-margin exercises have no slack, and otherwise an empty string."""
    machines = [exercise.analysis.required_machine() for exercise in found]
    without = sum(not machine.total_slack for machine in machines)
    if machines[0].settings.hard or not without:
        return ""
    return (
        f"No point has slack in {without:,} of them, as no more problems with both slack and "
        "simple fractions could be found. A C near 1 gives most."
    )


def solved_points(table: Table, settings: Settings) -> Analysis:
    return solved(unsolved(Document(table, guess_plan(table).plan, settings)))


def _check(order: ExerciseRequest) -> None:
    settings, fewest = order.settings, fewest_points(order.settings)
    if order.count < 1:
        raise InputError("The count of exercises must be 1 or more.")
    if order.roster and order.count != len(order.roster.students):
        students = counted(len(order.roster.students), "student")
        raise InputError(f"The roster has {students}, and each gets one exercise. Give no count.")
    if not 0 <= order.seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED}.")
    if not fewest <= order.points <= MAX_POINTS:
        kind = "An exercise" if settings.is_linear else "An exercise with a kernel"
        raise InputError(f"{kind} has from {fewest} to {MAX_POINTS} points, not {order.points}.")
    if not order.options.tasks:
        raise InputError("Choose at least one task.")
    is_in_range = _MIN_C <= settings.given_cost <= _MAX_C
    if not (
        settings.hard
        or (is_in_range and are_simple_fractions(np.array([[settings.given_cost]]))[0])
    ):
        raise InputError(
            f"C = {number(settings.given_cost, 6)} gives no answers in simple fractions. "
            f"It must be from {_MIN_C} to {_MAX_C}, with a denominator of at most "
            f"{MAX_DENOMINATOR}, such as 1/4, 1 or 10."
        )


def _solved_problems(order: ExerciseRequest, progress: Progress) -> Iterator[tuple[str, Analysis]]:
    """Yield each problem's CSV text and its analysis.

    The problem is read back from that text, so that the answer is the one that `svmdesk fit` gives
    for the file.
    """
    for problem in generate_problems(order.settings, order.points, order.seed, progress):
        analysis = solved_points(read_text(csv := _as_csv(problem), "exercise.csv"), order.settings)
        # Skip a problem in which a column such as 1, 2, 3, 4 is mistaken for row numbers.
        if analysis.document.plan.features == (0, 1) and analysis.exact is not None:
            yield csv, analysis


def _as_csv(problem: LabelledPoints) -> str:
    rows = np.column_stack(problem).astype(int).tolist()
    return "x1,x2,y\n" + "".join(f"{x1},{x2},{sign}\n" for x1, x2, sign in rows)
