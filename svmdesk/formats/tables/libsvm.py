"""Reads LIBSVM's sparse text format: a label, then index:value for each feature that is not 0."""

import re
from itertools import chain

import numpy as np

from svmdesk.data.limits import MAX_SPARSE_FEATURES, check_shape
from svmdesk.data.table import Table
from svmdesk.data.wording import quoted
from svmdesk.formats.tables.delimited.records import Cursor
from svmdesk.formats.tables.grid.column_builder import ColumnBuilder
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.sparse_rows import SparseRowsBuilder
from svmdesk.model.errors import InputError

_BLOCK_SIZE = 1 << 16
_LINE = re.compile(r"\s*+(?:[^\s:;]++\s++)?(?:qid:\S++\s++)?(?:-?\d++:[^\s:,;]++(?:\s++|$))++")
# Their indices are within the limit, and their values are finite.
_PLAIN_PAIRS = re.compile(
    r"(?:[0-9]{1,6}+:-?+[0-9]{1,99}+(?:\.[0-9]++)?+(?:[eE][-+]?+[0-9]{1,2}+)?+(?: |$))*+"
)
_CLOCK_TIME = re.compile(r"\s*+(?:\S++\s++)?\d\d?:[0-5]\d\s*")


def is_libsvm(text: str) -> bool:
    """Whether the first line, or most of the first 200, is in LIBSVM's format.

    Lines that hold only a label are not counted.
    """
    lines = [line.partition("#")[0] for line in text[: 1 << 16].split("\n")[:200]]
    if len(lines) == 1:
        lines[0] = lines[0].rpartition(" ")[0]  # the sample may end in the middle of a pair
    lines = [line for line in lines if ":" in line or len(line.split()) > 1]
    matching = [line for line in lines if _LINE.fullmatch(line)]
    has_header = bool(lines) and ":" not in lines[0]
    if has_header and all(map(_CLOCK_TIME.fullmatch, matching)):
        return False
    starts_with_match = bool(matching) and matching[0] == lines[0]
    return starts_with_match or 2 * len(matching) > len(lines)


def read_libsvm(text: str, reading: Reading) -> Table:
    progress = reading.progress
    cursor = Cursor(text)
    labels = ColumnBuilder(".", verbatim=reading.verbatim, trust_points=True)
    lines: list[int] = []
    features = SparseRowsBuilder()
    while not cursor.at_end:
        progress(cursor.offset / len(text))
        first_line = cursor.line
        block_labels: list[str] = []
        rows: dict[int, list[str]] = {}  # the pairs on each line
        for line, content in enumerate(cursor.take(_BLOCK_SIZE)[1], first_line):
            if words := content.partition("#")[0].split():
                block_labels.append(_pop_label(words, line))
                rows[line] = words
        lines += rows
        labels.add_texts(block_labels)
        _add_rows(features, rows)
        check_shape(len(lines), 1, len(lines) + features.cell_count)
    indices = features.index_range
    columns = (
        labels.finish("label", "label", ".", progress),
        *features.finish(list(map(str, indices)), indices.start),
    )
    return Table(reading.name, columns, np.array(lines, np.intp), sparse=True)


def _pop_label(words: list[str], line: int) -> str:
    """Remove and return the label from a line's words; "" if the line starts with a feature."""
    if ":" in words[0]:
        return ""
    if "," in words[0]:  # `1,2` is LIBSVM's multi-label notation, not a decimal comma
        raise InputError(
            f"line {line} has several labels, {quoted(words[0])}, but a point can have only one "
            "class. Keep one label on each line."
        )
    return words.pop(0)


def _add_rows(features: SparseRowsBuilder, rows: dict[int, list[str]]) -> None:
    """Plain pairs in ascending order are converted all at once, which is several times quicker."""
    if _PLAIN_PAIRS.fullmatch(joined := " ".join(chain.from_iterable(rows.values()))):
        indices, numbers = np.fromstring(joined.replace(":", " "), sep=" ").reshape(-1, 2).T
        lengths = list(map(len, rows.values()))
        starts_a_row = np.diff(np.repeat(list(rows), lengths)) > 0
        if (starts_a_row | (np.diff(indices) > 0)).all():
            return features.add_numbers(lengths, indices.astype(np.int32), numbers.copy())
    return features.add_rows([_pairs(words, line) for line, words in rows.items()])


def _pairs(words: list[str], line: int) -> dict[int, str]:
    pairs = {}
    for word in words:
        digits, _, value = word.partition(":")
        if digits == "qid":
            continue
        if not (digits.isdecimal() and value):
            raise InputError(
                f"line {line} has {quoted(word)} where LIBSVM's format needs index:value. "
                "Correct or remove it."
            )
        if len(digits) > 12 or (index := int(digits)) > MAX_SPARSE_FEATURES:
            raise InputError(
                f"line {line} has the index {digits[:20]}, past the limit of "
                f"{MAX_SPARSE_FEATURES:,} features. Keep fewer features."
            )
        if index in pairs:
            raise InputError(f"line {line} has the index {index} twice. Remove one.")
        pairs[index] = value
    return pairs
