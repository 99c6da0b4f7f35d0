"""The time to guess a table's plan, beside the time to read the table."""

import time

import numpy as np
from measuring import duration, header, row

from svmdesk.data.plan.guess import guess_plan
from svmdesk.formats.tables.registry import read_text

MILLION = 1_000_000


def measurements(rows, width):
    random = np.random.default_rng(0)
    columns = {f"x{index}": random.normal(size=rows).round(4) for index in range(width)}
    return columns | {"kind": random.integers(2, size=rows)}


def orders(rows):
    """With an identifier, a group, a time and text."""
    random = np.random.default_rng(0)
    return {
        "id": np.arange(rows),
        "customer_id": random.integers(rows // 20, size=rows),
        "date": np.datetime64("2020-01-01") + np.sort(random.integers(1500, size=rows)),
        "amount": random.lognormal(3, size=rows).round(2),
        "age": random.integers(18, 90, size=rows),
        "region": random.choice(["north", "east", "south", "west"], rows),
        "returned": random.choice(["yes", "no"], rows),
    }


def guesses():
    header("table", "reading", "guessing the plan", "ratio")
    for title, columns in (
        ("1,000,000 × 10 numbers", measurements(MILLION, 10)),
        ("1,000,000 orders, with a group, a time and text", orders(MILLION)),
        ("100 × 20,000 numbers", measurements(100, 20_000)),
    ):
        cells = zip(*(values.astype(str).tolist() for values in columns.values()), strict=True)
        text = "\n".join(map(",".join, [columns, *cells]))
        started = time.process_time()
        table = read_text(text, "table.csv")
        read = time.process_time()
        guess_plan(table)
        reading, guessing = read - started, time.process_time() - read
        row(title, duration(reading), duration(guessing), f"{guessing / reading:.2f}")
