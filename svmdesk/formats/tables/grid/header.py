"""Turns a header row into column names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from svmdesk.data.spelling import LABEL_NAMES, UNIT, is_comment, is_number
from svmdesk.data.table import Doubt
from svmdesk.data.wording import quoted
from svmdesk.formats.tables.grid.shape import Layout, Row, filled_width
from svmdesk.model.errors import InputError, Remedy

UNIT_OR_RULE = re.compile(rf"[(\[].*[)\]]|[-:= ]+|{UNIT.pattern}")


class HeaderCandidate(NamedTuple):
    """The only row that could be the header, and the decision whether it is."""

    row: Row
    is_header: bool
    doubt: Doubt | None = None


def header_doubt(row: Row) -> Doubt:
    return Doubt(
        f"Line {row.line}, {quoted(', '.join(row.cells))}, could be a header or a row of data.",
        Remedy("header"),
    )


def header_from_comment(row: Row, width: int, used: int) -> Row:
    """Extract a header from a comment line, as numpy.savetxt writes it.

    A comment that cannot be a header gives a row without cells. Other rows are unchanged.
    """
    if not is_comment(row.cells[0]):
        return row
    first, *rest = row.cells
    if first == "#" and len(rest) == width:
        cells = rest
    elif used <= len(row.cells) and filled_width(row.cells) <= width:
        cells = row.cells
    else:
        cells = []
    return Row(row.line, cells if sum(map(is_number, cells)) < len(cells) - 1 else [])


def with_header(layout: Layout, top: Row, rows: Sequence[Row], body: Sequence[Row]) -> Layout:
    """The layout with `top` as its header. Rows of units or dashes below it are skipped."""
    names = list(top.cells)
    if is_comment(names[0]) and names[0] != "#" and not names[0].startswith("# of"):
        names[0] = names[0].lstrip("# ")
    if len(names) < layout.filled_width:
        is_one_short = len(names) + 1 == layout.filled_width
        if is_one_short and _has_classes_in_front(names, body, layout):
            note = f"The first column has no name on line {top.line}, and is read as the classes."
            layout = replace(layout, has_unnamed_label_column=True, notes=(note,))
        elif not (is_one_short and _has_row_names(body)):
            raise InputError(
                f"the header on line {top.line} has {len(names)} names, but the rows below it "
                f"have {layout.filled_width} cells. Name every column, and put quotes around "
                "any cell that contains the separator, such as a number with a decimal comma."
            )
        names.insert(0, "")
    names = names[: filled_width(names)]
    first_line = top.line + 1
    for row in (row for row in rows if row.line > top.line):
        if any(map(is_number, row.cells)):
            break
        are_units = all(UNIT_OR_RULE.fullmatch(cell) for cell in row.cells if cell)
        if not ((are_units and row.line < layout.first_line) or continues_header(row, top, body)):
            break
        first_line = row.line + 1
    return replace(
        layout,
        first_line=first_line,
        width=max(layout.width, len(names)),
        filled_width=max(layout.filled_width, len(names)),
        header=tuple(names),
    )


def continues_header(row: Row, top: Row, body: Sequence[Row]) -> bool:
    """Whether `row` is a lower row of the header `top`, such as its units.

    It shows that by repeating a name, as a merged cell does, which is not a value of that column.
    """
    if row.line <= top.line or row.cells == top.cells:
        return False
    below = [other.cells for other in body if other.line > row.line]
    return len(below) > 1 and any(
        name and name == cell and all(cells[index : index + 1] != [name] for cells in below)
        for index, (name, cell) in enumerate(zip(top.cells, row.cells, strict=False))
    )


def _has_row_names(body: Sequence[Row]) -> bool:
    """Whether the first column holds row names, which R's write.table leaves without a header."""
    first_cells = [row.cells[0] for row in body]
    are_of_one_kind = not any(map(is_number, first_cells)) or all(map(str.isdecimal, first_cells))
    return are_of_one_kind and len(set(first_cells)) == len(first_cells)


def _has_classes_in_front(names: Sequence[str], body: Sequence[Row], layout: Layout) -> bool:
    """Whether an unnamed first column of repeating text precedes the named, numeric columns."""
    if layout.numeric != set(range(1, layout.filled_width)):
        return False
    if LABEL_NAMES.intersection(map(str.casefold, names)):
        return False
    # Require fractions: among integers, the extra cell may come from splitting 1,5 at its comma.
    has_fractions = any("." in cell or "," in cell for row in body for cell in row.cells[1:])
    return has_fractions and len({row.cells[0] for row in body}) < len(body)
