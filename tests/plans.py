"""Small tables, and their plans by column name."""

import numpy as np
from datasets import csv_text

from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.formats.tables.registry import read_text

BIRDS = "species,mass,sex,year/A,1,m,7/A,2,f,8/B,3,m,9/B,4,f,7/C,5,m,8/C,6,f,9/C,7,m,9"


def table_of(rows):
    """From lines that are separated by slashes."""
    return read_text(rows.replace("/", "\n"), "t.csv")


def text_with(columns, *, first=False, others=2):
    """CSV of these columns, after or before some of noise, and then a random `class`."""
    random, count = np.random.default_rng(0), len(next(iter(columns.values())))
    noise = {name: random.normal(size=count).round(3).tolist() for name in "ab"[:others]}
    whole = columns | noise if first else noise | columns
    whole["class"] = whole.pop("class", random.choice(["no", "yes"], count).tolist())
    return csv_text(list(zip(*whole.values(), strict=True)), ",".join(whole))


def table_with(columns, **layout):
    return read_text(text_with(columns, **layout), "t.csv")


def roles_of(table, plan=None, **asked):
    plan = plan or guess_plan(table, Request(**asked)).plan
    return {column.name: plan.role(index) for index, column in enumerate(table.columns)}


def used(table, plan):
    return [table.columns[index].name for index in plan.features]


def days(count, repeats=1):
    return (np.datetime64("2024-01-01") + np.arange(count).repeat(repeats)).astype(str).tolist()


def shuffled(values):
    return np.random.default_rng(1).permutation(list(values)).tolist()


def visits():
    """CSV with a column of every role and kind."""
    return text_with(
        {
            "id": range(120),
            "patient": [f"P{row % 20:02}" for row in range(120)],
            "seen": days(60, 2),
            "ward": [10, 20, 30] * 40,
            "sex": ["f", "m", "m", "f"] * 30,
            "pulse": [-999, *range(60, 79)] * 6,
        },
        first=True,
    )
