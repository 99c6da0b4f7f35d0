"""Calculates formulas in LibreOffice. It is slow to start, so one call takes many files."""

import csv
import re
import subprocess

import openpyxl
from openpyxl.formula.tokenizer import Token, Tokenizer
from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.formula import ArrayFormula

# Comma-separated UTF-8 in American English. As Excel does, it converts dates, $5 and 10%.
_CSV_OPTIONS = "CSV:44,34,76,1,,1033,false,true"
# A workbook stores the functions that came after Excel 2007 with a prefix.
_NEWER_FUNCTIONS = re.compile(r"\b(?=(?:SWITCH|UNICHAR|NUMBERVALUE)\()")
_EXCEL_FUNCTIONS = re.findall(
    r"\w+",
    """ABS AND ATAN CELL CHAR CHOOSE FIND IF IFERROR INDEX ISBLANK ISERROR ISLOGICAL ISNUMBER ISTEXT
    LEFT LEN LOWER MAX MID MMULT MOD NA NUMBERVALUE OR REPT ROUND SUBSTITUTE SUMPRODUCT SWITCH TRIM
    UNICHAR VALUE COUNTIFS DATE DATEVALUE DAY EXACT EXP HOUR INT MONTH TIMEVALUE WEEKDAY""",
)


class _SharedFormula(ArrayFormula):
    """A formula that was filled down. Only its first cell has the text, so it is parsed once."""

    def __iter__(self):
        yield from {"t": "shared", "si": "0", **({"ref": self.ref} if self.text else {})}.items()


def write_table(path, rows, formula=None):
    """Writes CSV or a workbook. The formula goes in a new last column, from row 2 down."""
    (_write_workbook if path.suffix == ".xlsx" else _write_csv)(path, rows, formula)
    return path


def _write_csv(path, rows, formula):
    if formula:
        translator = Translator(formula, "A2")
        cells = (translator.translate_formula(row_delta=index) for index in range(len(rows) - 1))
        rows = [[*row, cell] for row, cell in zip(rows, ["predicted", *cells], strict=True)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [str(cell).upper() if isinstance(cell, bool) else cell for cell in row] for row in rows
        )


def _write_workbook(path, rows, formula):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    if formula:
        letter = get_column_letter(len(rows[0]) + 1)
        text = _NEWER_FUNCTIONS.sub("_xlfn.", formula)
        for number in range(2, len(rows) + 1):
            book.active[f"{letter}{number}"] = _SharedFormula(
                f"{letter}2:{letter}{len(rows)}", text
            )
            text = None
    book.save(path)


def last_columns(soffice, paths, folder):
    """Each file's last column without its first row. The files must be all CSV or all .xlsx."""
    options = [f"--infilter={_CSV_OPTIONS}"] if paths[0].suffix == ".csv" else []
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    target = [
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):44,34,76",
        "--outdir",
        folder / "out",
    ]
    command = [soffice, profile, "--headless", *options, *target, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=100)
    columns = []
    for path in paths:
        with (folder / "out" / f"{path.stem}.csv").open(encoding="utf-8", newline="") as file:
            columns.append([row[-1] for row in csv.reader(file)][1:])
    return columns


def is_error(cell):
    """Err:502 is a bad value. LibreOffice's other numbered errors mean a faulty formula."""
    return bool(re.fullmatch(r"#[A-Z/0]+[!?]?|Err:502", cell))


def check_for_excel(formula):
    """Asserts Excel's published limits, and that Excel 2019 has every function in the formula."""
    assert len(formula) <= 8192
    assert "\n" not in formula
    open_brackets = []  # each with its number of arguments so far
    for token in Tokenizer(formula).items:
        if open_brackets and open_brackets[-1][0] == "{":  # an array holds only constants
            is_constant = token.subtype in (Token.NUMBER, Token.TEXT) or token.value == "-"
            assert is_constant or token.type in (Token.SEP, Token.ARRAY)
        if token.subtype == Token.OPEN:
            assert token.type != Token.FUNC or token.value[:-1] in _EXCEL_FUNCTIONS
            open_brackets.append([token.value, 1])
            assert len(open_brackets) <= 64
        elif token.subtype == Token.CLOSE:
            bracket, arguments = open_brackets.pop()
            assert bracket == "{" or arguments <= 255
        elif token.type == Token.SEP:
            open_brackets[-1][1] += 1
        elif token.subtype == Token.TEXT:
            assert len(token.value[1:-1].replace('""', '"').encode("utf-16-le")) <= 2 * 255
    assert not open_brackets
