"""Which column is the label, and when that is a doubt."""

import pytest
from datasets import csv_text
from plans import BIRDS, table_of

from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request


def label_and_candidates(rows, **asked):
    table = table_of(rows)
    guess = guess_plan(table, Request(**asked))
    return table.columns[guess.plan.label].name, [v for d in guess.doubts for v in d.remedy.values]


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        ("x,Target,z/1,5,0/2,6,1/3,5,1", "Target"),
        ("s,x,z/a,1,0/b,2,1/a,3,1", "z"),
        ("resp,x,z/0,1,0/1,2,1/0,3,1", "resp"),
        ("resp,x,z/12,1,0/16,2,1/20,3,1", "z"),
        ("x,Died,z/1,0,0/2,1,1/3,0,1", "Died"),
        ("x,died,diagnosis/1,0,a/2,1,b/3,0,b", "diagnosis"),
        ("s,x,z/a,1,5/b,2,6/a,3,6", "s"),
        ("x,z/1,a/2,b/3,c", "z"),
        ("s,x/a,1/b,2/a,3/Source: a survey,", "s"),
        ("id,s,x/7,a,1.5/4,b,2.5/9,a,3.5", "s"),
        ("x,s,id/1.5,a,7/2.5,b,4/3.5,a,9", "s"),
        ("x,s,score,predicted/1.5,a,0.1,a/2.5,b,0.2,a/3.5,a,-1,b", "s"),
        ("s,t,x,z/a,u,1,1/b,v,2,2/a,v,3,2", "z"),
        ("kind,x,z/a,1,5/a,2,6/b,3,7/b,4,8/c,5,9/c,6,1", "kind"),
        ("kind,x,sort/a,1,u/a,2,v/b,3,w/b,4,u/c,5,v/c,6,w", "sort"),
        ("name,x,z/a,1,5/b,2,6/c,3,7/d,4,5/e,5,6/f,6,7", "z"),
    ],
)
def test_a_label_that_is_taken_without_asking(rows, label):
    assert label_and_candidates(rows) == (label, [])


def test_options_settle_the_label():
    assert label_and_candidates("x,s,z/1,a,0/2,b,1/3,c,1", positive="b") == ("s", [])
    assert label_and_candidates("s,t,x/a,u,1/b,v,2/a,v,3", exclude="s") == ("t", [])
    assert label_and_candidates(BIRDS, label="sex") == ("sex", [])


def test_a_choice_from_the_middle_is_a_doubt_with_the_likeliest_first():
    assert label_and_candidates(BIRDS) == ("species", ["species", "sex", "year"])


def test_sex_is_not_taken_silently_beside_species():
    rows = "species,mass,sex/A,1,m/A,2,f/B,3,m/B,4,f/C,5,m/C,6,f"
    assert label_and_candidates(rows) == ("species", ["species", "sex"])


def test_a_last_column_of_numbers_is_a_candidate():
    rows = csv_text([(k % 7 / 2, "mf"[k % 2], k * 1.5) for k in range(60)], "x,sex,price")
    assert label_and_candidates(rows) == ("price", ["price", "x", "sex"])
    for asked in (Request(label="price"), Request(exclude="sex")):
        guess = guess_plan(table_of(rows), asked)
        assert (guess.plan.task, guess.plan.label, guess.doubts) == ("regress", 2, ())


def test_a_last_column_of_names_is_no_candidate():
    rows = csv_text([(k / 7, k % 3, f"car {k}") for k in range(60)], "x,origin,name")
    assert label_and_candidates(rows) == ("origin", ["origin", "x"])


@pytest.mark.parametrize(
    ("header", "rival"), [("use,age,urban", " (runner-up: use)"), ("sex,age,urban", "")]
)
def test_the_reason_names_a_rival_at_the_other_end(header, rival):
    plan = guess_plan(table_of(f"{header}/a,1.5,0/b,2.5,1/a,3.5,1")).plan
    assert plan.role_reason(2).sentence == f"It holds two classes, and stands last{rival}."


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("x,visits,z", ("z", [])),
        ("x,type,z", ("type", ["type", "z", "x"])),
        ("visits,x,z", ("z", ["z", "visits"])),
        ("firm,x,z", ("z", [])),
    ],
)
def test_a_last_column_of_numbers_yields_only_to_whole_numbers_that_stand_out(header, expected):
    names = header.split(",")
    rows = [[k * k / 7 if name in "xz" else k % 3 for name in names] for k in range(60)]
    assert label_and_candidates(csv_text(rows, header)) == expected


def test_a_price_comes_before_the_background():
    rows = [(k * k / 7, "ab"[k % 2], k % 3, "uv"[k % 3 > 0], 20 + k * 7 % 31) for k in range(60)]
    found = label_and_candidates(csv_text(rows, "price,race,kids,union,age"))
    assert found == ("price", ["price", "union", "kids", "age", "race"])


def measurements(header):
    width = header.count(",") + 1
    rows = [[(k * (7 + 2 * j) + j) % 61 + 0.5 for j in range(width)] for k in range(60)]
    return csv_text(rows, header)


@pytest.mark.parametrize(
    ("header", "label", "candidates"),
    [
        ("x,rent_m,price_usd,floor_area", "price_usd", ["price_usd", "floor_area", "x"]),
        ("y,u,v", "y", ["y", "v"]),
        ("mileage,power,weight", "weight", ["weight", "mileage"]),
        ("year,mileage,power,weight", "weight", ["weight", "mileage"]),
        ("mileage,tyre_front,tyre_rear", "mileage", ["mileage", "tyre_rear"]),
        ("hours,sleep,exam_score", "exam_score", []),
        ("dose,weight", "weight", []),
        ("x,y,z", "z", []),
        ("x1,x2,weight", "weight", []),
    ],
)
def test_a_last_column_of_numbers_is_a_doubt_beside_an_equal(header, label, candidates):
    assert label_and_candidates(measurements(header)) == (label, candidates)


def test_two_classes_after_the_time_come_before_a_last_column_of_counts():
    rows = [(k * 7 % 31, k % 2, k // 3 % 2, k * k % 37) for k in range(60)]
    assert label_and_candidates(csv_text(rows, "week,relapse,aid,visits"))[0] == "relapse"


def test_numbered_codes_are_the_last_candidate():
    rows = [(k % 5, k % 2, k // 3 % 2, k % 4, k * k / 7) for k in range(60)]
    assert label_and_candidates(csv_text(rows, "ShopID,a,b,age,z"))[1][-1] == "ShopID"


def test_the_reason_does_not_call_a_second_column_the_first():
    plan = guess_plan(table_of("id,s,x/7,a,1.5/4,b,2.5/9,a,3.5")).plan
    assert "stands first of the usable columns" in plan.role_reason(1).sentence


def test_a_last_column_of_numbers_is_a_doubt_though_it_has_few_values():
    rows = [(k * 7 % 61 / 2, k * 5 % 67 / 2, k // 5 / 2) for k in range(100)]
    assert label_and_candidates(csv_text(rows, "x,price,rank"))[1] == ["price", "rank", "x"]
