from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of, document_of, table_text

from svmdesk.analysis.evaluation import split_of
from svmdesk.data.plan.overrule import choose_features, choose_validation
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.shortest import shortest_request
from svmdesk.model.evaluation.copies import near_copy_groups
from svmdesk.phrasing.folds import fold_notes
from svmdesk.runtime.progress import no_progress


def repeated(rng, records, times, jitter, width=8):
    X = rng.normal(size=(records, width)).repeat(times, axis=0)
    return X + jitter * rng.normal(size=X.shape)


TABLES = {
    "distinct rows": (lambda rng: rng.normal(size=(200, 5)), "none"),
    "one column": (lambda rng: rng.normal(size=(200, 1)), "none"),
    "a survey": (lambda rng: rng.integers(2, size=(300, 4)), "none"),
    "rounded numbers": (lambda rng: rng.normal(size=(400, 2)).round(1), "none"),
    "correlated columns": (lambda rng: repeated(rng, 8, 200, 0.1, 200)[::200].T, "none"),
    "three clusters": (lambda rng: repeated(rng, 3, 16, 0.05), "none"),
    "one row twice": (lambda rng: rng.normal(size=(99, 4))[np.arange(100) % 99], "none"),
    "a tenth twice": (lambda rng: rng.normal(size=(180, 4))[np.arange(200) % 180], "equal"),
    "every row three times": (lambda rng: repeated(rng, 40, 3, 0), "equal"),
    "repeated measurements": (lambda rng: repeated(rng, 40, 4, 0.05), "near"),
    "many, shuffled": (lambda rng: rng.permutation(repeated(rng, 1500, 2, 0.03)), "near"),
}


@pytest.mark.parametrize("name", TABLES)
def test_copies_are_told_from_coincidences(name):
    (make, expected), rng = TABLES[name], np.random.default_rng(0)
    X = make(rng)
    plan = document_of(table_text(X, rng.integers(2, size=len(X))), Request(label="class")).plan
    assert plan.validation.copies == expected
    assert ("copies" in plan.validation_reason.sentence) == (expected != "none")


@pytest.mark.parametrize("jitter", [0, 0.05])
def test_small_tight_classes_are_not_copies(jitter):
    X = repeated(np.random.default_rng(0), 10, 6, jitter)
    assert document_of(table_text(X, np.arange(60) // 6)).plan.validation.copies == "none"


def test_the_guess_follows_the_features_and_a_command_can_repeat_it():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(2, size=(60, 2)), rng.normal(size=(60, 4))]).repeat(2, axis=0)
    text = table_text(X, np.arange(120) // 2 % 2)
    document = document_of(text)
    narrow = choose_features(document.table, document.plan, [0, 1])
    assert (document.plan.validation.copies, narrow.validation.copies) == ("equal", "none")
    for plan in (document.plan, narrow, document_of(text, Request(group_copies=False)).plan):
        assert document_of(text, shortest_request(document.table, plan)).plan == plan


def test_clumps_are_found_whole_in_a_table_of_many_leaves():
    X = repeated(np.random.default_rng(0), 600, 3, 0.02, 20)
    groups = near_copy_groups(list(X.T), [False] * 20, no_progress)
    assert not np.ptp(groups.reshape(600, 3), axis=1).any()
    assert len(np.unique(groups)) == 600


def in_batches(records, batches, jitter=0):
    """A table in which rows with the same number in `records` are copies."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(records.max() + 1, 6))[records]
    X += jitter * rng.normal(size=X.shape)
    rows = zip(batches, X.tolist(), records % 2, strict=True)
    lines = [",".join(map(str, [batch, *cells, label])) for batch, cells, label in rows]
    return "\n".join(["batch_id,a,b,c,d,e,f,class", *lines])


def count_divided(units, folds):
    return sum(np.ptp(folds[units == unit]) > 0 for unit in np.unique(units))


ROWS = np.arange(160)
LINKING = np.where((ROWS % 16 == 0) & (ROWS > 0), ROWS - 1, ROWS)  # each batch to the one before


@pytest.mark.parametrize(
    ("records", "batches", "jitter", "method"),
    [
        (ROWS // 4, ROWS // 16 * 2 + ROWS % 2, 0, "groups"),
        (ROWS // 4, ROWS // 16 * 2 + ROWS % 2, 0.02, "groups"),
        (ROWS // 4, ROWS % 9, 0, "copies"),
        (ROWS // 4, ROWS % 4, 0, "copies"),
        (LINKING, ROWS // 16, 0, "copies"),
    ],
)
def test_a_group_column_does_not_hide_copies(records, batches, jitter, method):
    text = in_batches(records, batches, jitter)
    analysis = analysis_of(text, Request(label="class", group="batch_id"))
    split = split_of(analysis, 5)
    assert (split.method, split.count) == (method, 5)
    assert count_divided(records, split.folds) == 0
    assert (count_divided(batches, split.folds) == 0) == (method == "groups")
    if records is LINKING:
        has_stayed = records == ROWS
        assert count_divided(batches[has_stayed], split.folds[has_stayed]) == 0
    notes = " ".join(note.text for note in fold_notes(analysis, split))
    assert ("Copies link too many values of batch_id" in notes) == (method == "copies")


def test_choosing_a_group_looks_for_copies_and_a_command_can_decline_them():
    text = in_batches(ROWS // 4, ROWS % 9)
    document = document_of(text, Request(label="class", group=False, group_copies=False))
    table, plan = document.table, document.plan
    grouped = choose_validation(table, plan, replace(plan.validation, group=0))
    assert grouped.validation.copies == "equal"
    declined = choose_validation(table, grouped, replace(grouped.validation, copies="none"))
    assert shortest_request(table, declined).group_copies is False
