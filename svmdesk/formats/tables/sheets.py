"""Finds the requested sheet of a workbook, matrix of a MATLAB file or file in an archive."""

from svmdesk.data.wording import quoted
from svmdesk.model.errors import InputError, Remedy


def find_sheet(names: tuple[str, ...], wanted: str, noun: str = "sheet") -> str:
    """Match `wanted` to a name, ignoring letter case, or else to a 1-based position."""
    if wanted in names:
        return wanted
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    by_name = {name.strip().casefold(): name for name in names}
    found = (by_position | by_name).get(wanted.strip().casefold())
    if found is None:
        raise InputError(f"it has no {noun} {quoted(wanted)}.", Remedy("sheet", names))
    return found
