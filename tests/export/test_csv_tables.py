"""Predictions as CSV, in which no cell runs as a formula."""

import pytest
from analyses import analysis_of
from datasets import LI_HANG
from exported import records

from svmdesk.analysis.prediction import predict
from svmdesk.data.spelling import escape_formula
from svmdesk.export.predictions import prediction_csv
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.phrasing.prediction import prediction_summary


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =A1", "\t=A1"])
def test_formulas_are_made_inert(text):
    assert escape_formula(text) == "'" + text


@pytest.mark.parametrize("text", ["-3", "-1.5e-7", "+1", "-1,5", "-", "a=b", ""])
def test_numbers_and_words_are_left_alone(text):
    assert escape_formula(text) == text


@pytest.fixture
def scored(write):
    def score(text):
        return predict(
            analysis_of(LI_HANG).trained, read_table(write("new.csv", text), verbatim=True)
        )

    return score


def test_prediction_matches_by_name_and_keeps_every_row(scored):
    prediction = scored("code,X2,x1\n007,4,4.0\n=A1,,\n009,-1,0\n")
    assert records(prediction_csv(prediction)) == [
        ["code", "X2", "x1", "score", "predicted", "warning"],
        ["007", "4", "4.0", "2", "1", ""],
        ["'=A1", "", "", "", "", "every feature is missing"],
        ["009", "-1", "0", "-2.5", "-1", "X2: “-1” is far outside the training range, 1 to 3"],
    ]
    assert prediction.confusion is None


@pytest.mark.parametrize("text", ["5,5\n0,0\n", "5,5,1\n0,0,1\n"])
def test_prediction_matches_by_position_without_a_header(scored, text):
    assert scored(text).decisions.scores.tolist() == [3, -2]


def test_prediction_reports_accuracy_on_labelled_rows(scored):
    assert "2 labelled rows: 50.0%" in prediction_summary(scored("x1,x2,y\n5,5,1\n0,0,1\n1,1,\n"))


@pytest.mark.parametrize(("text", "words"), [("x1,z\n1,2\n", "“x2”"), ("1,2,3,4\n", "position")])
def test_prediction_names_what_is_missing(scored, text, words):
    with pytest.raises(InputError, match=words):
        scored(text)
