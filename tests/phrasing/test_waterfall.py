"""The steps of a waterfall, the list of predictions and the typed row, for every task."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of
from texts import as_csv, messages

from svmdesk.analysis.evaluation import with_held_out_figures
from svmdesk.analysis.listing import Case, Group, Listing
from svmdesk.analysis.new_rows import Fields, single_row, with_cells
from svmdesk.analysis.prediction import predict
from svmdesk.data.plan.request import Request
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.phrasing.listing import Query, WordedListing
from svmdesk.phrasing.waterfall import answer, waterfall_of
from svmdesk.runtime.progress import no_progress


def every_kind():
    random = np.random.default_rng(0)
    rows = [
        [k % 9 + 0.5, f"{k % 5}0%", "aab"[k % 3], f"2024-03-{day:02}", text, "xyz"[k % 3], k * 1.5]
        for k, ((text, _), day) in enumerate(
            zip(messages(45), random.integers(1, 29, 45), strict=True)
        )
    ]
    return as_csv(["size", "share", "kind", "day", "text", "group3", "price"], rows)


def sparse_rows():
    random = np.random.default_rng(0)
    entries = (sorted({1 + k % 2, *random.integers(3, 6000, 6).tolist()}) for k in range(60))
    return "".join(f"{k % 2} {' '.join(f'{j}:1' for j in own)}\n" for k, own in enumerate(entries))


@pytest.mark.parametrize(
    ("text", "wanted", "kernel"),
    [
        (every_kind(), Request(label="group3"), "linear"),
        (every_kind(), Request(label="price"), "poly"),
        (every_kind(), Request(task="outliers"), "laplace"),
        (sparse_rows(), Request(), "rbf"),
    ],
    ids=["classes", "number", "outliers", "sparse"],
)
def test_the_numbers_shown_add_up_to_the_score(text, wanted, kernel):
    analysis = analysis_of(text, wanted, kernel=kernel, standardize=kernel != "rbf")
    model, table = analysis.trained, read_text(text, "new", verbatim=True)
    prediction = predict(model, table)
    typed = predict(model, Fields(analysis.dataset, model).typed_row({}))
    assert not typed.concerns
    for found, row in ((typed, 0), (prediction, 3), (prediction, 7)):
        score = found.decisions.scores[row]
        for most in (3, 12):
            *steps, last = waterfall_of(Case.of(found, row)).steps(most)
            shown = [float(step.text.replace("−", "-")) for step in (*steps, last)]
            assert len(steps) <= most + 1 and (most > 3 or "other" in steps[-1].name)
            assert steps[-1].end == pytest.approx(score)
            assert sum(shown[:-1]) == pytest.approx(shown[-1], abs=1e-12)
            assert shown[-1] == pytest.approx(score, abs=1e-3 * np.abs(shown).max())
    changed = with_cells(table, {(7, model.predictor.encoder.columns[0]): "7"})
    scores, alone = (predict(model, t).decisions.scores for t in (changed, single_row(changed, 7)))
    assert np.flatnonzero(~np.isclose(scores, prediction.decisions.scores)).tolist() == [7]
    assert alone == pytest.approx([scores[7]])


def test_the_fields_know_their_columns():
    analysis = analysis_of(every_kind(), Request(label="price"))
    size, share, kind, day, *_ = (Fields(analysis.dataset, analysis.trained)[k] for k in range(5))
    assert (size.typical, size.limits) == ("4.5", ("0.5", "8.5"))
    assert (share.typical, share.limits) == ("20%", ("0%", "40%"))
    assert (kind.typical, kind.choices) == ("a", ("a", "b"))
    assert day.limits[0] < day.typical < day.limits[1] and day.typical.startswith("2024-03-")


def test_rows_sort_by_number_then_by_text_and_rows_without_a_value_come_last():
    rows = [[x, 10 * x + x % 3] for x in range(20)]
    model = with_held_out_figures(analysis_of(as_csv(["x", "price"], rows), C=100.0))
    table = read_text("id,x\nb,3\n10,\n9,900\nA,12\n,5\n", "new", verbatim=True)
    worded = WordedListing.of(Listing.of(predict(model, table), no_progress))

    def listed(**query):
        return worded.rows(Query(**query), no_progress).tolist()

    assert [column.title for column in worded.columns][:3] == ["id", "Prediction", "90% interval"]
    assert listed(sort="name") == [2, 1, 3, 0, 4]
    assert listed(sort="predicted", descending=True) == [2, 3, 4, 0, 1]
    assert listed(sort="reasons")[-1] == 1
    assert (listed(group=Group.WARNED), listed(words="a"), listed(words="< 60")) == (
        [1, 2],
        [3],
        [0, 4],
    )


def test_a_filled_gap_is_not_run_into_the_probabilities_of_several_classes():
    rows = [[k % 3 + k / 50, k % 7 / 2, "xyz"[k % 3]] for k in range(30)]
    model = with_held_out_figures(
        analysis_of(as_csv(["a", "b", "class"], rows), Request()), no_progress
    )
    case = Case.of(predict(model, read_text("a,b\n1.2,\n", "new", verbatim=True)), 0)
    assert answer(case)[1].endswith("%. 1 gap was filled.")


def test_a_class_that_its_probability_speaks_against_comes_with_the_cut_off():
    """The score is x1/2 + x2/2 − 2, and the probability 1/(1 + exp(0.3 − score))."""
    trained = analysis_of("x1,x2,y\n3,3,yes\n4,3,yes\n1,1,no\n", hard=True).trained
    model = replace(trained, calibration=(Calibration(1.0, -0.3),))
    prediction = predict(model, read_text("x1,x2\n2.1,2.1\n3,3\n", "new", verbatim=True))
    assert [answer(Case.of(prediction, row)) for row in range(2)] == [
        (
            "y: yes",
            "The probability of “yes” is 45.0%. The model predicts “yes” from 42.6% upward.",
        ),
        ("y: yes", "The probability of “yes” is 66.8%."),
    ]
