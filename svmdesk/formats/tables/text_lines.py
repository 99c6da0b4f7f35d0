"""Reads a file that holds one free text on each line, such as messages that are to be predicted."""

import re
from itertools import accumulate

import numpy as np

from svmdesk.data.limits import check_shape
from svmdesk.data.table import Table
from svmdesk.formats.tables.delimited.reader import SAMPLE_SIZE
from svmdesk.formats.tables.delimited.records import QUOTED_CELL
from svmdesk.formats.tables.reading import Reading
from svmdesk.formats.tables.typed_columns import start_table

_DELIMITERS = "\t;|,"
_COMMA_IN_A_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_RECORD = re.compile(r'"((?:[^"]++|"")*+)"\n|([^\n]*)\n')  # a spreadsheet quotes some texts


def is_text_lines(text: str, name: str) -> bool:
    """Whether it is no table of several columns, although its commas and spaces could split it.

    A table has `name` among its headers, or delimiters that stand equally often on every line and
    are not followed by a space, as those of a sentence are. Nor does the comma of a number in a
    sentence make a table.
    """
    sample = text[: text.find("\n", SAMPLE_SIZE)].strip("\n")
    lines = [line for line in QUOTED_CELL.sub("x", sample).split("\n") if line.strip()]
    bare = [_COMMA_IN_A_NUMBER.sub("", s) if any(map(str.isalpha, s)) else s for s in lines]
    for delimiter in _DELIMITERS:
        rows = (line.split(delimiter) for line in sample.split("\n") if delimiter in line)
        if any(_is_header(cell, name) for row in rows for cell in row):
            return False
        counts = {line.count(delimiter) for line in lines}
        if len(counts) == 1 and any(re.search(rf"\{delimiter}(?! |$)", line) for line in bare):
            return False
    return True


def read_text_lines(text: str, name: str, reading: Reading) -> Table:
    """A table of one column. Unless the options say, a first line is a header if it is `name`."""
    records = _RECORD.findall(text)
    texts = [quoted.replace('""', '"') or plain for quoted, plain in records]
    lines = accumulate((1 + each.count("\n") for each in texts), initial=1)
    rows = [(line, each) for line, each in zip(lines, texts, strict=False) if each.strip()]
    has_header = reading.options.header
    if has_header or (has_header is None and rows and _is_header(rows[0][1], name)):
        del rows[:1]
    check_shape(len(rows), 1)
    builder = start_table([name], reading)
    builder.add_lines(np.array([line for line, _ in rows], np.intp))
    builder.columns[0].add_texts([each for _, each in rows])
    return builder.finish(keeps_every_row=True)


def _is_header(cell: str, name: str) -> bool:
    return cell.strip(' "').casefold() == name.casefold()
