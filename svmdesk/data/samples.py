"""The generators of the built-in examples, and the samples that are drawn from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmdesk.model.arrays import Floats

MIN_SIZE, MAX_SIZE = 6, 1000
MAX_NOISE = 100
UNSEEN_SIZE = 500
_UNSEEN_SEED = 2**32  # no sample reaches it
MAX_SEED = _UNSEEN_SEED - 1

Row = list[float | str]


@dataclass(frozen=True)
class Sample:
    """All that decides a generated table. With seed 0, the usual values give the example's file."""

    generator: str  # a key of GENERATORS, which is stored in projects
    noise: float
    size: int
    seed: int = 0

    @staticmethod
    def usual(name: str) -> "Sample | None":
        """The sample that the example of this name is, or None if its points were not generated."""
        generator = GENERATORS.get(name)
        return None if generator is None else Sample(name, generator.noise, generator.size)

    @property
    def unseen(self) -> "Sample":
        """Other points from the same source. All seeds share them, and can so be compared."""
        return Sample(self.generator, self.noise, UNSEEN_SIZE, _UNSEEN_SEED)

    @property
    def text(self) -> str:
        """The table as CSV."""
        generator = GENERATORS[self.generator]
        lines = [generator.header, *(",".join(map(str, row)) for row in generator.rows(self))]
        return "\n".join(lines) + "\n"

    def random(self, stream: int) -> "np.random.Generator":
        return np.random.default_rng([stream, self.seed] if self.seed else stream)

    def split(self, share: float = 0.5) -> tuple[int, int]:
        """The sizes of two classes. Each has at least two points, so that one can be held out."""
        first = max(2, round(share * self.size))
        return first, self.size - first


class Generator(NamedTuple):
    rows: Callable[[Sample], list[Row]]
    noise: float  # a standard deviation, as in the example's file
    size: int
    most_noise: float  # the end of its slider
    header: str = "x₁,x₂,class"


def _labelled(points: Floats, name: str) -> list[Row]:
    return [[*point, name] for point in points.round(2).tolist()]


def _blob(random: "np.random.Generator", count: int, centre: Floats, spread: float) -> Floats:
    """A Gaussian cluster. If tenths leave room enough, it is rounded to them and has no repeats."""
    points = random.normal(centre, spread, (2 * count, 2))
    if count > 100 * spread**2:
        return points[:count]
    firsts = np.unique(points.round(1), axis=0, return_index=True)[1]
    return np.unique(points.round(1)[np.sort(firsts)[:count]], axis=0)


def _arc(
    random: "np.random.Generator", turns: Floats, radii: Floats | float, noise: float
) -> Floats:
    """Noisy points at these angles, in whole turns, and radii."""
    angles = 2 * np.pi * turns
    points: Floats = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    return points + random.normal(0, noise, points.shape)


def _two_classes(sample: Sample) -> list[Row]:
    """Two classes that crowd ever closer to a slanted line, and cross it only by noise.

    A margin of any width then has points just inside and outside it, so it changes with every C.
    In the first stream no two points touch, and the margin never rests on the same three for long.
    """
    random, noise, rows = sample.random(17848), sample.random(1), list[Row]()
    for sign, name, count in zip((1, -1), ("circle", "square"), sample.split(), strict=True):
        depth = sign * 3.5 * np.linspace(0.04, 1, count) ** 1.2
        along = random.uniform(-3.2, 3.2, count)
        points = np.column_stack([4.5 + 0.8 * depth - 0.6 * along, 4 + 0.6 * depth + 0.8 * along])
        rows += _labelled(points + noise.normal(0, sample.noise, points.shape), name)
    return rows


def _overlapping(sample: Sample) -> list[Row]:
    first, second = sample.split()
    circles = _blob(sample.random(370), first, np.array([6.2, 4.4]), sample.noise)
    squares = _blob(sample.random(1203), second, np.array([2.8, 2.6]), sample.noise)
    return _labelled(circles, "circle") + _labelled(squares, "square")


def _rare(sample: Sample) -> list[Row]:
    first, second = sample.split(0.06)
    circles = _blob(sample.random(5), first, np.array([5.1, 3.8]), sample.noise * 7 / 13)
    squares = _blob(sample.random(6), second, np.array([4.0, 3.0]), sample.noise)
    return _labelled(circles, "circle") + _labelled(squares, "square")


def _rings(sample: Sample) -> list[Row]:
    first, second = sample.split(0.36)
    radii = np.resize([0.5, 1.1, 1.1], first)
    inner = _arc(sample.random(1), np.arange(first) / first, radii, sample.noise * 5 / 6)
    outer = _arc(sample.random(2), np.arange(second) / second, 2.6, sample.noise)
    return _labelled(inner, "circle") + _labelled(outer, "square")


def _moons(sample: Sample) -> list[Row]:
    first, second = sample.split()
    upper = _arc(sample.random(3), np.linspace(0, 0.5, first), 1, sample.noise)
    lower = _arc(sample.random(4), np.linspace(0.5, 1, second), 1, sample.noise)
    return _labelled(upper, "circle") + _labelled(lower + np.array([1, 0.45]), "square")


def _spiral(sample: Sample) -> list[Row]:
    rows = list[Row]()
    for arm, (name, count) in enumerate(zip(("circle", "square"), sample.split(), strict=True)):
        turns = 1.6 * np.sqrt(np.linspace(0.02, 1, count))
        rows += _labelled(
            _arc(sample.random(5 + arm), turns + arm / 2, 3.2 * turns, sample.noise), name
        )
    return rows


def _sine(sample: Sample) -> list[Row]:
    x = np.linspace(0, 8, sample.size)
    y = np.sin(x) + sample.random(7).normal(0, sample.noise, sample.size)
    rows: list[Row] = np.column_stack([x, y]).round(2).tolist()
    return rows


def _line(sample: Sample) -> list[Row]:
    """The outlier is a mistake in the training data, so the unseen points have none."""
    x = np.linspace(0.5, 8, sample.size)
    y = 1 + 0.5 * x + sample.random(8).normal(0, sample.noise, sample.size)
    y[1] += 5 * (sample.seed != _UNSEEN_SEED)  # near an end, where it turns least squares most
    rows: list[Row] = np.column_stack([x, y]).round(2).tolist()
    return rows


def _strays(sample: Sample) -> list[Row]:
    """The unseen points are all usual ones, so each that is flagged is a false alarm."""
    strays = np.array([(1.2, 6.2), (8.6, 1.6), (9.3, 7.2), (4.6, 7.6), (1, 0.9)])
    strays = strays[: 0 if sample.seed == _UNSEEN_SEED else 1 + sample.size // 15]
    normal = sample.random(9).normal(0, sample.noise, (sample.size - len(strays), 2))
    cloud = normal @ np.array([[1.1, 0.45], [0, 0.7]]) + np.array([5, 4])
    rows: list[Row] = np.vstack([cloud, strays]).round(2).tolist()
    return rows


GENERATORS = {
    "two_classes": Generator(_two_classes, 0.0, 36, 3),
    "overlapping": Generator(_overlapping, 1.4, 32, 4),
    "rare": Generator(_rare, 1.3, 132, 4),
    "rings": Generator(_rings, 0.3, 50, 1.5),
    "moons": Generator(_moons, 0.17, 80, 1),
    "spiral": Generator(_spiral, 0.14, 150, 1.5),
    "sine": Generator(_sine, 0.17, 41, 1.5, "x,y"),
    "line": Generator(_line, 0.3, 16, 3, "x,y"),
    "strays": Generator(_strays, 1.0, 75, 3, "x₁,x₂"),
}
