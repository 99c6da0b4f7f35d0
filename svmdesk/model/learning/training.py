"""Trains a machine for each part of a task. Earlier machines are reused, or give warm starts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from svmdesk.model.arrays import MOST_FILLED_CELLS
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.registry import make_kernel
from svmdesk.model.learning.column_weights import weighing
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.model import Model
from svmdesk.model.magnitudes import check_magnitudes
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.task import Part
from svmdesk.runtime.progress import Progress, no_progress, subtask

if TYPE_CHECKING:
    from svmdesk.model.solver.problem import Problem, Start

Result = Machine | NotSeparable | NotCertified

MOST_KERNEL_ROWS = 100_000


def train(
    encoder: Encoder,
    points: Points,
    settings: Settings,
    start: Model | None = None,
    progress: Progress = no_progress,
    *,
    kernel: Kernel | None = None,
) -> Model:
    """Train on points that `encoder` has encoded. Any thread may call this.

    `start` is an earlier model, which changes only the time taken. Raises InputError for unusable
    points, NotSeparable if there is no hard margin, and NotCertified if optimality is not proved.
    A `kernel` takes the place of the one that the settings name.
    """
    machines, earlier = [], start.machines if start else ()
    results = train_parts(encoder, points, settings, earlier, progress, kernel)
    for part, result in zip(points.task.parts, results, strict=True):
        if isinstance(result, NotSeparable):
            raise NotSeparable(points.task.members(part)[result.points], result.weights)
        if isinstance(result, NotCertified):
            raise result
        machines.append(result)
    return Model(tuple(machines))


def train_parts(
    encoder: Encoder,
    points: Points,
    settings: Settings,
    earlier: Iterable[Machine],
    progress: Progress,
    kernel: Kernel | None = None,
) -> Iterator[Result]:
    """Like `train`, but yield each part's machine, or the error that says why it has none."""
    encoder = scaling_for(encoder, points, settings)
    kernel, task = kernel or kernel_for(encoder, points, settings), points.task
    starts = {
        old.all_points.task.part_name(old.part): old
        for old in earlier
        if old.all_points.features == points.features
    }
    unchanged = set[Part]()
    if starts and len(task.parts) > 1:
        unchanged = _unchanged_parts(encoder, points, settings, kernel, next(iter(starts.values())))
    count = len(task.parts)
    for done, part in enumerate(task.parts):
        start = starts.get(task.part_name(part))
        if start is not None and part in unchanged:
            yield replace(start, all_points=points, part=part, encoder=encoder)
            continue
        step = progress if count == 1 else subtask(progress, done / count, 1 / count)
        try:
            result: Result = _train_part(encoder, points, part, settings, kernel, start, step)
        except (NotSeparable, NotCertified) as reason:
            result = reason.with_traceback(None)
        yield result


def scaling_for(encoder: Encoder, points: Points, settings: Settings) -> Encoder:
    """The encoder, standardising or weighing if asked. Raises InputError for unusable points."""
    _check(points, settings)
    check_magnitudes(points.X, points.features, standardize=settings.standardize)
    return scaled(encoder, points, settings)


def scaled(encoder: Encoder, points: Points, settings: Settings) -> Encoder:
    """Like `scaling_for`, without its checks."""
    if settings.weigh_columns:
        return weighing(encoder, points, settings)
    if not settings.standardize:
        return encoder
    kernel = settings.kernel_class
    scaling = encoder.standardising(points, centres_all=bool(kernel and not kernel.distance_power))
    filled = points.count * np.count_nonzero(scaling.offset)
    if filled > max(MOST_FILLED_CELLS, 2 * points.X.size):
        raise InputError(
            "The polynomial kernel needs standardised columns to be centred, which would fill "
            f"these sparse rows past the limit of {MOST_FILLED_CELLS:,} cells. "
            "Use another kernel, or do not standardise.",
            Remedy("linear"),
        )
    return scaling


def problem_for(
    encoder: Encoder,
    points: Points,
    part: Part,
    settings: Settings,
    kernel: Kernel | None,
    C: float,
    memory_share: float = 1.0,
) -> "Problem":
    """The solver's problem for one part of the task, at a positive C."""
    from svmdesk.model.solving import space_of  # late, as in `_train_part`

    own, factors = points.of_part(part), points.task.cost_factors(settings)
    if factors is not None and own is not points:
        factors = factors[points.task.members(part)]
    with np.errstate(over="ignore"):
        costs = C if factors is None else C * factors
    return own.task.problem(
        space_of(encoder.standardise(own.X), kernel, memory_share), costs, settings
    )


def kernel_for(encoder: Encoder, points: Points, settings: Settings) -> Kernel | None:
    """The settings' kernel, with the default γ if they give none. None for a linear model."""
    if settings.kernel_class is None:
        return None
    gamma = settings.gamma
    if gamma is None:
        scaling = scaled(encoder, points, settings)
        gamma = settings.kernel_class.default_gamma(scaling.standardise(points.X))
    return make_kernel(settings.kernel, gamma=gamma, degree=settings.degree, coef0=settings.coef0)


def _check(points: Points, settings: Settings) -> None:
    points.task.check(settings, points.point_name)
    if not points.features:
        raise InputError("No feature is chosen. At least one column is needed.")
    if not settings.is_linear and points.count > MOST_KERNEL_ROWS:
        raise InputError(
            f"A kernel takes at most {MOST_KERNEL_ROWS:,} rows, and there are {points.count:,}. "
            "The linear machine takes them all.",
            Remedy("linear"),
        )


def _unchanged_parts(
    encoder: Encoder, points: Points, settings: Settings, kernel: Kernel | None, earlier: Machine
) -> set[Part]:
    """The parts whose problem is the same as when `earlier` was trained."""
    task, before = points.task, earlier.all_points
    is_comparable = (
        settings == earlier.settings
        and kernel == (earlier.kernel if isinstance(earlier, KernelMachine) else None)
        and task.weights is None
        and before.task.weights is None
        and np.array_equal(encoder.offset, earlier.encoder.offset)
        and np.array_equal(encoder.scale, earlier.encoder.scale)
        and encoder.taming == earlier.encoder.taming
    )
    if not is_comparable:
        return set()
    return task.unchanged_parts(points.X, before.task, before.X, settings)


def _train_part(
    encoder: Encoder,
    points: Points,
    part: Part,
    settings: Settings,
    kernel: Kernel | None,
    earlier: Machine | None,
    progress: Progress,
) -> Machine:
    # The solver is imported here so that the window does not wait for cvxopt when it starts.
    from svmdesk.model.solver.solve import solve
    from svmdesk.model.solving import solution_at_zero_cost

    progress(None)
    own, C = points.of_part(part), points.task.cost(settings)
    problem = problem_for(encoder, points, part, settings, kernel, C or 1.0)
    if not C:
        solution = solution_at_zero_cost(problem, own.X, is_linear=kernel is None)
    else:
        start = _kernel_start(earlier, own, problem) if kernel else _linear_start(earlier, encoder)
        try:
            solution = solve(problem, start, progress)
        except NotSeparable as proof:  # it names variables, and regression has two for each row
            raise proof.among(problem.of_variables(np.arange(own.count))) from None
    beta = problem.of_rows(solution.beta, own.count)
    if kernel is None:
        return LinearMachine(points, part, settings, encoder, solution, beta)
    return KernelMachine(points, part, settings, encoder, solution, beta, kernel)


def _linear_start(earlier: Machine | None, encoder: Encoder) -> "Start | None":
    """The earlier w and b, converted to the new standardisation."""
    from svmdesk.model.solver.problem import Start

    if not isinstance(earlier, LinearMachine):
        return None
    w, shift = earlier.solution.w / earlier.encoder.scale, encoder.offset - earlier.encoder.offset
    return Start(w * encoder.scale, earlier.solution.b + float(w @ shift))


def _kernel_start(earlier: Machine | None, points: Points, problem: "Problem") -> "Start | None":
    """Each row's earlier β. It is 0 for a new row, and for a variable of the other sign."""
    from svmdesk.model.solver.problem import Start

    if not isinstance(earlier, KernelMachine):
        return None
    before = earlier.all_points.rows[earlier.all_points.task.members(earlier.part)]
    indices = before.searchsorted(points.rows).clip(0, len(before) - 1)
    beta = problem.of_variables(np.where(before[indices] == points.rows, earlier.beta[indices], 0))
    return Start(beta=np.where(problem.bounds_for(beta) == 0, 0.0, beta))
