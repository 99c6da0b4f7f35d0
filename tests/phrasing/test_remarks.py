"""What a user is told about an answer."""

import numpy as np
import pytest
from analyses import analysis_of
from datasets import ISLR, XOR, csv_text

from svmdesk.data.plan.request import Request
from svmdesk.phrasing.remarks import remarks


@pytest.mark.parametrize(
    ("rows", "settings", "words", "remedy"),
    [
        (ISLR, {"hard": True}, "α is not unique", None),
        (XOR, {}, "any value from −1 to 1", None),
        (XOR, {"C": 0}, "slack is free", None),
        ("x,y\n0,-1\n1,-1\n3,-1\n4,-1\n2,1\n", {}, "accuracy 80.0%", "balanced"),
        ([(20, 1e4, -1), (40, 9e4, 1)], {}, "units shape the margin", "standardize"),
        (ISLR, {"standardize": True}, "belong to the standardised problem", None),
    ],
)
def test_remarks(rows, settings, words, remedy):
    found = remarks(analysis_of(rows, **settings))
    assert [r.remedy and r.remedy.setting for r in found if words in r.text] == [remedy]


def test_weights_that_are_only_rounding_error_become_zero_with_a_remark():
    X = np.random.default_rng(0).normal(size=(600, 3)).round(2) * 30
    rows = [(*x, "fm"[k % 2], int(k % 2 != (k % 7 == 0))) for k, x in enumerate(X.tolist())]
    analysis = analysis_of(csv_text(rows, "a,b,c,sex,class"), Request(text=True))
    assert analysis.machine.w.tolist() == [0, 0, 0, pytest.approx(-1), pytest.approx(1)]
    assert "Only sex counts" in remarks(analysis)[0].text


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"gamma": 50.0, "C": 10.0}, "Try a smaller γ."),  # K is nearly the identity
        ({"gamma": 0.1, "C": 1e-3}, "Try a larger C, or another γ."),
    ],
)
def test_brief_advice_is_given_when_every_point_is_a_support_vector(settings, advice):
    rows = [(k, k % 3, 1 if k % 2 else -1) for k in range(20)]
    briefs = [note.brief for note in remarks(analysis_of(rows, kernel="rbf", **settings))]
    assert f"Every point is a support vector (20 of 20). {advice}" in briefs
