"""The part of the Python rule that turns a row's cells into features, as the model does."""

from collections import Counter
from collections.abc import Sequence

from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.spelling import MISSING
from svmdesk.data.table import Table
from svmdesk.export.rule.columns.base import RuleColumn

# `parse` accepts the same spellings as `read_number`, and a test compares the two.
_READING = r'''
def cell_in(row, name):
    """Column names match whatever their letter case, spaces and line breaks."""
    if name in row:
        return row[name]
    wanted = {fold_name(name), fold_name(HEADERS.get(name, name))}
    keys = [key for key in row.keys() if fold_name(key) in wanted]
    if len(keys) != 1:
        raise KeyError(f"the row needs one column called {name!r}")
    return row[keys[0]]


def fold_name(name):
    return " ".join(str(name).lstrip("\ufeff").split()).casefold()


def fold(cell, keep_case=False):
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    if not keep_case or text.casefold() in ("true", "false"):
        text = text.casefold()
    return text.replace("\u2212", "-").replace("\u2013", "-")


def is_gap(cell):
    is_no_time = hasattr(cell, "isoformat") and cell != cell  # pandas' NaT
    return cell is None or is_no_time or str(cell).strip().casefold() in GAPS


def unless_code(cell, codes, decimal):
    """The cell, or None if it holds a code for a missing value."""
    number = parse(str(cell), decimal if isinstance(cell, str) else ".")
    return None if number in codes or fold(cell) in codes else cell


def parse(text, decimal):
    """The number in a text such as 1,250.5, $5, 10% or (3), or None."""
    money = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪¢]|(?:USD|EUR|GBP|CHF|kr\.?|zł)(?= |$))"
    text = re.sub("[\uff01-\uff5e]", lambda wide: chr(ord(wide[0]) - 0xFEE0), text)
    signs = "\u2212\u2013\u2010\u2011\u2019\xa0\u202f\u2009"
    text = text.translate(str.maketrans(signs, "----'   ", "\u200b\u200e\u200f\ufeff")).strip()
    if re.search(money, text):
        text = text.replace("\t", " ")
    if re.fullmatch(f"{money} *[-\u2014]|[-\u2014] *{money}", text):
        return 0.0
    if negative := re.fullmatch(rf"({money} *)?\((.*)\)|(.*)-", text):
        text = "-" + "".join(negative.groups(""))
    group = "," if decimal == "." else "."
    whole = (
        rf"\d+|[1-9]\d?\d?(?P<gap>[{group}' ])\d\d\d(?:(?P=gap)\d\d\d)*"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d\d\d"
    )
    found = re.fullmatch(
        rf"(?P<sign>[-+]?) *(?:{money} *(?P<late_sign>[-+]?) *)?"
        rf"(?P<digits>(?:{whole})(?:[{decimal}]\d+)?|[{decimal}]\d+|\d+\.)"
        rf"(?:[eE](?P<power>[-+]?\d{{1,4}}))?(?: *(?:(?P<percent>%)|{money}))?",
        text,
        re.ASCII,
    )
    if not found or (found["sign"] and found["late_sign"]):
        return None
    digits = re.sub(f"[{group}' ]", "", found["digits"]).replace(",", ".")
    power = int(found["power"] or 0) - (2 if found["percent"] else 0)
    value = float(f"{found['sign'] or found['late_sign'] or ''}{digits}e{power}")
    return value if math.isfinite(value) else None


def number_in(cell, decimal, thousands, known=()):
    """The cell's number, or None. `thousands` says whether the column has numbers that large."""
    if not isinstance(cell, str):
        return parse(str(cell), ".")
    group = "," if decimal == "." else "."
    value = parse(cell, decimal)
    other = parse(cell, group) if group in cell else None
    if other is None or other == value or (value is not None and thousands):
        return value
    if value is None and other in known:
        return other
    raise ValueError(f"it is unclear whether the {group!r} in {cell!r} is a decimal mark")
'''
_REPEATS = """
    if not all(name in row for name in REPEATED):
        raise KeyError(f"the header repeats a name, so call those columns {REPEATED}")"""

_NO_FEATURE = """
    if all(map(is_gap, cells.values())):
        raise ValueError("every feature is missing")"""

IMPORTS = "import datetime\nimport math\nimport re\nimport unicodedata\n"


def reading_code(
    table: Table, columns: Sequence[RuleColumn[ColumnKind]], features: Sequence[str]
) -> list[str]:
    """Top-level blocks that define `features(row)`, with the features under the given names."""
    calls = "".join(f"    x |= {column.python_call(features)}\n" for column in columns)
    cells = "".join(f"        {each.source.name!r}: {each.python_cell},\n" for each in columns)
    repeated = _repeated_names(table, columns)
    headers = {
        source.name: source.header
        for source in (column.source for column in columns)
        if source.header.split() != source.name.split() and source.name not in repeated
    }
    constants = f"HEADERS = {headers!r}  # where the file spells a column's name differently\n"
    constants += f"GAPS = {sorted(MISSING)!r}\n"
    if repeated:
        constants += f"REPEATED = {repeated!r}\n"
    function = (
        '\ndef features(row):\n    """For a row that maps column names to cells."""'
        f"{_REPEATS if repeated else ''}\n    cells = {{\n{cells}    }}{_NO_FEATURE}"
        f"\n    x = {{}}\n{calls}    return x\n"
    )
    kinds = dict.fromkeys(column.python_function for column in columns)
    return [function, *kinds, _READING, f"\n{constants}"]


def _repeated_names(table: Table, columns: Sequence[RuleColumn[ColumnKind]]) -> list[str]:
    """The columns that share a feature's header. A dict of the row would keep only the last."""
    counts = Counter(column.header for column in table.columns)
    repeated = {column.source.header for column in columns if counts[column.source.header] > 1}
    return [column.name for column in table.columns if column.header in repeated - {""}]
