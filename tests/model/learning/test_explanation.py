"""A row's explanation, against Shapley's definition applied to the model's own scores."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from analyses import analysis_of, classifier_of
from texts import as_csv, messages

from svmdesk.data.plan.request import Request
from svmdesk.model.arrays import dense_row
from svmdesk.model.kernels.registry import KERNEL_CLASSES
from svmdesk.model.learning.explanation import explain, explanations
from svmdesk.model.learning.shapley import shapley_values
from svmdesk.phrasing.reasons import reasons


def by_definition(score, reference, x, players):
    """`players` are lists of features, and `score` takes a matrix."""
    count = len(players)
    subsets = [frozenset(s) for size in range(count + 1) for s in combinations(range(count), size)]
    rows = np.tile(reference, (len(subsets), 1))
    for row, subset in zip(rows, subsets, strict=True):
        for player in subset:
            row[players[player]] = x[players[player]]
    worth = dict(zip(subsets, score(rows), strict=True))
    return [
        sum((worth[s | {p}] - worth[s]) / comb(count - 1, len(s)) for s in subsets if p not in s)
        / count
        for p in range(count)
    ]


def parts_of(found, count):
    assert found.typical + found.parts.sum() + found.rest == pytest.approx(found.score, abs=1e-9)
    return np.bincount(found.terms, found.parts, count)


def mixed(classes):
    random = np.random.default_rng(0)
    size, colour, noise = random.normal(size=60), random.integers(3, size=60), random.random(60)
    label = np.digitize(size + colour + noise, [1, 2.2][: classes - 1])
    rows = zip(size, (f"c{k}" for k in colour), noise, (f"k{k}" for k in label), strict=True)
    return as_csv(["size", "colour", "noise", "class"], rows)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplace"])
def test_parts_are_shapley_values_of_the_winner_against_its_closest_rival(kernel, classes):
    analysis = analysis_of(mixed(classes), kernel=kernel, standardize=True)
    classifier, X = analysis.classifier, analysis.all_points.X
    for x in X[:5]:
        winner = classifier.decide(x[None]).predicted[0]
        leads = [
            (machine, 1 if classes == 2 or machine.pair[1] == winner else -1)
            for machine in classifier.machines
            if winner in machine.pair
        ]
        machine, side = min(leads, key=lambda lead: lead[1] * lead[0].scores(x[None])[0])
        expected = by_definition(machine.scores, X.mean(axis=0), x, [[0], [1, 2, 3], [4]])
        found = explain(classifier.predictor, X.mean(axis=0), x)
        assert side * parts_of(found, 3) == pytest.approx(expected)
        assert found.sides == tuple(machine.pair[::side])


@pytest.mark.parametrize(
    ("settings", "error"),
    [({"kernel": "rbf"}, 1e-9), ({"kernel": "poly", "degree": 2}, 1e-9), ({"kernel": "poly"}, 0.1)],
)
def test_many_columns_get_the_same_parts_every_time(settings, error):
    X = np.random.default_rng(1).normal(size=(50, 10))
    classifier = classifier_of(X, np.sign(X[:, 0] * X[:, 1] + X[:, 2]), **settings)
    means, players = X.mean(axis=0), [[j] for j in range(10)]
    expected = np.array(by_definition(classifier.machines[0].scores, means, X[0], players))
    first, again = (parts_of(explain(classifier.predictor, means, X[0]), 10) for _ in range(2))
    assert first == pytest.approx(expected, abs=error * np.abs(expected).max())
    assert (first == again).all()


@pytest.mark.parametrize("gamma", [1e-3, 0.05, 5.0])
def test_alike_players_share_equally_however_many_they_are(gamma):
    before, after = np.zeros((300, 1)), np.ones((300, 1))
    values = shapley_values(KERNEL_CLASSES["rbf"](gamma), np.ones(1), before, after)
    assert values == pytest.approx(np.full(300, np.expm1(-300 * gamma) / 300), rel=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplace"])
def test_each_word_has_a_part_from_a_row_without_words(kernel):
    rows = [[20 + row % 7, text, name] for row, (text, name) in enumerate(messages(40))]
    text = as_csv(["age", "text", "class"], rows)
    model = analysis_of(text, kernel=kernel, degree=2, standardize=True).model
    x = dense_row(model.points.X, 0)
    x[np.flatnonzero(x)[7:]] = 0
    reference, own = np.append(model.points.means[0], 0 * x[1:]), np.flatnonzero(x)
    expected = by_definition(lambda X: model.pair_scores(X)[:, 0], reference, x, own[:, None])
    found = explain(model.predictor, model.points.means, x)
    assert parts_of(found, len(x))[own] == pytest.approx(expected)
    assert set(found.terms) <= set(own)


@pytest.mark.parametrize("threshold", [0.0, -0.8])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_reasons_never_speak_only_against_the_prediction(kernel, threshold):
    X = np.random.default_rng(2).normal(size=(150, 6))
    classifier = classifier_of(X, np.sign(X.sum(axis=1) - 3), kernel=kernel, threshold=threshold)
    leaders = set()
    for x, predicted in zip(X, classifier.decide(X).predicted, strict=True):
        text = reasons(classifier.predictor, X.mean(axis=0), x)
        assert ("+" if predicted else "−") in text
        leaders.add(text.split("; ")[0].rpartition(" ")[0])
    assert "average row" in leaders


@pytest.mark.parametrize("classes", [2, 4])
def test_many_rows_at_once_each_get_their_own_linear_parts(classes):
    rng = np.random.default_rng(5)
    X, new = rng.normal(size=(40, 30)), rng.normal(size=(1200, 30))  # several blocks
    rows = [[*x, f"c{k % classes}"] for k, x in enumerate(X.tolist())]
    text = as_csv([*(f"x{j}" for j in range(30)), "class"], rows)
    predictor, means = analysis_of(text, Request()).model.predictor, X.mean(axis=0)
    new[::7] = means  # rows without parts must not shift those of the others
    pairs, winners = list(combinations(range(classes), 2)), predictor.decide(new).predicted
    for x, winner, found in zip(new, winners, explanations(predictor, means, new), strict=True):
        assert classes == 2 or found.sides[1] == winner
        w = predictor.boundaries.weights[:, pairs.index(tuple(sorted(found.sides)))]
        parts = np.sign(found.sides[1] - found.sides[0]) * w * (x - means)
        order = np.argsort(-abs(parts))[: np.count_nonzero(parts)]
        assert found.terms.tolist() == order.tolist()
        assert np.allclose(found.parts, parts[order])
        assert np.isclose(found.typical + parts.sum(), found.score)


def test_an_outlier_between_two_clusters_is_set_against_the_nearest_usual_row():
    X = np.random.default_rng(3).normal(size=(120, 3))
    X[:, :2] += np.resize([[8], [-8]], (120, 1))
    text = as_csv(["a", "b", "c"], X.tolist())
    model = analysis_of(text, Request(task="outliers"), kernel="rbf", standardize=True, gamma=1.0)
    predictor, means = model.model.predictor, X.mean(axis=0)
    found = explain(predictor, means, np.array([8.0, 0, 0]))
    assert not found.is_from_average and found.score < 0 <= found.typical
    parts_of(found, 3)
    assert reasons(predictor, means, np.array([8.0, 0, 0])).startswith("b ")
    assert reasons(predictor, means, np.array([8.0, 8, 0])) == ""


@pytest.mark.parametrize("width", [3, 12])
@pytest.mark.parametrize(("kernel", "ratio"), [("rbf", 9), ("laplace", 3)])
def test_of_two_distant_columns_the_farther_has_the_larger_share(kernel, ratio, width):
    X = np.random.default_rng(4).normal(size=(60, width))
    text = as_csv([f"x{j}" for j in range(width)], X.tolist())
    model = analysis_of(text, Request(task="outliers"), kernel=kernel).model
    x = np.append([1000.0, 3000.0], np.zeros(width - 2))
    near, far, *_ = parts_of(explain(model.predictor, X.mean(axis=0), x), width)
    assert far / near == pytest.approx(ratio, rel=0.01)
    assert reasons(model.predictor, X.mean(axis=0), x).startswith(f"x1 {ratio / (ratio + 1):.0%}")
