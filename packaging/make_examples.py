"""Regenerate resources/examples/. Needs svmdesk, and scikit-learn for its copy of the Iris data."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from svmdesk.data.samples import GENERATORS, Sample

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "examples"


def labelled(name: str, *points: tuple[int, ...]) -> list[list[object]]:
    return [[*point, name] for point in points]


def write(name: str, rows: Iterable[Sequence[object]], header: str = "x₁,x₂,class") -> None:
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (FOLDER / f"{name}.csv").write_text("\n".join(lines) + "\n", "utf-8")


def main() -> None:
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
    for name, generator in GENERATORS.items():
        text = Sample(name, generator.noise, generator.size).text
        (FOLDER / f"{name}.csv").write_text(text, "utf-8")
    iris = import_module("sklearn.datasets").load_iris()
    rows = [[*x[2:], iris.target_names[k]] for x, k in zip(iris.data, iris.target, strict=True)]
    header = "petal length (cm),petal width (cm),species"
    write("iris", (row for row in rows if row[-1] != "setosa"), header)
    write("iris_species", rows, header)


if __name__ == "__main__":
    main()
