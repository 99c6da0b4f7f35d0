"""Reports the columns in which a workbook has formulas but no results for them."""

from collections.abc import Iterable

from svmdesk.data.spelling import UNCALCULATED
from svmdesk.data.table import Column
from svmdesk.data.wording import first_few

RECALCULATE = "Open the workbook in a spreadsheet program, recalculate it and save it."


def has_uncalculated_formulas(column: Column) -> bool:
    if column.codes is None or UNCALCULATED not in column.texts:
        return False
    # `texts` may keep the text of a row that was dropped, such as a row of totals.
    return bool((column.codes == column.texts.index(UNCALCULATED)).any())


def formula_warning(columns: Iterable[Column]) -> str:
    """A warning that names the columns with uncalculated formulas; "" if there are none."""
    names = [column.name for column in columns if has_uncalculated_formulas(column)]
    if not names:
        return ""
    return f"Formulas in {first_few(names)} have no saved values, so they are gaps. {RECALCULATE}"
