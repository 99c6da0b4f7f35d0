"""The opening sentence, for predictions whose counts are known."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of

from svmdesk.analysis.evaluation import evaluate
from svmdesk.data.plan.request import Request
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.tuning.standings import Candidate, Standings
from svmdesk.phrasing.evaluations.registry import phrasing_of


def lead_of(label, classes, counts, luck=0.0, **settings):
    """`counts[i][j]` rows of `classes[i]` are predicted as `classes[j]`.

    `luck` is what a search found its best score to be too high by.
    """
    pairs = [(classes[i], classes[j]) for (i, j), n in np.ndenumerate(counts) for _ in range(n)]
    rows = [f"{classes.index(name) + i / 1e4},{name}" for i, (name, _) in enumerate(pairs)]
    analysis = analysis_of("\n".join([f"x,{label}", *rows]), Request(label=label), **settings)
    evaluation, names = evaluate(analysis), analysis.dataset.classification.classes
    predicted = np.array([names.index(name) for _, name in pairs], np.int16)
    held_out = replace(evaluation.held_out, predicted=predicted)
    if luck:
        own = held_out.interval(evaluation.balanced)
        best = Candidate(analysis.document.settings, own.score, own.score, 5)
        search = Standings((best,), best, 0.0, 5, 0.5, Interval(*(each - luck for each in own)))
        analysis = replace(analysis, document=analysis.document.chosen_by(search))
    return phrasing_of(replace(evaluation, analysis=analysis, held_out=held_out)).lead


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
            "death",  # as in many survival tables, where 1 is alive
            ["1", "2"],
            [[90, 10], [5, 20]],
            "it finds 80% of the cases where death is 2; 67% of its alarms are real.",
        ),
        (
            "outlier",
            ["-1", "1"],
            [[20, 5], [10, 90]],
            "it finds 80% of the cases where outlier is -1; 67% of its alarms are real.",
        ),
        (
            "fault",
            ["0", "1", "2"],
            [[20, 0, 0], [6, 14, 0], [0, 0, 20]],
            "it is right 90% of the time among 3 classes, "
            "but finds only 70% of the cases where fault is 1.",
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


@pytest.mark.parametrize(
    ("luck", "sentence"),
    [
        (0.001, "it finds 80% of strokes; 40% of its alarms are real."),
        # Halfway to alarms at random, which would find 40% and be real for 20%.
        (0.125, "it finds 60% of strokes; 30% of its alarms are real"),
        (0.3, "it finds 40% of strokes; 20% of its alarms are real, which is no better than"),
    ],
)
def test_recall_and_precision_are_corrected_for_a_search(luck, sentence):
    lead = lead_of("stroke", ["0", "1"], [[70, 30], [5, 20]], luck, balanced=True)
    assert lead.sentence.startswith(f"On new rows {sentence}")


def test_a_perfect_score_that_is_partly_luck_does_not_promise_every_case():
    lead = lead_of("stroke", ["0", "1"], [[30, 0], [0, 10]], 0.1, balanced=True)
    assert lead.sentence == "On new rows it finds 85% of strokes; 85% of its alarms are real."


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
