"""The opening sentence, for predictions whose counts are known."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of

from svmdesk.analysis.evaluation import evaluate
from svmdesk.data.plan.request import Request
from svmdesk.phrasing.evaluations.registry import phrasing_of


def lead_of(label, classes, counts, **settings):
    """`counts[i][j]` rows of `classes[i]` are predicted as `classes[j]`."""
    pairs = [(classes[i], classes[j]) for (i, j), n in np.ndenumerate(counts) for _ in range(n)]
    rows = [f"{classes.index(name) + i / 1e4},{name}" for i, (name, _) in enumerate(pairs)]
    analysis = analysis_of("\n".join([f"x,{label}", *rows]), Request(label=label), **settings)
    evaluation, names = evaluate(analysis), analysis.dataset.classification.classes
    predicted = np.array([names.index(name) for _, name in pairs], np.int16)
    held_out = replace(evaluation.held_out, predicted=predicted)
    return phrasing_of(replace(evaluation, held_out=held_out)).lead


@pytest.mark.parametrize(
    ("label", "classes", "counts", "sentence"),
    [
        (
            "stroke",
            ["0", "1"],
            [[160, 40], [4, 21]],
            "it finds 84% of strokes; 34% of its alarms are real.",
        ),
        (
            "Stroke",
            ["no", "yes"],
            [[90, 0], [25, 0]],
            "it finds none of the 25 strokes: it never raises an alarm.",
        ),
        (
            "stroke",
            ["0", "1"],
            [[0, 90], [0, 25]],
            "it always says “1”, which is no better than guessing.",
        ),
        (
            "Churn",
            ["No", "Yes"],
            [[45, 45], [15, 15]],
            "it finds 50% of the cases where Churn is “Yes”; 25% of its alarms are real, "
            "which is no better than guessing.",
        ),
        (
            "kind",
            ["spam", "ham"],
            [[12, 0], [1, 80]],
            "it finds all 12 “spam” cases; 12 of its 13 alarms are real.",
        ),
        (
            "Survived",
            ["0", "1"],
            [[50, 10], [10, 30]],
            "it is right 80% of the time, and finds 75% of the cases where Survived is 1.",
        ),
        (
            "species",
            ["cat", "dog"],
            [[150, 1], [0, 150]],
            "it tells “dog” from “cat” correctly over 99% of the time.",
        ),
        (
            "species",
            ["cat", "dog"],
            [[11, 9], [9, 11]],
            "it tells “dog” from “cat” correctly 55% of the time, "
            "which may be no better than guessing.",
        ),
        (
            "species",
            ["cat", "dog", "eel"],
            [[20, 0, 0], [6, 14, 0], [0, 0, 20]],
            "it is right 90% of the time among 3 classes, but finds only 70% of the “dog” cases.",
        ),
    ],
)
def test_the_sentence_of_a_classifier(label, classes, counts, sentence):
    lead = lead_of(label, classes, counts)
    assert lead.sentence == f"On new rows {sentence}"
    if "guessing" in sentence or "never" in sentence:
        assert lead.is_doubtful and f"{lead.sentence} {lead.headline}".count("guessing") == 1


def test_the_sentence_of_a_regression_compares_it_with_guessing_and_names_the_rows():
    rows = [f"c{i:03},{i},{1000 * (i + 0.5)}" for i in range(40)]
    analysis = analysis_of("\n".join(["customer_id,age,price", *rows]))
    evaluation = evaluate(analysis)
    off = replace(evaluation.held_out, predicted=evaluation.actual + 1234)
    lead = phrasing_of(replace(evaluation, held_out=off)).lead
    assert lead.sentence == (
        "On new customers it misses “price” by 1,230 on average; "
        "guessing the mean misses by 10,000."
    )
    assert lead.headline.startswith("R² 0.989 (") and not lead.is_doubtful
