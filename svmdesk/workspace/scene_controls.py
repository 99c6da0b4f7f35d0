"""The positions of a scene's controls on the web page, where each is solved in advance."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import split_of
from svmdesk.data import slider_ranges as ranges
from svmdesk.data.lesson import CONTROLS, MAX_CONTROLS, LessonScene, control_applies
from svmdesk.data.samples import GENERATORS, MAX_SEED, MAX_SIZE, MIN_SIZE
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.slide import Slide
from svmdesk.export.lesson.frames import Control, Readings
from svmdesk.model.errors import InputError
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS
from svmdesk.model.tasks.regression import Regression
from svmdesk.phrasing.kernels import KERNEL_TITLES
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.trials import TRIAL_TITLES
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace.sampling import resampled

_MOST_POSITIONS = 13  # of a slider
_MOST_FOLDS, _SAMPLES, _DEGREES = 10, 4, 6
# For a table of up to so many cells: a scene's frames, unless its sliders would then have fewer
# positions than the third number. This bounds the time to solve them, and the file's size.
_BUDGETS = (2_000, 64, 5), (20_000, 27, 3), (math.inf, 7, 3)
_SET_BY_CHART = {"grid": {"C", "gamma"}, "roc": {"threshold"}, "threshold": {"threshold"}}
_THRESHOLDS = -1.5, 1.5
_TITLES = {"epsilon": "ε", "nu": "ν", "gamma": "γ", "trial": "Points"}

Setter = Callable[[LessonScene, Any], tuple[LessonScene, str]]  # also gives the value as text


class Dial(NamedTuple):
    """A control with its values. The one at `start` is the scene's own."""

    name: str
    values: Sequence[Any]
    start: int
    setter: Setter
    choices: tuple[str, ...] = ()

    @property
    def control(self) -> Control:
        title = _TITLES.get(self.name, self.name.capitalize())
        return Control(title, len(self.values), self.start, self.choices)

    def has_effect(self, scene: LessonScene) -> bool:
        settings = scene.document.settings
        if self.name in ("gamma", "degree"):
            return settings.uses(self.name)
        return not (self.name == "C" and settings.hard)


def dials_of(slide: Slide) -> list[Dial]:
    """The scene's controls. Its sliders get as many positions as its budget of frames allows."""
    scene, figure = slide.scene, slide.figure
    names = _names(scene)
    cells = math.prod(figure.analysis.all_points.X.shape)
    _, budget, fewest = next(each for each in _BUDGETS if cells <= each[0])
    menus = {name: _menu(name, scene, figure) for name in names}
    dials = list[Dial]()
    for count in range(_MOST_POSITIONS, fewest - 1, -2):
        dials = [menus[name] or _slider(name, count, slide) for name in names]
        dials = [
            dial
            for dial in dials
            if len(dial.values) > 1
            and (dial.has_effect(scene) or ("margin" if dial.name == "C" else "kernel") in names)
        ]
        if math.prod(len(dial.values) for dial in dials) <= budget:
            break
    return dials


def turned(
    scene: LessonScene, dials: Sequence[Dial], positions: Sequence[int]
) -> tuple[LessonScene, Readings]:
    """The scene with its controls at these positions, and what each of them then reads."""
    readings: list[str | None] = [None] * len(dials)
    for index, dial in enumerate(dials):  # the kernel and the margin come before what they enable
        if dial.has_effect(scene):
            scene, readings[index] = dial.setter(scene, dial.values[positions[index]])
    return scene, tuple(readings)


def _names(scene: LessonScene) -> list[str]:
    """The scene's own controls, and sliders for what a click in its chart sets in the window."""
    own, document = scene.script.controls - {"held_out"}, scene.document
    wanted = own | _SET_BY_CHART.get(scene.view.beside or "", set())
    if document.plan.has_several_classes:
        wanted -= {"threshold"}
    wanted = own if len(wanted) > MAX_CONTROLS else wanted
    names = *CONTROLS, "threshold"
    return [name for name in names if name in wanted and control_applies(name, document)]


def _menu(name: str, scene: LessonScene, figure: Figure) -> Dial | None:
    """The control, if it is a choice and no slider."""
    document, view = scene.document, scene.view
    titles: dict[Any, str]
    own: object
    if name == "kernel":
        offered = document.plan.task_type.KERNELS
        titles = {each: KERNEL_TITLES[each] for each in KERNELS if each in offered}
        own, setter = document.settings.kernel, partial(_with_setting, "kernel")
    elif name == "margin":
        titles = {True: "Hard", False: "Soft"}
        own, setter = document.settings.hard, partial(_with_setting, "hard")
    elif name == "sample" and document.sample is not None:
        own, setter = document.sample.seed, partial(_with_sample, "seed")
        seeds = [own, *((own + step) % MAX_SEED + 1 for step in range(_SAMPLES - 1))]
        titles = {seed: f"Sample {index}" for index, seed in enumerate(seeds, 1)}
    elif name == "trial":
        kinds = "training", *figure.trials
        titles = {(kind, 0): TRIAL_TITLES[kind] for kind in kinds if kind != "fold"}
        own = view.trial if view.trial in kinds else "training", view.fold * (view.trial == "fold")
        folds = range(min(_fold_count(figure), _MOST_FOLDS) if "fold" in kinds else 0)
        titles |= {("fold", fold): f"Fold {fold + 1}" for fold in folds}
        titles.setdefault(own, f"Fold {view.fold + 1}")
        setter = partial(_with_trial, figure.plane.shows_features)
    else:
        return None
    return Dial(name, list(titles), list(titles).index(own), setter, tuple(titles.values()))


def _fold_count(figure: Figure) -> int:
    analysis = figure.analysis
    try:
        return split_of(analysis, analysis.document.plan.validation.folds, no_progress).count
    except InputError:  # there are too few points to hold any out
        return 0


def _slider(name: str, count: int, slide: Slide) -> Dial:
    scene, figure, grid = slide.scene, slide.figure, slide.results.sweep
    settings, sample = scene.document.settings, scene.document.sample
    task = figure.analysis.all_points.task
    setter: Setter = partial(_with_setting, name)
    values: list[float]
    if name == "gamma":
        default = figure.analysis.default_gamma
        own, setter = (settings.gamma or default) / default, partial(_with_gamma, figure.analysis)
        values = np.geomspace(1 / ranges.GAMMA_FACTOR, ranges.GAMMA_FACTOR, count).tolist()
    elif name == "degree":
        own, values = settings.degree, [*range(1, min(count, _DEGREES, HIGHEST_DEGREE) + 1)]
    elif name == "threshold":
        own, values = settings.threshold, np.linspace(*_THRESHOLDS, count).round(2).tolist()
    elif name == "nu":
        own, values = settings.nu, _spread(*ranges.NU, count)
    elif name == "size" and sample is not None:
        own, setter = sample.size, partial(_with_sample, name)
        values = [*map(round, _spread(MIN_SIZE, MAX_SIZE, count))]
    elif name == "noise" and sample is not None:
        own, setter = sample.noise, partial(_with_sample, name)
        most = GENERATORS[sample.generator].most_noise
        values = [_rounded(each, 2) for each in np.linspace(0, most, count)]
    elif isinstance(task, Regression):
        usual = Regression.with_defaults(settings, ("C", "epsilon"))
        value_of, factors = (
            (task.cost, ranges.COST) if name == "C" else (task.epsilon, ranges.EPSILON)
        )
        own, unit = value_of(settings), value_of(usual) or 0.1
        values = _spread(unit * factors[0], unit * factors[1], count)
    else:
        own, values = settings.given_cost, _spread(*ranges.COST, count)
    if grid and name == "C":
        values = _thinned(grid.costs, count)
    elif grid and grid.gammas and name == "gamma":
        values = [each / figure.analysis.default_gamma for each in _thinned(grid.gammas, count)]
    values = _including(values, own)
    return Dial(name, values, values.index(own), setter)


def _spread(low: float, high: float, count: int) -> list[float]:
    """Round numbers, about evenly spaced on a logarithmic scale."""
    digits = 1 if (high / low) ** (1 / (count - 1)) > 2 else 2
    return [_rounded(each, digits) for each in np.geomspace(low, high, count)]


def _thinned(values: Sequence[float], count: int) -> list[float]:
    """All of a grid's values if they are about `count`, and otherwise an even choice of them."""
    chosen = np.linspace(0, len(values) - 1, min(len(values), count + 2)).round()
    return [values[int(index)] for index in chosen]


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _including(values: list[float], own: float) -> list[float]:
    """The values in order, with `own` in place of the nearest. The ends stay."""
    inner = values[1:-1]
    if inner and values[0] < own < values[-1]:
        inner.remove(min(inner, key=lambda each: abs(each - own)))
    ends = (own if math.isclose(end, own) else end for end in (values[0], values[-1]))
    return sorted({*ends, *inner, own})


def _text(value: object) -> str:
    return number(value, 3) if isinstance(value, float) else str(value)


def _with_setting(name: str, scene: LessonScene, value: Any) -> tuple[LessonScene, str]:
    document = replace(scene.document, settings=scene.document.settings.changed(**{name: value}))
    return replace(scene, document=document), _text(value)


def _with_gamma(stored: Analysis, scene: LessonScene, factor: float) -> tuple[LessonScene, str]:
    """γ as a multiple of the default that the scene's kernel has on the stored points."""
    own, settings = stored.document.settings, replace(scene.document.settings, gamma=None)
    default = replace(stored, document=replace(stored.document, settings=settings)).default_gamma
    gamma = own.gamma or default
    is_stored = settings.kernel == own.kernel and factor == gamma / default
    return _with_setting("gamma", scene, gamma if is_stored else _rounded(factor * default, 2))


def _with_sample(name: str, scene: LessonScene, value: float) -> tuple[LessonScene, str]:
    if getattr(scene.document.sample, name) != value:  # otherwise the edited points stay
        scene = replace(scene, document=resampled(scene.document, **{name: value}))
    return scene, _text(value)


def _with_trial(
    shows_features: bool, scene: LessonScene, value: tuple[str, int]
) -> tuple[LessonScene, str]:
    (kind, fold), view = value, scene.view
    keeps_axes = shows_features or kind == (view.trial or "training")
    view = replace(view, trial=kind, fold=fold, ranges=view.ranges if keeps_axes else None)
    return replace(scene, view=view), kind
