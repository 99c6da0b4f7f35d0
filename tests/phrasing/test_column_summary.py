"""What the Data page says of a column's values."""

import numpy as np
import pytest
from datasets import csv_text

from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.table import ReadOptions
from svmdesk.formats.tables.registry import read_text
from svmdesk.phrasing.column_summary import summarise, whole_percent
from svmdesk.runtime.progress import no_progress


def summary_of(cells, removed=()):
    rows = [(cell, k % 3, k % 2) for k, cell in enumerate(cells)]
    table = read_text(csv_text(rows, "it,x,class"), "t", ReadOptions(), no_progress)
    return summarise(table, guess_plan(table).plan, 0, np.array(removed, np.intp))


def test_a_histogram_has_the_counts_that_numpy_gives():
    numbers = np.random.default_rng(0).normal(size=300)
    assert summary_of(numbers).values.bars == tuple(np.histogram(numbers, 16)[0])


def test_a_few_whole_numbers_have_a_bar_each_and_deleted_rows_do_not_count():
    summary = summary_of([1, 1, 2, 4, "NA", "", 90], removed=[5, 6])
    assert (summary.values.bars, summary.gaps, summary.rows) == ((2, 1, 0, 1), 1, 5)


@pytest.mark.parametrize(
    ("cells", "headline", "detail"),
    [
        ([7, 7, 7, 7], "always 7", ""),
        (["", "", "", ""], "", "no values"),
        ([-1.5e308, 0, 1e308, 1.5e308, 1e308], "−1.5e308 to 1.5e308", "median 1e308"),
        (["b", "a", "B", "b"], "b (75%), a (25%)", "2 values"),
        ([f"v{k}" for k in range(1200)], "v0, v1, v2, v3", "over 1,000 values"),
    ],
)
def test_the_words_for_unusual_columns(cells, headline, detail):
    values = summary_of(cells).values
    assert (values.headline, values.detail) == (headline, detail)


def test_a_share_is_never_rounded_to_none_or_all():
    shares = [whole_percent(part, 1000) for part in (0, 1, 504, 999, 1000)]
    assert shares == ["0%", "<1%", "50%", ">99%", "100%"]
