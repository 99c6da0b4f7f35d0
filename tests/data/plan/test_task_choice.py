"""Which task a table gets, and how a change of task carries the plan and the settings along."""

from dataclasses import replace

import pytest
from datasets import csv_text
from plans import table_of, used

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan, revise
from svmdesk.data.plan.overrule import choose_label, choose_role, choose_task
from svmdesk.data.plan.plan import Role
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.shortest import shortest_request
from svmdesk.data.selection import select
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings


def with_label(labels, name="z"):
    rows = [(k * 37 % 101 / 7, k * 13 % 97 / 3, label) for k, label in enumerate(labels)]
    return table_of(csv_text(rows, f"a,b,{name}"))


UNEVEN = [*range(20), *[5] * 40]
PRICES = table_of(
    csv_text([(k * 7 % 31 / 3, k * 5.5 % 23, "pq"[k % 2]) for k in range(30)], "a,price,kind")
)


@pytest.mark.parametrize(
    ("labels", "name", "task"),
    [
        (["a", "b", "c"] * 4, "z", "classify"),
        ([0.5, 1.5] * 4, "z", "classify"),
        ([*range(12), *[5] * 20], "z", "classify"),
        ([*range(13), *[5] * 20], "z", "regress"),
        ([0.5, 1.5, 2.5] * 4, "z", "regress"),
        (UNEVEN, "z", "regress"),
        (UNEVEN, "Class", "classify"),
        ([*range(26)] * 5, "z", "classify"),
        ([*range(51)] * 5, "z", "regress"),
        ([k * 7 % 30 for k in range(30)], "z", "regress"),
        ([f"{k / 2} kg" for k in range(30)], "z", "regress"),
    ],
)
def test_the_label_decides_the_task(labels, name, task):
    plan = guess_plan(with_label(labels, name), Request(label=name)).plan
    assert (plan.task, bool(plan.classes)) == (task, task == "classify")
    assert plan.task_reason.sentence in plan.reason(2)


def test_a_number_to_predict_is_read_with_its_codes_and_stray_text_costs_one_row():
    table = with_label([1.5, -999, 2.5, "", -999, "tbd", *(k + 0.25 for k in range(20))])
    selection = select(table, guess_plan(table).plan)
    assert selection.skipped.tolist() == [1, 3, 4, 5]
    assert selection.dataset.regression.values[:3].tolist() == [1.5, 2.5, 0.25]


def test_a_number_is_split_at_the_value_and_keeps_points_that_were_added_by_hand():
    table = with_label([6.5, 7, 8, "", 3.25])
    document = Document.of(table, guess_plan(table, Request(at_least=7.0)).plan)
    task = unsolved(document.with_point([1, 1], "at least 7")).points.classification
    assert (task.classes, task.membership.tolist()) == (("below 7", "at least 7"), [0, 1, 1, 0, 1])
    with pytest.raises(InputError, match=r"runs from 3\.25 to 8"):
        guess_plan(table, Request(at_least=9.0))


def test_outliers_have_a_label_only_if_it_is_named_and_never_train_on_it():
    table = with_label(["ok", "bad", "", "ok", "odd"] * 3)
    bare = guess_plan(table, Request(task="outliers")).plan
    assert (bare.label, used(table, bare)) == (None, ["a", "b", "z"])
    named = guess_plan(table, Request(task="outliers", positive="bad")).plan
    assert select(table, named).dataset.task.known.tolist() == [0, 1, -1, 0, 0] * 3
    without = guess_plan(table, Request(task="outliers", exclude="z")).plan
    first, second = (solved(unsolved(Document.of(table, each))).model for each in (named, without))
    assert first.objective == second.objective


@pytest.mark.parametrize(("rare", "common"), [("bad", "ok"), ("-1", "1"), ("1", "0")])
def test_the_known_outliers_are_the_rarer_class_unless_another_is_named(rare, common):
    table, asked = with_label([common, rare, common, common] * 4), Request("z", task="outliers")
    assert guess_plan(table, asked).plan.classes == (rare, common)
    assert revise(table, guess_plan(table).plan, asked).classes == (rare, common)
    named = guess_plan(table, replace(asked, positive=common)).plan
    assert named.classes == revise(table, named, asked).classes == (common, rare)


def test_outliers_leave_out_a_column_that_is_named_as_a_label():
    table = with_label(["ok", "bad", "ok", "ok"] * 4, "Class")
    plan = guess_plan(table, Request(task="outliers")).plan
    assert (plan.label, used(table, plan)) == (None, ["a", "b"])


@pytest.mark.parametrize(
    "asked",
    [
        Request(task="regress", label="price"),
        Request(task="classify", label="price"),
        Request(label="price", at_least=7.0),
        Request(task="outliers"),
        Request(task="outliers", label="kind", positive="p"),
    ],
)
def test_revising_gives_the_plan_of_a_fresh_guess_and_options_reproduce_it(asked):
    wanted, usual = guess_plan(PRICES, asked).plan, guess_plan(PRICES).plan
    assert revise(PRICES, usual, asked) == wanted
    assert guess_plan(PRICES, shortest_request(PRICES, wanted)).plan == wanted
    assert revise(PRICES, wanted, Request()) == wanted


def test_the_window_takes_the_likeliest_label_for_a_task_but_keeps_one_that_was_chosen():
    usual = guess_plan(PRICES).plan
    assert choose_task(PRICES, usual, "regress").label == 1
    assert choose_task(PRICES, choose_task(PRICES, usual, "outliers"), "classify") == usual
    chosen = revise(PRICES, choose_label(PRICES, usual, 2), Request(positive="p"))
    assert choose_task(PRICES, chosen, "outliers").classes == ("p", "q")
    with pytest.raises(InputError, match="no number to predict"):
        choose_task(PRICES, chosen, "regress")


def test_settings_follow_the_task_and_the_label():
    def revised(document, **asked):
        return document.with_plan(revise(PRICES, document.plan, Request(**asked)))

    classes = Document(PRICES, guess_plan(PRICES).plan, Settings(hard=True, kernel="poly"))
    numbers = revised(classes, label="price")
    assert numbers.settings == Settings(C=None, kernel="poly")
    tuned = replace(numbers, settings=Settings(C=5.0, epsilon=2.0))
    assert revised(tuned, exclude="kind").settings == tuned.settings
    assert revised(tuned, label="a").settings == Settings(C=None)
    unusual = revised(numbers, task="outliers")
    assert unusual.settings == Settings(kernel="rbf", standardize=True)
    assert revised(unusual, task="classify", label="kind").settings == Settings()


DATED = table_of(
    csv_text(
        [
            (f"2026-03-{k + 1:02}", f"2025-05-{k * 7 % 11 + 13}", k * 7 % 31 / 3, k * 5.5 % 23, c)
            for k, c in enumerate("pq" * 15)
        ],
        "date,serviced,a,b,class",
    )
)


@pytest.mark.parametrize("label", [None, "class"])
@pytest.mark.parametrize("time", [None, "date", False])
def test_dates_are_no_features_for_outliers_and_return_with_the_task(label, time):
    request = Request(label=label, time=time)
    before = guess_plan(DATED, request).plan
    assert before.features == (0, 1, 2, 3)
    changed = choose_task(DATED, before, "outliers")
    for plan in (changed, guess_plan(DATED, replace(request, task="outliers")).plan):
        assert plan.features == (2, 3)
        assert plan.validation.time == (None if time is False else 0)
        assert all("no feature in a search for outliers" in plan.reason(i) for i in (0, 1))
    back = choose_task(DATED, changed, "classify")
    assert back == before and back.reason(0) == before.reason(0)


def test_a_date_beside_a_single_number_is_no_feature_for_outliers():
    table = table_of(
        csv_text([(f"2026-03-{k + 1:02}", k * 7 % 31 / 3) for k in range(30)], "date,a")
    )
    assert guess_plan(table, Request(task="outliers")).plan.features == (1,)


def test_a_date_that_was_chosen_stays_a_feature_for_outliers():
    plan = guess_plan(DATED, Request(task="outliers", features="date,a,b")).plan
    assert plan.features == (0, 2, 3)
    plan = choose_task(DATED, choose_role(DATED, plan, [1], Role.FEATURE), "classify")
    assert 1 in choose_task(DATED, plan, "outliers").features
