"""The notes that name another label, or another kind, with the option for it."""

import pytest
from analyses import analysis_of
from datasets import csv_text

from svmdesk.cli.remedies import notes_with_options
from svmdesk.data.plan.request import Request
from svmdesk.phrasing.table_notes import table_notes

ROWS = [(k % 3, k * k / 7, k % 2) for k in range(20)]


def notes(header, **asked):
    analysis = analysis_of(csv_text(ROWS, header), Request(**asked))
    return " ".join(notes_with_options(table_notes(analysis)))


def test_a_label_taken_for_its_position_names_its_rival():
    assert "pass --label Sales or --label US." in notes("u,Sales,US")


@pytest.mark.parametrize(
    ("header", "asked"), [("u,Sales,US", {"label": "US"}), ("u,Sales,churn", {}), ("x,y,US", {})]
)
def test_a_label_that_is_chosen_named_or_alone_has_no_rival(header, asked):
    assert "--label" not in notes(header, **asked)


def test_numbered_codes_get_a_note_until_their_kind_is_chosen():
    assert "--kind ShopID=category" in notes("ShopID,x,class")
    assert "codes" not in notes("ShopID,x,class", kinds=("ShopID=number",))
    assert "codes" not in notes("rooms,x,class")
