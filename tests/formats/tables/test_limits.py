"""Small files that stand for far too much, and text whose lines are out of all proportion."""

import gzip
import io
import subprocess
import sys
import tracemalloc

import pandas as pd
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from scipy import sparse
from scipy.io import savemat
from tables import cells
from workbooks import TWO_ROWS, ods_of_one_repeated_cell, xlsx

from svmdesk.data import limits
from svmdesk.formats.tables import line_limits as lines
from svmdesk.formats.tables import subprocess_reader
from svmdesk.model.errors import InputError

TOO_LARGE = "^f: it is too large to read in the memory"
LONG_TEXT = "x" * 32_000
SHARED_TEXT_ROW = '<row><c><v>1</v></c><c t="s"><v>0</v></c></row>'
STRAY_CELL = '<row r="1000000"><c r="CB1000000"><v>1</v></c></row>'
ARFF = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n1,a\n"
TEXTS = {
    "csv": "x,c\n1,a\n",
    "arff": ARFF,
    "tab": "x\tc\nc\td\n\tclass\n1\ta\n",
    "libsvm": "+1 1:2\n",
}


def stata_of_one_long_text():
    content = io.BytesIO()
    texts = pd.DataFrame({"t": pd.Series([LONG_TEXT] * 15_000, dtype=object)})
    texts.to_stata(content, version=117, convert_strl=["t"])
    return content.getvalue()


@pytest.mark.parametrize(
    "write",
    [
        lambda: ods_of_one_repeated_cell(1_000_000, 60),
        lambda: xlsx(SHARED_TEXT_ROW * 40_000, LONG_TEXT),
        lambda: xlsx(TWO_ROWS + STRAY_CELL),
        stata_of_one_long_text,
    ],
    ids=["repeated cell", "shared text", "stray cell", "Stata's shared text"],
)
def test_a_small_file_that_takes_too_much_memory(write, read, monkeypatch):
    monkeypatch.setattr(subprocess_reader, "MAX_MEMORY", 200_000_000)
    with pytest.raises(InputError, match=TOO_LARGE):
        read(write())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_the_command_refuses_what_the_system_will_not_allocate(tmp_path):
    (tmp_path / "f").write_bytes(xlsx(TWO_ROWS + STRAY_CELL))
    command = ["sh", "-c", 'ulimit -v 2500000; "$0" -m svmdesk fit f', sys.executable]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("svmdesk: f: it is too large to read in the memory")


def test_a_stray_cell_with_a_prefix(read):
    stray = '<x:row r="1048576"><x:c r="XFD1048576"><x:v>1</x:v></x:c></x:row>'
    with pytest.raises(InputError, match="50,000,000 cells"):
        read(xlsx(TWO_ROWS + stray))


@pytest.mark.usefixtures("in_process")
def test_cells_without_addresses_are_counted(read, monkeypatch):
    assert cells(read(xlsx(TWO_ROWS * 2))) == [["1", "0"], ["2", "1"]] * 2
    monkeypatch.setattr(limits, "MAX_CELLS", 7)
    with pytest.raises(InputError, match=r"past the limit of .* cells"):
        read(xlsx(TWO_ROWS * 2))


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize(("style", "value"), [(1, 1.7e9), (1, -1e300), (2, -1e300)])
def test_a_date_or_duration_out_of_range(style, value, read):
    with pytest.raises(InputError, match="row 3 has a date or duration"):
        read(xlsx(f'{TWO_ROWS}<row><c s="{style}"><v>{value}</v></c></row>'))


@pytest.mark.usefixtures("in_process")
def test_a_sparse_matrix_may_have_a_million_features_and_no_more(read):
    content = io.BytesIO()
    savemat(content, {"X": sparse.csc_array((100, 1_000_003))})
    with pytest.raises(InputError, match="limit of 1,000,000 features"):
        read(content.getvalue())


@pytest.mark.usefixtures("in_process")
def test_a_parquet_dictionary_counts_each_use_of_a_text(read, monkeypatch):
    kind = DataType.dictionary(DataType.int32(), DataType.string())
    column = Array([LONG_TEXT] * 100, DataType.string()).cast(kind)
    content = io.BytesIO()
    write_parquet(Table.from_pydict({"t": column}), content)
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks past the limit"):
        read(content.getvalue())


@pytest.mark.parametrize("kind", TEXTS)
def test_one_huge_line_after_good_rows(kind, read):
    line = TEXTS[kind].count("\n") + 1
    with pytest.raises(InputError, match=f"line {line} has 6,000,000 characters"):
        read(gzip.compress((TEXTS[kind] + "1," * 3_000_000).encode(), 1))


def test_a_line_may_reach_the_limit_and_pass_it_if_transposed(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_LENGTH", 9)
    assert len(read("1,2\n" * 7 + "1.5,2.125\n" + "1,2\n").lines) == 9
    wide = "x,1,2,3,40\nc,a,b,a,b\n"
    with pytest.raises(InputError, match="line 1 has 10 characters"):
        read(wide)
    assert cells(read(wide, transpose=True))[-1] == ["40", "b"]
    with pytest.raises(InputError, match="5,000,000 rows"):
        read("1," * 6_000_000, transpose=True)


@pytest.mark.parametrize(
    ("kind", "ending"), [("csv", "\r"), ("csv", "\r\n"), *((kind, "\n") for kind in TEXTS)]
)
def test_endless_blank_lines(kind, ending, read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINES", 1000)
    text = TEXTS[kind].replace("\n", ending)
    assert len(read(text + ending * 990).lines) == 1
    with pytest.raises(InputError, match=r"it has 1,00\d lines"):
        read(text + ending * 1000)


def test_short_rows_are_refused_before_they_are_filled_out(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100_000)
    header = ",".join(f"c{index}" for index in range(2000))
    tracemalloc.start()
    with pytest.raises(InputError, match=r"past the limit of .* cells"):
        read(f"{header}\n" + "1,2\n" * 10_000 + "# not every line is a row")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000_000


def test_an_arff_list_that_is_never_closed(read):
    with pytest.raises(InputError, match="line 3 opens a list"):
        read(ARFF.replace("b}", "b"))


def test_a_refusal_does_not_keep_the_file_in_memory(read):
    content = gzip.compress(b"x,c\n1,a\n" + b"1," * 5_000_000, 1)
    tracemalloc.start()
    with pytest.raises(InputError) as refusal:
        read(content)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "line 3" in str(refusal.value)
    assert kept < 5_000_000
