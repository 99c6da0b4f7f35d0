import numpy as np
import pytest
from analyses import document_of, table_text

from svmdesk.data.plan.overrule import choose_features
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.shortest import shortest_request
from svmdesk.model.evaluation.copies import near_copy_groups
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
