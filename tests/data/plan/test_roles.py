"""The roles that columns get by default."""

import pytest
from analyses import analysis_of
from datasets import passengers
from plans import days, roles_of, shuffled, table_of, table_with, used

from svmdesk.data.plan import checks
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.export.points import points_csv
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.errors import InputError

SERIALS = shuffled(range(5000, 9000, 40))
DECIMALS = [serial / 7 for serial in SERIALS]
WORDS = [first + second for first in "bcdfghjklm" for second in ("at", "el", "ox")]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("PassengerId", SERIALS, "unused"),
        ("sample_no", SERIALS, "unused"),
        ("PID", SERIALS, "unused"),
        ("", SERIALS, "unused"),
        ("n", range(1001, 1101), "unused"),
        ("n", [k for k in range(130) if k % 5], "unused"),
        ("owner", [f"Person {k}" for k in SERIALS], "unused"),
        ("site", ["Oslo"] * 100, "unused"),
        ("dose", [2.5] * 100, "unused"),
        ("ticked", ["x", ""] * 50, "feature"),
        ("income", SERIALS, "feature"),
        ("PAID", SERIALS, "feature"),
        ("famid", SERIALS, "unused"),
        ("ID (mm)", DECIMALS, "feature"),
        ("", DECIMALS, "feature"),
        ("subject_id", [*range(10)] * 10, "group"),
        ("userid", [*range(10)] * 10, "group"),
        ("Customer no", [*range(50)] * 2, "group"),
        *[
            (name, shuffled([*range(30)] * 3 + [*range(9)]), "group")
            for name in ("PID", "PATID", "caseid", "hhid", "MRN", "Case no", "pat_no")
        ],
        ("Subjects", [*range(30)] * 3, "group"),
        ("famid", sorted([*range(30)] * 3 + [*range(9)]), "group"),
        *[
            (name, sorted([*range(30)] * 3 + [*range(9)]), role)
            for role, names in (
                ("group", ("district", "provnum", "Batch no", "idcode", "schoolid", "id_2")),
                ("feature", ("num_rooms", "education", "Casino", "idle", "mother_age")),
            )
            for name in names
        ],
        ("Trial no", [*range(30)] * 3, "feature"),
        ("mother", shuffled([*range(30)] * 3 + [*range(9)]), "feature"),
        ("Customers", shuffled([*range(30)] * 3 + [*range(9)]), "feature"),
        ("paid", [*range(30)] * 3, "feature"),
        ("PID", [*range(7)] * 9, "feature"),
        ("patient", WORDS * 2, "group"),
        ("batch", [f"B{k:02}" for k in range(20)] * 3, "group"),
        ("batch", [f"B{k:02}" for k in range(19)] * 4, "feature"),
        ("batch", [f"B{k:02}" for k in range(30)] * 2, "feature"),
        ("band", [f"{k}-{k + 4}" for k in range(0, 100, 5)] * 4, "feature"),
        ("town", WORDS * 4, "feature"),
        ("patient_age", [*range(20, 70)] * 2, "feature"),
        ("Month number", [*range(1, 13)] * 9, "feature"),
        ("store_id", [1, 2, 3] * 30, "feature"),
        ("subject_id", [1, 2, 3] * 30, "unused"),
        ("seen", days(10, 5), "time"),
        ("seen", days(50)[::-1], "time"),
        ("seen", [*days(200)[:90], "2024-03-29", *days(200)[90:]], "time"),
        ("seen", [*days(30)[:20], "2031-01-21", *days(30)[21:]], "time"),
        ("seen", ["2042-01-01", *days(180)[1:]], "time"),
        ("seen", [*days(20, 9), "2014-01-20"][::-1], "time"),
        ("seen", days(100) * 2, "feature"),
        ("seen", days(9, 5), "feature"),
        ("seen", shuffled(days(50)), "feature"),
        ("seen", days(100) * 3, "feature"),
        ("timestamp", [1.7e9 + 61.5 * k for k in range(50)], "time"),
        ("Model year", sorted([*range(70, 83)] * 4), "time"),
        ("Reaction time", sorted(DECIMALS), "feature"),
        ("due", [f"{1 + k % 12}/{1 + k % 11}/2024" for k in range(50)], "unused"),
    ],
)
def test_the_role_of_a_column_in_the_middle(name, values, role):
    table = table_with({name: values})
    plan = guess_plan(table).plan
    assert plan.role(2) == role
    assert all(plan.reason(index).endswith(".") for index in range(4))


@pytest.mark.parametrize(
    ("values", "role"),
    [
        (SERIALS, "unused"),
        (SERIALS[:99], "feature"),
        ([*SERIALS, SERIALS[0]], "feature"),  # as an area in pixels, which seldom repeats
        (DECIMALS, "feature"),
    ],
)
def test_a_first_column_of_different_whole_numbers(values, role):
    assert roles_of(table_with({"n": values}, first=True))["n"] == role


def test_a_first_column_that_goes_with_a_measurement_is_one():
    table = table_with({"area": SERIALS, "length": [area**0.5 for area in SERIALS]}, first=True)
    assert roles_of(table)["area"] == "feature"


def test_without_a_header_a_constant_keeps_its_position():
    assert guess_plan(table_of("0.5,0,1.5,a/2.5,0,0.5,b/1.5,0,2.5,a")).plan.features == (0, 1, 2)


@pytest.mark.parametrize("values", [range(100), [4] * 100], ids=["counting", "constant"])
def test_an_axis_of_a_plane_is_kept(values):
    assert roles_of(table_with({"n": values}, others=1))["n"] == "feature"


def test_words_that_decide_the_label_are_groups_but_a_rare_class_does_not_make_them_so():
    towns = WORDS * 10
    decided = ["yes" if town < "f" else "no" for town in towns]
    rare = ["yes" if row % 49 == 0 else "no" for row in range(len(towns))]
    for label, role in ((decided, "group"), (rare, "feature")):
        assert roles_of(table_with({"town": towns, "class": label}))["town"] == role


def test_a_subject_is_the_group_rather_than_another_identifier():
    roles = roles_of(table_with({"shop_id": [*range(10)] * 12, "client": [*range(40)] * 3}))
    assert (roles["client"], roles["shop_id"]) == ("group", "unused")


def test_time_decides_the_folds_and_gives_a_trend_only_if_features_are_few():
    columns = {"patient": [*range(10)] * 6, "seen": days(60)}
    for others, counts_days in ((2, False), (1, True)):
        plan = guess_plan(table_with(columns, first=True, others=others)).plan
        assert (plan.validation.method, plan.validation.group) == ("time", 0)
        assert (plan.features[0], plan.kinds[1].counts_days) == (1, counts_days)


def test_exported_points_give_the_columns_that_they_were_made_from():
    analysis = analysis_of(passengers(), standardize=True)
    table = read_text("".join(points_csv(analysis)), "points.csv")
    guess = guess_plan(table)
    assert used(table, guess.plan) == list(analysis.dataset.columns)
    assert (table.columns[guess.plan.label].name, guess.doubts) == (analysis.dataset.task.label, ())
    assert roles_of(table_of("x,score,class/1,5,a/2,3,b"))["score"] == "feature"


def test_the_widest_columns_give_way_to_the_limits(monkeypatch):
    table = table_with({"town": WORDS * 4, "sex": ["f", "m"] * 60, "seen": days(120)})
    monkeypatch.setattr(checks, "MAX_CELLS", 120 * 33)
    plan = guess_plan(table).plan
    assert (used(table, plan), plan.role(4)) == (["a", "b", "sex"], "time")
    with pytest.raises(InputError, match="34 features, past the limit of 3,960 cells"):
        guess_plan(table, Request(features="1-4"))


def test_text_of_over_a_thousand_values_is_left_out_or_refused():
    names = [first + second + third for first in WORDS for second in WORDS for third in "ab"]
    table = table_with({"street": names * 3})
    assert roles_of(table)["street"] == "unused"
    with pytest.raises(InputError, match="street is text with over 1,000 different values"):
        guess_plan(table, Request(features="street"))


def test_the_largest_doubles_are_no_row_number():
    table = table_with({"huge": [-1.5e308, 1.5e308, -1.4e308, 1e308] * 3}, first=True)
    assert roles_of(table)["huge"] == "feature"


PEOPLE = [k // 5 for k in range(200)]
CODES = [f"P{k:02}" for k in PEOPLE]
CROSSING = shuffled(k % 12 for k in range(200))


@pytest.mark.parametrize(
    ("group", "other"),
    [
        ({"patient_id": PEOPLE}, {"employee_id": CROSSING}),
        ({"who": CODES}, {"clinic_id": CROSSING}),
        ({"clinic_id": [k // 4 for k in PEOPLE]}, {"who": CODES}),
        ({"patient": PEOPLE}, {"sample_id": [f"{k // 5}-{k % 2}" for k in range(200)]}),
    ],
    ids=["crossing", "crossing codes", "nested codes", "nested samples"],
)
def test_of_two_possible_groups_the_one_that_keeps_subjects_whole_is_chosen(group, other):
    roles = roles_of(table_with(other | group | {"class": ["ny"[k % 2] for k in PEOPLE]}))
    assert [roles[name] for name in group | other] == ["group", "unused"]


@pytest.mark.parametrize(
    "dates",
    [
        [f"{month}/1/{year}" for year in range(2005, 2010) for month in range(1, 13)],
        [f"{day}/{month}/2005" for month in range(1, 7) for day in range(1, 11)],
        [f"{month}/{day}/2005" for month in range(1, 7) for day in range(1, 11)],
    ],
    ids=["either", "day first", "month first"],
)
def test_unsettled_dates_in_order_are_the_time_but_give_no_features(dates):
    table = table_with({"seen": dates})
    for request in (Request(), Request(time="seen")):
        plan = guess_plan(table, request).plan
        assert (plan.role(2), used(table, plan)) == ("time", ["a", "b"])
        assert plan.kinds[2].times(table.columns[2], ".").argsort().tolist() == [*range(60)]
    assert "seen" in used(table, guess_plan(table, Request(kinds=("seen=date:mdy",))).plan)


@pytest.mark.parametrize(("step", "role"), [(0.1, "group"), (5, "feature")])
def test_text_within_which_a_measured_label_hardly_changes_is_the_group(step, role):
    rows = (
        f"{chr(97 + k % 25) * 3},{k * 37 % 101 / 7},{k * 13 % 97 / 3},{k % 25 + k // 25 * step}"
        for k in range(100)
    )
    table = read_text("\n".join(["tree,a,b,height", *rows]), "t.csv")
    assert roles_of(table, label="height")["tree"] == role
