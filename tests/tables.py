"""Reads a test's own content as a file, and shows a table as plain lists."""

from svmdesk.data.table import ReadOptions
from svmdesk.formats.tables.registry import read_table


def read_content(folder, content, *, verbatim=False, **options):
    """The file has no ending, as the content alone must show its format."""
    path = folder / "f"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, ReadOptions(**options), verbatim=verbatim)


def cells(table):
    return [[column.text(row) for column in table.columns] for row in range(len(table.lines))]


def names(table):
    return [column.name for column in table.columns]


def roles(table):
    return [column.role for column in table.columns]
