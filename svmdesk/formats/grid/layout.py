"""Finds, among a file's first rows, where the table starts and whether it has a header."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import LABEL_NAMES, UNIT, is_comment, is_missing, is_number
from svmdesk.data.table import Doubt
from svmdesk.data.wording import quoted
from svmdesk.formats.grid.shape import (
    EmptyTable,
    Layout,
    Row,
    filled_count,
    filled_width,
    usual_width,
)
from svmdesk.formats.grid.text_layout import Values, find_text_header, is_text_table
from svmdesk.model.errors import InputError, Remedy

_ROWS_JUDGED = 40
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", ".", "none", "missing"})
_MISTYPED_NUMBER = re.compile(r"[-+−]?(?:[\d.,]+\S{0,2}[\d.,]*|[Ool][.,]\d+)")
_UNIT = re.compile(rf"[(\[].*[)\]]|[-:= ]+|{UNIT.pattern}")


class _Top(NamedTuple):
    """The row that is the header if any is."""

    row: Row
    is_header: bool
    doubt: Doubt | None = None


def find_layout(sample: Sequence[Row], header: bool | None, *, spaced: bool = False) -> Layout:
    """`spaced` says that spaces split the cells, so that any sentence looks like a row."""
    rows = [Row(line, [cell.strip() for cell in cells]) for line, cells in sample]
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise EmptyTable("it is empty. Choose a file with one row per point.")
    with_numbers = [row for row in rows if any(map(is_number, row.cells))]
    uncommented = [row for row in with_numbers if not is_comment(row.cells[0])]
    if is_text_table(rows, uncommented) and not _starts_with_hashes(rows, with_numbers):
        layout, top = _lay_out_text(rows, header, spaced)
    else:
        layout, top = _lay_out_numbers(rows, uncommented or with_numbers, header, spaced)
    above = [row for row in rows if row.line < layout.first_line]
    header_line = top.row.line if top.is_header else None
    passed = [row.line for row in above if row.line != header_line and not is_comment(row.cells[0])]
    return replace(
        layout,
        rows_above=tuple(above),
        notes=(*layout.notes, _passed_over(passed)) if passed else layout.notes,
        doubts=(top.doubt,) if top.doubt else (),
    )


def _starts_with_hashes(rows: Sequence[Row], with_numbers: Sequence[Row]) -> bool:
    """Whether the rows of numbers are the table, though each starts with #, as #1 and #2 do."""
    are_marked = all(is_comment(row.cells[0]) for row in with_numbers)
    unmarked = sum(not is_comment(row.cells[0]) for row in rows)
    return are_marked and len(with_numbers) >= max(2, unmarked / 2)


def _lay_out_text(rows: Sequence[Row], header: bool | None, spaced: bool) -> tuple[Layout, _Top]:
    plain = [row for row in rows if not is_comment(row.cells[0])] or rows
    width = usual_width([row.cells for row in plain])
    typical = [row for row in plain if len(row.cells) == width]
    used = max(filled_width(row.cells) for row in typical)
    check_shape(1, used)
    usual_filled = _median_filled(typical)
    unhashed = [_without_hash(row, width, used) for row in rows if row.line < typical[0].line]
    if spaced:  # a # before a space is no name
        unhashed = [row for row in unhashed if row.cells[:1] != ["#"]]
    wide = [
        row
        for row in (*unhashed, *(row for row in plain if row.line >= typical[0].line))
        if _is_wide(row, usual_filled) and len(row.cells) >= used - 1
    ]
    values = Values(typical)
    # A comment is the header only if nothing else can be.
    unmarked = [row for row in wide if not is_comment(row.cells[0])] or wide or typical
    row, share_known = find_text_header(unmarked, values)
    if share_known >= 0.5:
        row, share_known = find_text_header(wide or typical, values)
    if header is not None:
        top = _Top(row, header)
    else:
        top = _Top(row, share_known < 0.5, _header_doubt(row) if share_known == 0.5 else None)
    layout = Layout(row.line, width, used)
    if top.is_header:
        layout = _under_header(layout, row, rows, [r for r in typical if r.line > row.line])
    return layout, top


def _lay_out_numbers(
    rows: Sequence[Row], with_numbers: Sequence[Row], header: bool | None, spaced: bool
) -> tuple[Layout, _Top]:
    width = usual_width([row.cells for row in with_numbers])
    typical = [row for row in with_numbers if len(row.cells) == width]
    used = max(filled_width(row.cells) for row in typical)
    check_shape(1, used)
    numeric = _numeric_columns(typical[1:] or typical, used)
    usual_filled = _median_filled(typical)
    has_comments = not is_comment(typical[0].cells[0])
    shape = Layout(0, width, used, None, has_comments, numeric)
    start = _first_row_of_data(rows, shape, usual_filled)
    above = [_without_hash(row, width, used) if has_comments else row for row in rows[:start]]
    candidates = [
        row
        for row in above
        if _is_wide(row, usual_filled) and (not spaced or len(row.cells) in (width, width - 1))
    ]
    body = [row for row in rows[start:] if not shape.is_comment(row.cells)]
    if candidates:
        row, judge = _likeliest_header(candidates, body), _judge_worded_row
    else:
        row, judge = body.pop(0) if body else rows[start], _judge_numeric_row
    top = _Top(row, *judge(row, body, numeric)) if header is None else _Top(row, header)
    if top.is_header:
        return _under_header(replace(shape, first_line=rows[start].line), row, rows, body), top
    strays = [other.line for other in rows[:start] if _is_stray_row(other, body, shape)]
    return replace(shape, first_line=min([row.line, *strays])), top


def _is_stray_row(row: Row, body: Sequence[Row], shape: Layout) -> bool:
    """A row with numbers where the data have them, or with their values, is never a title."""
    if len(row.cells) == 1 or is_comment(row.cells[0]) or _words_above(row, shape.numeric):
        return False
    return any(map(is_number, row.cells)) or (len(row.cells) == shape.width and _recurs(row, body))


def _first_row_of_data(rows: Sequence[Row], shape: Layout, usual_filled: int) -> int:
    """The index of the first row with numbers, and no words, in the columns of numbers."""

    def is_data(row: Row) -> bool:
        return (
            _is_wide(row, usual_filled)
            and not (shape.has_comments and is_comment(row.cells[0]))
            and any(map(is_number, row.cells))
            and not _words_above(row, shape.numeric)
        )

    start = next((index for index, row in enumerate(rows) if is_data(row)), None)
    if start is None:
        return min(1, len(rows) - 1)
    # Rows such as #7 count from here upwards, but not above the header.
    for index in reversed(range(start)):
        cells = rows[index].cells
        if not (shape.has_comments and is_comment(cells[0])):
            break
        if not shape.is_comment(cells):
            start = index
    return start


def _median_filled(rows: Sequence[Row]) -> int:
    return sorted(map(filled_count, rows))[len(rows) // 2]


def _is_wide(row: Row, usual_filled: int) -> bool:
    """Whether it fills too many cells for a title. Of two columns, one may have no name."""
    return 2 * filled_count(row) > usual_filled or (usual_filled == 2 and row.cells[:1] == [""])


def _is_word(cell: str) -> bool:
    return not (is_missing(cell) or cell.casefold() in _PLACEHOLDERS or is_number(cell))


def _numeric_columns(rows: Sequence[Row], width: int) -> frozenset[int]:
    judged = rows[-_ROWS_JUDGED:]
    columns = ([row.cells[index] for row in judged] for index in range(width))
    return frozenset(index for index, cells in enumerate(columns) if _are_numbers(cells))


def _are_numbers(cells: Sequence[str]) -> bool:
    """Whether there are numbers, and no more words than numbers."""
    numbers = words = 0
    for cell in cells:
        if is_number(cell):
            numbers += 1
        elif _is_word(cell):
            words += 1
        if 2 * numbers >= len(cells):
            return True
    return numbers >= max(1, words)


def _words_above(row: Row, numeric: frozenset[int]) -> list[str]:
    return [cell for index, cell in enumerate(row.cells) if index in numeric and _is_word(cell)]


def _without_hash(row: Row, width: int, used: int) -> Row:
    """A comment's cells if they can be a header, as numpy.savetxt writes it; else no cells."""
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


def _recurs(row: Row, body: Sequence[Row]) -> bool:
    """Whether one of the row's words is a value of its column, as a class is."""
    words = [(index, cell) for index, cell in enumerate(row.cells) if _is_word(cell)]
    return any(
        other.cells[index : index + 1] == [word]
        for other in body
        if other.cells != row.cells
        for index, word in words
    )


def _is_made_of_values(row: Row, body: Sequence[Row]) -> bool:
    """Whether each word is a value of its column, as “more” is in a column of 2, 4 and more."""
    others = [other.cells for other in body if len(other.cells) == len(row.cells)]
    others = [cells for cells in others if cells != row.cells]
    words = [(index, cell) for index, cell in enumerate(row.cells) if _is_word(cell)]
    return len(words) > 1 and all(any(cells[i] == word for cells in others) for i, word in words)


def _likeliest_header(candidates: Sequence[Row], body: Sequence[Row]) -> Row:
    """The row with the most names, and of those the lowest. Units and rules are no names."""

    def merit(row: Row) -> tuple[bool, bool, int, int]:
        words = [cell for cell in row.cells if cell and not is_number(cell)]
        are_units = all(_UNIT.fullmatch(word) for word in words)
        is_mistyped = all(_MISTYPED_NUMBER.fullmatch(word) for word in words)
        names = min(len(set(words)), len(candidates[-1].cells))
        is_other = are_units or is_mistyped or _recurs(row, body)
        return not is_other, not is_comment(row.cells[0]), names, row.line

    return max(candidates, key=merit)


def _header_doubt(row: Row) -> Doubt:
    return Doubt(
        f"Line {row.line}, {quoted(', '.join(row.cells))}, could be a header or a row of data.",
        Remedy("header"),
    )


def _judge_worded_row(
    row: Row, body: Sequence[Row], numeric: frozenset[int]
) -> tuple[bool, Doubt | None]:
    """A row with text above numbers is a header, unless that text looks like a typo."""
    words = _words_above(row, numeric)
    if numeric and not words and (_recurs(row, body) or all(map(is_missing, row.cells))):
        return False, None
    if words and _is_made_of_values(row, body):
        return False, None
    if len(words) == 1 and not LABEL_NAMES.intersection(map(str.casefold, row.cells)):
        has_fractions = any(is_number(cell) and not cell.isdecimal() for cell in row.cells)
        if has_fractions or _MISTYPED_NUMBER.fullmatch(words[0]):
            return False, _header_doubt(row)
    return True, None


def _judge_numeric_row(
    row: Row, body: Sequence[Row], numeric: frozenset[int]
) -> tuple[bool, Doubt | None]:
    """A row with only numbers above the numbers is data, unless it numbers or names columns."""
    if not body:
        return not any(map(is_number, row.cells)) and not is_missing(row.cells[0]), None

    def below(index: int) -> set[str]:
        return {other.cells[index].casefold() for other in body if index < len(other.cells)}

    new_words = {
        index: cell.casefold()
        for index, cell in enumerate(row.cells)
        if _is_word(cell) and cell.casefold() not in below(index)
    }
    if LABEL_NAMES.intersection(new_words.values()):
        return True, None
    numbers = [cell for cell in row.cells if is_number(cell)]
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in numbers):
        return False, None
    if [int(cell) - int(numbers[0]) for cell in numbers] != list(range(len(numbers))):
        return False, None
    odd_class = len(body) >= 4 and any(len(below(index)) == 2 for index in new_words)
    last = filled_width(row.cells) - 1
    like_pandas = (
        numbers[0] == "0"
        and len(numbers) >= 3
        and last in numeric
        and not below(last) & {row.cells[last], row.cells[last] + ".0"}
        and len(below(last)) > 1
    )
    return (True, _header_doubt(row)) if odd_class or like_pandas else (False, None)


def _under_header(layout: Layout, top: Row, rows: Sequence[Row], body: Sequence[Row]) -> Layout:
    names = list(top.cells)
    if is_comment(names[0]) and names[0] != "#" and not names[0].startswith("# of"):
        names[0] = names[0].lstrip("# ")
    if len(names) < layout.filled_width:
        is_one_short = len(names) + 1 == layout.filled_width
        if is_one_short and _has_classes_in_front(names, body, layout):
            note = f"The first column has no name on line {top.line}, and is read as the classes."
            layout = replace(layout, has_label_in_front=True, notes=(note,))
        elif not (is_one_short and _has_row_names(body)):
            raise InputError(
                f"the header on line {top.line} has {len(names)} names, but the rows below it "
                f"have {layout.filled_width} cells. Name every column, and put quotes around "
                "any cell that contains the separator, such as a number with a decimal comma."
            )
        names.insert(0, "")
    names = names[: filled_width(names)]
    first_line = top.line + 1
    for row in rows:
        if top.line < row.line < layout.first_line and not any(map(is_number, row.cells)):
            if not all(_UNIT.fullmatch(cell) for cell in row.cells if cell):
                break
            first_line = row.line + 1
        elif row.line > top.line:
            break
    return replace(
        layout,
        first_line=first_line,
        width=max(layout.width, len(names)),
        filled_width=max(layout.filled_width, len(names)),
        header=tuple(names),
    )


def _has_row_names(body: Sequence[Row]) -> bool:
    """As from R's write.table, which gives them no header."""
    first_cells = [row.cells[0] for row in body]
    are_of_one_kind = not any(map(is_number, first_cells)) or all(map(str.isdecimal, first_cells))
    return are_of_one_kind and len(set(first_cells)) == len(first_cells)


def _has_classes_in_front(names: Sequence[str], body: Sequence[Row], layout: Layout) -> bool:
    """Whether a column of repeated words stands before one column of numbers for each name."""
    if layout.numeric != set(range(1, layout.filled_width)):
        return False
    if LABEL_NAMES.intersection(map(str.casefold, names)):
        return False
    # Among whole numbers, the extra cell may be the second half of 1,5.
    has_fractions = any("." in cell or "," in cell for row in body for cell in row.cells[1:])
    return has_fractions and len({row.cells[0] for row in body}) < len(body)


def _passed_over(lines: Sequence[int]) -> str:
    if len(lines) == 1:
        return f"Line {lines[0]}, above the data, was passed over."
    return f"{len(lines)} lines above the data, up to line {lines[-1]}, were passed over."
