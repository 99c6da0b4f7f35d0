"""`describe`, and that the window, every command and a saved project have one plan."""

import pytest
from datasets import csv_text, passengers
from plans import BIRDS, days, text_with, visits

from svmdesk.cli.arguments import parse
from svmdesk.cli.loading import load_input
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace.opening import Source, open_source

TABLES = {
    "every role": visits(),
    "text and gaps": passengers(),
    "a plane with text and a gap": "x,z,s,class\n1,,a,u\n2,3,b,v\n3,4,a,v\n5,1,b,u\n",
}


@pytest.mark.parametrize("table", TABLES)
def test_the_window_and_the_commands_make_the_same_plan(write, table):
    path = write("t.csv", TABLES[table])
    in_window = open_source(Source(path), no_progress).document.plan
    for command in ("fit", "check", "evaluate", "tune", "best", "export -o out.png"):
        plan = load_input(parse([*command.split(), str(path)])).document.plan
        assert (plan, plan.role_reasons) == (in_window, in_window.role_reasons)


def test_the_json(run, write):
    answer = run("describe", write("t.csv", visits()), "--json").json
    columns, notes = answer.pop("columns"), " ".join(answer.pop("notes"))
    assert answer == {
        "task": "classify",
        "at_least": None,
        "label": "class",
        "label_candidates": [],
        "validation": "time",
        "n_rows": 120,
    }
    assert [[each[key] for key in ("name", "role", "kind", "gaps")] for each in columns[:6]] == [
        ["id", "unused", "number", 0],
        ["patient", "group", "category", 0],
        ["seen", "time", "date", 0],
        ["ward", "feature", "number", 0],
        ["sex", "feature", "category", 0],
        ["pulse", "feature", "number", 6],
    ]
    assert "20 values repeat" in columns[1]["reason"] and '--missing ""' in notes


def test_a_doubt_is_shown_by_describe_and_the_window_and_refused_by_fit(run, write):
    path, candidates = write("t.csv", BIRDS.replace("/", "\n")), ["species", "sex", "year"]
    assert run("describe", path, "--json").json["label_candidates"] == candidates
    (doubt,) = open_source(Source(path), no_progress).document.doubts
    assert list(doubt.remedy.values) == candidates
    refusal = run("fit", path)
    assert refusal.status == 2 and "species, sex or year. Choose the label column" in refusal.err


def test_a_project_keeps_its_plan_and_its_reasons(run, write, tmp_path):
    path, project = write("t.csv", visits()), tmp_path / "p.svmdesk"
    options = "--no-time", "--kind", "ward=category", "--missing", "-1", "--exclude", "a"
    assert run("fit", path, *options, "--save", project).status == 0
    described = run("describe", project, "--json").json
    assert described == run("describe", path, *options, "--json").json
    assert (described["validation"], described["columns"][5]["gaps"]) == ("groups", 0)
    relabelled = run("describe", project, "--label", "sex", "--json").json
    assert (relabelled["validation"], relabelled["columns"][6]["role"]) == ("groups", "unused")


def test_unsettled_dates_are_offered_both_ways(run, write):
    due = [f"{day[8:]}/01/2024" for day in days(12)]
    shown = " ".join(run("describe", write("t.csv", text_with({"due": due}))).out.split())
    assert "--kind due=date:dmy or --kind due=date:mdy" in shown


def test_a_wide_table_is_described_briefly(run, write):
    header = ",".join([*(f"g{k}" for k in range(500)), "class"])
    path = write("t.csv", csv_text([[0.5] * 500 + ["a"], [1.5] * 500 + ["b"]], header))
    shown = run("describe", path).out
    assert "… 497 more" in shown and "g499" in shown and len(shown.splitlines()) < 15
