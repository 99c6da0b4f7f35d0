"""Regenerate resources/examples/. Needs scikit-learn, for its copy of the Iris data."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "examples"


def labelled(name: str, *points: tuple[int, ...]) -> list[list[object]]:
    return [[*point, name] for point in points]


def blob(seed: int, count: int, x: float, y: float, spread: float, name: str) -> list[list[object]]:
    """Rows for a Gaussian cluster around (x, y), rounded to one decimal and without repeats."""
    points = np.random.default_rng(seed).normal((x, y), spread, (count, 2)).round(1)
    return [[*point, name] for point in np.unique(points, axis=0).tolist()]


def arc(
    seed: int,
    turns: Iterable[float],
    radii: Iterable[float],
    noise: float,
    name: str,
    centre: tuple[float, float] = (0, 0),
) -> list[list[object]]:
    """Rows for noisy points at the given angles, in whole turns, and radii around `centre`."""
    angles = 2 * np.pi * np.fromiter(turns, float)
    points = np.fromiter(radii, float)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    points += np.random.default_rng(seed).normal(centre, noise, points.shape)
    return [[*point, name] for point in points.round(2).tolist()]


def facing_classes(seed: int) -> list[list[object]]:
    """Two classes that crowd ever closer to a slanted line, without crossing it.

    A margin of any width then has points just inside and outside it, so it changes with every C.
    """
    rng, rows = np.random.default_rng(seed), []
    for sign, name in ((1, "circle"), (-1, "square")):
        depth, along = sign * 3.5 * np.linspace(0.04, 1, 18) ** 1.2, rng.uniform(-3.2, 3.2, 18)
        points = np.column_stack([4.5 + 0.8 * depth - 0.6 * along, 4 + 0.6 * depth + 0.8 * along])
        rows += [[*point, name] for point in points.round(2).tolist()]
    return rows


def write(name: str, rows: Iterable[Sequence[object]], header: str = "x₁,x₂,class") -> None:
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (FOLDER / f"{name}.csv").write_text("\n".join(lines) + "\n", "utf-8")


def main() -> None:
    # With this seed no two points touch, and the margin never rests on the same three for long.
    write("two_classes", facing_classes(17848))
    # Whole numbers, placed so that the answers are fractions that can be checked by hand.
    separable = labelled("circle", (4, 5), (5, 6), (6, 3), (6, 5), (7, 4), (7, 6), (8, 3), (8, 5))
    separable += labelled("square", (0, 2), (0, 4), (1, 1), (1, 3), (2, 0), (2, 2), (3, 1), (3, 2))
    write("separable", separable)
    write("outlier", separable + labelled("circle", (2, 3)))
    write(
        "slack", separable + labelled("circle", (1, 4), (6, 1)) + labelled("square", (3, 3), (5, 3))
    )
    between = labelled("circle", (-1,), (0,), (1,), (2,)) + labelled(
        "square", (-4,), (-3,), (-2,), (3,), (4,)
    )
    write("between", between, "x,class")
    write(
        "overlapping",
        blob(370, 16, 6.2, 4.4, 1.4, "circle") + blob(1203, 16, 2.8, 2.6, 1.4, "square"),
    )
    corner = [(1, 1), (2, 1.5), (1.5, 2)]
    write(
        "xor",
        (
            [3 + x_sign * x, 3 + y_sign * y, "circle" if x_sign == y_sign else "square"]
            for x_sign in (1, -1)
            for y_sign in (1, -1)
            for x, y in corner
        ),
    )
    write("rare", blob(5, 8, 5.1, 3.8, 0.7, "circle") + blob(6, 130, 4, 3, 1.3, "square"))
    write(
        "rings",
        arc(1, np.arange(18) / 18, np.resize([0.5, 1.1, 1.1], 18), 0.25, "circle")
        + arc(2, np.arange(32) / 32, np.full(32, 2.6), 0.3, "square"),
    )
    half, ones = np.linspace(0, 0.5, 40), np.ones(40)
    write(
        "moons",
        arc(3, half, ones, 0.17, "circle") + arc(4, half + 0.5, ones, 0.17, "square", (1, 0.45)),
    )
    turns = 1.6 * np.sqrt(np.linspace(0.02, 1, 75))
    write(
        "spiral",
        arc(5, turns, 3.2 * turns, 0.14, "circle")
        + arc(6, turns + 0.5, 3.2 * turns, 0.14, "square"),
    )
    rng = np.random.default_rng(7)
    x = np.linspace(0, 8, 41)
    sine = np.column_stack([x, np.sin(x) + rng.normal(0, 0.17, len(x))])
    write("sine", sine.round(2).tolist(), "x,y")
    x = np.arange(1, 17) / 2
    y = 1 + 0.5 * x + rng.normal(0, 0.3, len(x))
    y[1] += 5  # near an end, where it turns the least-squares line most
    write("line", np.column_stack([x, y]).round(1).tolist(), "x,y")
    cloud = rng.multivariate_normal((5, 4), [[1.2, 0.5], [0.5, 0.7]], 70)
    strays = [(1.2, 6.2), (8.6, 1.6), (9.3, 7.2), (4.6, 7.6), (1, 0.9)]
    write("strays", np.vstack([cloud, strays]).round(2).tolist(), "x₁,x₂")
    iris = import_module("sklearn.datasets").load_iris()
    rows = [[*x[2:], iris.target_names[k]] for x, k in zip(iris.data, iris.target, strict=True)]
    header = "petal length (cm),petal width (cm),species"
    write("iris", (row for row in rows if row[-1] != "setosa"), header)
    write("iris_species", rows, header)


if __name__ == "__main__":
    main()
