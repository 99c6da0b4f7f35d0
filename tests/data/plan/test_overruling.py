"""Overruling a plan by options and by pointing, and the options that reproduce the result."""

import json
from dataclasses import replace

import pytest
from datasets import passengers
from plans import BIRDS, roles_of, table_of, table_with, used, visits

from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan, revise
from svmdesk.data.plan.overrule import choose_kind, choose_label, choose_role, choose_validation
from svmdesk.data.plan.plan import Role
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.shortest import shortest_request
from svmdesk.data.selection import select
from svmdesk.formats.saved.project_plan import plan_as_json, plan_from_json
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.errors import InputError

VISITS = read_text(visits(), "t.csv")
ID, PATIENT, SEEN, WARD, SEX, PULSE, A, B, CLASS = range(9)
GUESSED = guess_plan(VISITS).plan


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        (Request(), "Age Sex Fare Port Deck Alone"),
        (Request(text=False), "Age Fare Deck"),
        (Request(exclude="port,6-7"), "Age Sex Fare"),
        (Request(features="Fare,Sex", text=False), "Sex Fare"),
        (Request(features="Fare,Age"), "Fare Age"),
        (Request(features="Fare", text=True), "Sex Fare Port Alone"),
    ],
)
def test_the_features_that_options_give(asked, names):
    table = read_text(passengers(), "t.csv")
    assert used(table, guess_plan(table, asked).plan) == names.split()


@pytest.mark.parametrize(
    ("typed", "features"),
    [("A, B,4", (0, 3)), ("2-3", (1,)), ("1", (2,)), ("1-3", (0, 1, 2)), ("D,d", (3,))],
)
def test_features_by_name_position_or_range(typed, features):
    table = table_of('"a, b",2-3,1,d,class/1,2,3,4,u/5,6,7,8,v')
    assert guess_plan(table, Request(features=typed)).plan.features == features


@pytest.mark.parametrize(
    ("rows", "asked", "cause"),
    [
        ("x,class/1,a/2,a", Request(), "only one class"),
        ("s,t/a,b/c,d", Request(), "no column of numbers"),
        (BIRDS, Request(label="1", kinds=("mass",)), "does not name a column and its kind"),
        (BIRDS, Request(label="1", kinds=("mass=colour",)), "no kind “colour”"),
        (BIRDS, Request(label="1", time="sex"), "neither dates nor numbers"),
        (BIRDS, Request(label="1", group="1"), "species is the label"),
        (BIRDS, Request(label="1", group="year", time="year"), "both the group and the time"),
        (BIRDS, Request(label="9"), "no column “9”"),
        (BIRDS, Request(label="1", positive="D"), "no class “D”. Choose among A, B and C"),
        (BIRDS, Request(positive="A", negative="a"), "both"),
        (BIRDS, Request(label="year", features="2-4"), "is the label"),
        (BIRDS, Request(label="year", features="year"), "is the label"),
    ],
)
def test_refusals(rows, asked, cause):
    with pytest.raises(InputError, match=f"^t.csv: .*{cause}"):
        guess_plan(table_of(rows), asked)


@pytest.mark.parametrize(
    ("asked", "method", "patient", "seen"),
    [
        ({}, "time", "group", "time"),
        ({"time": False}, "groups", "group", "feature"),
        ({"group": False}, "time", "feature", "time"),
        ({"group": False, "time": False}, "folds", "feature", "feature"),
        ({"group": "patient"}, "groups", "group", "feature"),
        ({"group": "ward", "time": "seen"}, "time", "unused", "time"),
        ({"exclude": "patient,seen"}, "time", "group", "time"),
    ],
)
def test_options_for_the_folds(asked, method, patient, seen):
    for plan in (
        guess_plan(VISITS, Request(**asked)).plan,
        revise(VISITS, GUESSED, Request(**asked)),
    ):
        roles = roles_of(VISITS, plan)
        assert (plan.validation.method, roles["patient"], roles["seen"]) == (method, patient, seen)
        assert plan.kinds[SEEN].counts_days == (seen == "feature")


def test_revising_keeps_what_is_not_given():
    table = table_of(BIRDS)
    plan = guess_plan(table, Request(positive="A", negative="B", features="mass")).plan
    assert revise(table, plan, Request()) == plan
    assert revise(table, plan, Request(negative="c")) == replace(plan, classes=("A", "C"))
    assert revise(table, plan, Request(features="4")) == replace(plan, features=(3,))


def test_another_label_keeps_what_the_user_decided():
    assert choose_label(VISITS, GUESSED, SEX) == guess_plan(VISITS, Request(label="sex")).plan
    plan = choose_role(VISITS, GUESSED, [A, PATIENT], Role.UNUSED)
    plan = choose_kind(VISITS, choose_role(VISITS, plan, [ID], Role.FEATURE), [WARD], "category")
    relabelled = choose_label(VISITS, plan, SEX)
    assert used(VISITS, relabelled) == ["id", "seen", "ward", "pulse", "b", "class"]
    assert (relabelled.validation.group, relabelled.kinds[WARD].name) == (None, "category")
    assert choose_label(VISITS, relabelled, CLASS) == plan


@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize(
    "column", [ID, PATIENT, SEEN, WARD], ids=["unused", "group", "time", "feature"]
)
def test_any_role_can_become_any_other_and_options_reproduce_it(column, role):
    if (column, role) in ((PATIENT, "time"), (SEEN, "label")):
        with pytest.raises(InputError, match=r"neither dates nor numbers|more than 50"):
            choose_role(VISITS, GUESSED, [column], role)
        return
    plan = choose_role(VISITS, GUESSED, [column], role)
    assert plan.role(column) is role
    assert guess_plan(VISITS, shortest_request(VISITS, plan)).plan == plan


def test_changes_that_leave_no_plan_are_refused():
    for columns, role, cause in (
        (range(9), Role.UNUSED, "At least one feature"),
        ([CLASS], Role.FEATURE, "Choose another label first"),
        ([A, B], Role.GROUP, "Only one column"),
    ):
        with pytest.raises(InputError, match=cause):
            choose_role(VISITS, GUESSED, columns, role)


def test_a_date_that_is_settled_comes_into_use():
    table = table_with({"due": [f"1/{month}/2024" for month in range(1, 13)]})
    plan = guess_plan(table).plan
    assert 2 not in plan.features
    assert choose_kind(table, plan, [2], "date:dmy").role(2) == "time"
    assert roles_of(table, kinds=("due=date:mdy",))["due"] == "time"


def test_codes_that_the_user_calls_a_category_stay_a_feature():
    table = table_with({"depot": [*range(30)] * 4, "class": (["no"] * 15 + ["yes"] * 15) * 4})
    assert roles_of(table, kinds=("depot=category",))["depot"] == "feature"


def test_other_folds_are_the_same_model():
    plan = choose_validation(VISITS, GUESSED, replace(GUESSED.validation, folds=3, copies="equal"))
    before = Document(VISITS, GUESSED)
    after = replace(before, plan=plan)
    assert plan != GUESSED and after.training_inputs == before.training_inputs


@pytest.mark.parametrize(
    "asked",
    [
        Request(),
        Request(label="sex"),
        Request(positive="no"),
        Request(text=False, fill=False),
        Request(exclude="b"),
        Request(features="b,a"),
        Request(kinds=("ward=category",), group=False),
        Request(missing=("",), time=False),
        Request(keep_case=True, group=False, time=False, group_copies=True),
    ],
)
def test_the_shortest_request_has_no_needless_option(asked):
    spelled_out = replace(asked, label=asked.label or "class", fill=asked.fill is not False)
    assert shortest_request(VISITS, guess_plan(VISITS, spelled_out).plan) == asked


def test_choosing_a_group_drops_the_time_as_the_option_does():
    plan = choose_role(VISITS, GUESSED, [WARD], Role.GROUP)
    assert plan.validation.method == "groups"
    assert plan == guess_plan(VISITS, Request(group="ward")).plan


@pytest.mark.parametrize("column", [WARD, ID, PATIENT])
def test_a_feature_comes_back_when_it_stops_being_the_group_even_after_saving(column):
    plan = choose_role(VISITS, GUESSED, [column], Role.FEATURE)
    plan = choose_role(VISITS, plan, [column], Role.GROUP)
    assert column not in plan.features
    for each in (plan, plan_from_json(json.loads(json.dumps(plan_as_json(plan))), VISITS)):
        assert revise(VISITS, each, Request(group=False)).role(column) is Role.FEATURE


@pytest.mark.parametrize(
    ("labels", "asked", "classes", "skipped"),
    [
        ([0, 1, 9], Request(missing=("9",)), {"0", "1"}, 10),
        ([0, 1, -999], Request(), {"0", "1"}, 10),
        ([0, 1, -999], Request(missing=("",)), {"0", "1", "-999"}, 0),
        ([0, 1, -999], Request(positive="-999"), {"-999"}, 0),
        ([0, 1, 2, 9], Request(missing=("9",), positive="1"), {"1"}, 10),
        ([0, 1], Request(missing=("0",)), {"0", "1"}, 0),
    ],
)
def test_a_code_for_a_missing_value_is_no_class(labels, asked, classes, skipped):
    table = table_with({"class": labels * 10})
    for plan in (guess_plan(table, asked).plan, revise(table, guess_plan(table).plan, asked)):
        assert (set(plan.classes), len(select(table, plan).skipped)) == (classes, skipped)
