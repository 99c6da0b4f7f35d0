"""The window keeps its document, and goes on working, after a file that is too much for it."""

import pytest
from datasets import LI_HANG, csv_text
from workbooks import TWO_ROWS, ods_of_one_repeated_cell, xlsx

from svmdesk.formats.tables import subprocess_reader


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ods_of_one_repeated_cell(1_000_000, 60), "too large to read"),
        (xlsx(TWO_ROWS + '<row><c s="1"><v>1.7e9</v></c></row>'), "row 3 has a date or duration"),
    ],
    ids=["memory", "duration"],
)
def test_the_window_keeps_its_document_after_an_oversized_file(
    content, cause, user, write, tmp_path, monkeypatch
):
    monkeypatch.setattr(subprocess_reader, "MAX_MEMORY", 200_000_000)
    before = user.workspace.document
    (tmp_path / "book").write_bytes(content)
    user.drop(tmp_path / "book", wait=False)
    assert cause in user.message()
    assert user.workspace.document is before
    user.drop(write("next.csv", csv_text(LI_HANG)))
    assert user.workspace.name == "next.csv"
