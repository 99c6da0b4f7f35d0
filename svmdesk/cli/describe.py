"""The `describe` command, which prints a table's plan with its reasons."""

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from svmdesk.cli.json_output import to_json
from svmdesk.cli.loading import load_planned
from svmdesk.cli.remedies import notes_with_options, with_option
from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.plan.gaps import gaps_in
from svmdesk.data.table import Table
from svmdesk.data.wording import counted, shortened
from svmdesk.phrasing.table_notes import column_notes, reading_notes
from svmdesk.phrasing.target import target_sentence

Row = tuple[str, str, str, str, str]

_HEADINGS = "column", "role", "kind", "gaps", "why"
_WIDEST_NAME = 32
_NARROWEST_REASON = 30
_WIDTH_OFF_A_TERMINAL = 120
_LONGEST_LISTED_RUN = 40  # of columns in a row that differ only in their names


def run_describe(arguments: Namespace) -> int:
    document = load_planned(arguments).document
    table = edited(document.table, document.edits)
    print(_as_json(document, table) if arguments.json else "\n".join(_as_text(document, table)))
    return 0


def _as_json(document: Document, table: Table) -> str:
    plan = document.plan
    doubts = [doubt for doubt in document.doubts if doubt.topic == "label"]
    return to_json(
        task=plan.task,
        label=None if plan.label is None else table.columns[plan.label].name,
        at_least=plan.at_least,
        label_candidates=[name for doubt in doubts for name in doubt.remedy.values],
        validation=plan.validation.method,
        n_rows=_row_count(document),
        columns=[
            {
                "name": column.name,
                "role": plan.role(index),
                "kind": plan.kinds[index].name,
                "gaps": _gaps(document, table, index),
                "reason": plan.reason(index),
            }
            for index, column in enumerate(table.columns)
        ],
        notes=_notes(document),
    )


def _as_text(document: Document, table: Table) -> Iterator[str]:
    plan, width = document.plan, shutil.get_terminal_size((_WIDTH_OFF_A_TERMINAL, 0)).columns
    rows, columns = counted(_row_count(document), "row"), counted(len(table.columns), "column")
    yield f"{table.name}: {rows}, {columns}"
    yield ""
    gaps = "Gaps are filled." if plan.fill else "Rows with gaps are skipped."
    for heading, text in (
        ("Predicts", target_sentence(plan, table)),
        ("From", f"{counted(len(plan.features), 'column')}. {gaps}"),
        ("Folds", plan.validation_reason.sentence),
    ):
        yield from _hanging(f"{heading:10}", text, width)
    yield ""
    yield from _column_lines(document, table, width)
    # The columns that are left out have been shown above.
    if notes := [note for note in _notes(document) if not note.startswith("Left out: ")]:
        yield ""
        for note in notes:
            yield from _hanging("Note: ", note, width)


def _column_lines(document: Document, table: Table, width: int) -> Iterator[str]:
    plan = document.plan
    rows = [
        (
            _shortened(column.name),
            str(plan.role(index)),
            plan.kinds[index].spelling,
            f"{gaps:,}" if (gaps := _gaps(document, table, index)) else "",
            plan.reason(index),
        )
        for index, column in enumerate(table.columns)
    ]
    rows = [_HEADINGS, *_with_runs_cut(rows)]
    name, role, kind, most = (max(len(row[part]) for row in rows) for part in range(4))
    for row in rows:
        start = f"{row[0]:{name}}  {row[1]:{role}}  {row[2]:{kind}}  {row[3]:>{most}}  "
        yield from _hanging(start, row[4], width)


def _shortened(name: str) -> str:
    return shortened(name, _WIDEST_NAME)


def _with_runs_cut(rows: list[Row]) -> Iterator[Row]:
    """A long run of like columns, as in a table of genes, is shown by its first and its last."""
    for _, like in groupby(rows, key=lambda row: row[1:]):
        run = list(like)
        if len(run) > _LONGEST_LISTED_RUN:
            run[2:-1] = [(f"… {len(run) - 3:,} more", "", "", "", "")]
        yield from run


def _hanging(start: str, text: str, width: int) -> Iterator[str]:
    """The text after `start`, wrapped so that its lines stand under each other."""
    room = max(width - len(start) - 1, _NARROWEST_REASON)
    lines = textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False) or [""]
    for number, line in enumerate(lines):
        yield ((" " * len(start) if number else start) + line).rstrip()


def _notes(document: Document) -> list[str]:
    table = document.table
    return [
        *(with_option(doubt.problem, doubt.remedy) for doubt in document.doubts),
        *notes_with_options([*reading_notes(table), *column_notes(table, document.plan)]),
    ]


def _row_count(document: Document) -> int:
    return document.row_count - len(document.edits.removed)


def _gaps(document: Document, table: Table, index: int) -> int:
    """How many of a column's cells are missing or unreadable, in the rows that were not deleted."""
    view, kind = table.columns[index].view, document.plan.kinds[index]
    if view is not None and kind.holds_numbers and not kind.missing:  # without a pass over the rows
        own = slice(*view.matrix.indptr[view.row : view.row + 2])
        rows = view.matrix.indices[own][np.isnan(view.matrix.data[own])]
        return len(np.setdiff1d(rows, document.edits.removed)) if len(rows) else 0
    is_gap = gaps_in(table, document.plan, index)
    return int(np.count_nonzero(is_gap) - np.count_nonzero(is_gap[document.edits.removed]))
