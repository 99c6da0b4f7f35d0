"""What `best` and `evaluate` say of the chosen model."""

from types import SimpleNamespace

import numpy as np
import pytest
from texts import as_csv

from svmdesk.model.settings import Settings
from svmdesk.phrasing.column_weights import weights_sentence
from svmdesk.phrasing.tuning import choice_sentence, comparison_header


def test_evaluate_names_the_columns_that_count(run, write):
    X = np.random.default_rng(0).normal(size=(60, 4)).round(2)
    rows = [[*x, "ill" if x[2] > 0 else "well"] for x in X.tolist()]
    path = write("t.csv", as_csv(["a", "b", "c", "d", "y"], rows))
    assert "learned weights are c " in run("evaluate", path, "--weigh-columns").out
    assert "learned weights" not in run("evaluate", path).out


def test_slight_weights_are_summed_up_instead_of_named():
    weights = np.array([0.01, 1.0, 0.03, 0.4, 0.02])
    encoder = SimpleNamespace(columns="abcde", sources=np.arange(5), weights=weights, taming=None)
    assert weights_sentence(encoder).endswith("b 1.00, d 0.40 and at most 0.03 for the other 3.")


@pytest.mark.parametrize(("second", "words"), [(0.92, "ties for the"), (0.9, "is the")])
def test_a_tie_is_not_called_a_win(second, words):
    best, *others = (
        SimpleNamespace(settings=Settings(C=C), score=score, folds=folds)
        for C, score, folds in [(1.0, 0.92, 5), (3.0, second, 5), (9.0, 0.8, 1)]
    )
    search = SimpleNamespace(
        best=best,
        candidates=[best, *others],
        leaders=[best],
        highest=lambda kernel=None: best,
        chooser="search",
        task="classify",
        is_finished=True,
    )
    assert f"92.0%, {words} highest" in choice_sentence(search)
    assert "uncorrected accuracy" in comparison_header(search)
