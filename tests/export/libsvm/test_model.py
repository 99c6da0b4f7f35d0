"""LIBSVM models, run by svm-predict."""

import subprocess

import numpy as np
import pytest
from analyses import analysis_of, table_text
from datasets import csv_text, gaussians
from exported import EVERYTHING, TABLES

from svmdesk.export.libsvm.model import as_libsvm_model
from svmdesk.export.registry import EXPORTS
from svmdesk.model.tasks.voting import tallies


@pytest.mark.parametrize("case", ["scaled", "ties", "sparse"])
def test_libsvm_predicts_the_same(case, write, program):
    X, y = gaussians(np.random.default_rng(0), 200, 3)
    text = {
        "scaled": table_text(X * [1, 100, 1e4] + 7, y),
        "ties": csv_text([(0.1, 0.1, -1), (0.7, 0.7, 1), (0.4, 0.4, 1), (0.4, 0.4, -1)]),
        "sparse": "4 0:3 2:3\n4 0:4 2:3\n2 0:1 2:1\n",
    }[case]
    analysis = analysis_of(text, C=100, standardize=case == "scaled")
    data, model = analysis.points, write("model", as_libsvm_model(analysis))
    lines = ("0 " + " ".join(f"{j}:{v!r}" for j, v in enumerate(x, 1)) for x in data.X.tolist())
    points, answers = (
        write("points", text if case == "sparse" else "\n".join(lines)),
        write("out", ""),
    )
    subprocess.run([program("svm-predict"), "-q", points, model, answers], check=True)
    expected = [
        data.classification.classes[place] for place in analysis.classifier.training_classes
    ]
    assert answers.read_text().split() == expected


def test_libsvm_refuses_text_columns():
    assert "text" in EXPORTS["libsvm"].refusal(analysis_of(TABLES["three"], EVERYTHING)).message


@pytest.mark.parametrize(
    ("count", "kernel"), [(3, "linear"), (4, "poly"), (5, "rbf"), (8, "linear")]
)
def test_libsvm_votes_the_same_even_where_the_vote_is_tied(count, kernel, write, program):
    random = np.random.default_rng(1)
    text = table_text(random.normal(size=(8 * count, 3)), np.arange(8 * count) % count)
    analysis, new = analysis_of(text, kernel=kernel, C=10), random.normal(size=(1000, 3)) * 1.5
    lines = ("0 " + " ".join(f"{j}:{v!r}" for j, v in enumerate(x, 1)) for x in new.tolist())
    paths = write("new", "\n".join(lines)), write("m", as_libsvm_model(analysis)), write("out", "")
    subprocess.run([program("svm-predict"), "-q", *paths], check=True)
    predictor = analysis.trained.predictor
    ours = predictor.decide(new).predicted
    assert (tallies(predictor.pair_scores(new), count)[0].argmax(axis=1) != ours).any()
    assert np.array(paths[2].read_text().split(), int).tolist() == ours.tolist()
