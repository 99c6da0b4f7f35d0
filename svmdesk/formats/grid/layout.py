"""Finds, among a file's first rows, where the table starts and whether it has a header."""

import re
from collections.abc import Sequence
from dataclasses import replace

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import LABEL_NAMES, UNIT, is_comment, is_missing, is_number
from svmdesk.data.table import Doubt
from svmdesk.data.wording import quoted
from svmdesk.formats.grid.shape import EmptyTable, Layout, Row, filled_width, usual_width
from svmdesk.model.errors import InputError, Remedy

_PLACEHOLDERS = frozenset({"-", "--", "–", "—", ".", "none", "missing"})
_MISTYPED_NUMBER = re.compile(r"[-+−]?(?:[\d.,]+\S{0,2}[\d.,]*|[Ool][.,]\d+)")
_UNIT = re.compile(rf"[(\[].*[)\]]|[-:= ]+|{UNIT.pattern}")


def find_layout(sample: Sequence[Row], header: bool | None, *, spaced: bool = False) -> Layout:
    """`spaced` says that spaces split the cells, so that any sentence looks like a row."""
    rows = [Row(line, [cell.strip() for cell in cells]) for line, cells in sample]
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise EmptyTable("it is empty. Choose a file with one row per point.")
    with_numbers = [row for row in rows if any(map(is_number, row.cells))]
    uncommented = [row for row in with_numbers if not is_comment(row.cells[0])]
    has_comments = bool(uncommented) or len(with_numbers) < 2
    typical = uncommented or with_numbers or rows
    width = usual_width([row.cells for row in typical])
    typical = [row for row in typical if len(row.cells) == width]
    used = max(filled_width(row.cells) for row in typical)
    check_shape(1, used)
    numeric = _numeric_columns(typical[1:] or typical, used)
    usual_filled = sorted(_filled(row) for row in typical)[len(typical) // 2]

    def is_wide(row: Row) -> bool:
        return 2 * _filled(row) > usual_filled or (usual_filled == 2 and row.cells[:1] == [""])

    def is_data(row: Row) -> bool:
        return (
            is_wide(row)
            and not (has_comments and is_comment(row.cells[0]))
            and any(is_number(cell) for cell in row.cells)
            and not _words_above(row, numeric)
        )

    start = next((index for index, row in enumerate(rows) if is_data(row)), None)
    if start is None:
        start = min(1, len(rows) - 1)
    above = [_without_hash(row, width, used) if has_comments else row for row in rows[:start]]
    candidates = [
        row
        for row in above
        if is_wide(row) and (not spaced or len(row.cells) in (width, width - 1))
    ]
    body = [row for row in rows[start:] if not (has_comments and is_comment(row.cells[0]))]
    top, doubt = None, None
    if candidates:
        top = _likeliest_header(candidates, body)
        if header is None:
            header, doubt = _judge_worded_row(top, body, numeric)
    elif body:
        top = body.pop(0)
        if header is None:
            header, doubt = _judge_numeric_row(top, body, numeric)
    layout = Layout(rows[start].line, width, used, None, has_comments, frozenset(numeric))
    if top is not None and header:
        layout = _under_header(layout, top, rows, body)
    elif top is not None:
        layout = replace(layout, first_line=top.line)
    # A row that holds numbers where the data do is never dropped as a title.
    strays = [
        row.line
        for row in rows[:start]
        if not header and len(row.cells) > 1 and not _words_above(row, numeric)
        if any(map(is_number, row.cells)) and not is_comment(row.cells[0])
    ]
    first_line = min([layout.first_line, *strays])
    passed = [
        row.line
        for row in rows
        if row.line < first_line and not is_comment(row.cells[0])
        if not (header and top and row.line == top.line)
    ]
    notes = (_passed_over(passed),) if passed else ()
    return replace(layout, first_line=first_line, notes=notes, doubts=(doubt,) if doubt else ())


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _is_word(cell: str) -> bool:
    return not (is_missing(cell) or cell.casefold() in _PLACEHOLDERS or is_number(cell))


def _numeric_columns(rows: Sequence[Row], width: int) -> set[int]:
    columns = ([row.cells[index] for row in rows[-40:]] for index in range(width))
    return {
        index
        for index, cells in enumerate(columns)
        if sum(map(is_number, cells)) >= max(1, sum(map(_is_word, cells)))
    }


def _words_above(row: Row, numeric: set[int]) -> list[str]:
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
    row: Row, body: Sequence[Row], numeric: set[int]
) -> tuple[bool, Doubt | None]:
    """A row with text above numbers is a header, unless that text looks like a typo."""
    words = _words_above(row, numeric)
    if numeric and not words and (_recurs(row, body) or all(map(is_missing, row.cells))):
        return False, None
    if len(words) == 1 and not LABEL_NAMES.intersection(map(str.casefold, row.cells)):
        has_fractions = any(is_number(cell) and not cell.isdecimal() for cell in row.cells)
        if has_fractions or _MISTYPED_NUMBER.fullmatch(words[0]):
            return False, _header_doubt(row)
    return True, None


def _judge_numeric_row(
    row: Row, body: Sequence[Row], numeric: set[int]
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
        first_cells = [row.cells[0] for row in body]
        are_row_names = len(set(first_cells)) == len(first_cells) and (
            not any(map(is_number, first_cells)) or all(map(str.isdecimal, first_cells))
        )
        if len(names) + 1 < layout.filled_width or not are_row_names:
            raise InputError(
                f"the header on line {top.line} has {len(names)} names, but the rows below it "
                f"have {layout.filled_width} cells. Name every column, and put quotes around "
                "any cell that contains the separator, such as a number with a decimal comma."
            )
        names.insert(0, "")  # R's write.table gives the row names no header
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


def _passed_over(lines: Sequence[int]) -> str:
    if len(lines) == 1:
        return f"Line {lines[0]}, above the data, was passed over."
    return f"{len(lines)} lines above the data, up to line {lines[-1]}, were passed over."
