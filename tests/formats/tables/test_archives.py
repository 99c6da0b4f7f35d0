"""Tables inside gzip, bzip2, xz and zip, and formats that are only named."""

import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import tarfile
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest
from tables import cells, names

from svmdesk.data import limits
from svmdesk.formats.tables import archives
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError, Remedy

CSV = b"x,kind\n1.5,a\n2,b\n"
ROWS = [["1.5", "a"], ["2", "b"]]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def written(write):
    content = io.BytesIO()
    write(content)
    return content.getvalue()


def write_tar(file):
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (x)")
    content = connection.serialize()
    connection.close()
    return content


PACKERS = [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"t": data})]


@pytest.mark.parametrize("pack", PACKERS)
def test_any_text_format_may_be_packed(pack, read):
    assert cells(read(pack(CSV))) == ROWS
    assert cells(read(pack(b"a 1:1.5\nb 1:2\n"))) == [["a", "1.5"], ["b", "2"]]
    assert names(read(pack("größe,b\n1,2\n".encode("cp1252")))) == ["größe", "b"]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_download_that_was_cut_short(pack, read):
    with pytest.raises(InputError, match="damaged or incomplete"):
        read(pack(CSV * 50)[:-12])


@pytest.mark.parametrize("pack", PACKERS)
def test_what_unpacks_past_the_limit_is_not_kept(pack, read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 20_000_000)
    monkeypatch.setattr(archives, "ALWAYS_BUFFERED_BYTES", 1000)
    content = (
        lzma.compress(bytes(21_000_000), preset=0)
        if pack is lzma.compress
        else pack(bytes(21_000_000))
    )
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="unpacks past the limit"):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_table_that_packs_unusually_well_is_read_whole(read, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_BUFFERED_BYTES", 10)
    assert len(read(gzip.compress(b"x,y\n" + b"1,0\n" * 5000)).lines) == 5000


def test_unpacking_can_be_cancelled(tmp_path):
    def progress(fraction):
        if fraction is None:
            raise KeyboardInterrupt

    (tmp_path / "f").write_bytes(gzip.compress(b"\0"))
    with pytest.raises(KeyboardInterrupt):
        read_table(tmp_path / "f", progress=progress)


def test_descriptions_and_hidden_files_are_no_tables(read):
    extras = ["d/", "d/README.txt", "d/t.names", "d/.DS_Store", "__MACOSX/d/._t.data"]
    table = read(zipped(dict.fromkeys(extras, b"") | {"d/t.data": CSV}))
    assert (cells(table), table.doubts, table.sheets) == (ROWS, (), ())


def test_several_tables_in_a_zip_are_chosen_as_sheets(read):
    content = zipped({"test.csv": b"x\n7\n", "train.csv": CSV})
    assert [d.remedy for d in read(content).doubts] == [Remedy("sheet", ("test.csv", "train.csv"))]
    table = read(content, sheet="train.csv")
    assert (cells(table), table.doubts, table.sheet) == (ROWS, (), "train.csv")


def test_a_workbook_may_be_packed(read):
    book = openpyxl.Workbook()
    for row in (["x", "kind"], [1.5, "a"], [2, "b"]):
        book.active.append(row)
    assert cells(read(zipped({"t.xlsx": written(book.save)}))) == ROWS


def test_archives_that_are_refused(read):
    locked = bytearray(zipped({"t": CSV}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1  # the flag for encryption
    with pytest.raises(InputError, match="password"):
        read(bytes(locked))
    with pytest.raises(InputError, match="empty zip"):
        read(zipped({}))
    with pytest.raises(InputError, match="again and again"):
        read(gzip.compress(gzip.compress(gzip.compress(gzip.compress(CSV)))))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("NumPy array", written(lambda file: np.save(file, np.eye(2)))),
        ("NumPy archive", written(lambda file: np.savez(file, X=np.eye(2)))),
        ("pickle", pickle.dumps({"X": [1.0, 2.0]})),
        ("pickle", pickle.dumps({"X": [1.0, 2.0]}, 2)),
        ("SQLite", database()),
        ("tar archive", written(write_tar)),
        ("MATLAB 7.3", b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\x02IM"),
        ("HDF5", b"\x89HDF\r\n\x1a\n\0\0"),
        ("R workspace", gzip.compress(b"RDX3\nX\n\0\0\0\x03")),
        ("R object", gzip.compress(b"X\n\0\0\0\x03\0\x04")),
        ("SAS", bytes(12) + b"\xc2\xea\x81\x60\xb3\x14"),
        ("Feather", b"ARROW1\0\0"),
        ("7z", b"7z\xbc\xaf\x27\x1c\0\x04"),
        ("Zstandard", b"\x28\xb5\x2f\xfd\0"),
        ("PDF", b"%PDF-1.7\n"),
        ("Word", zipped({"word/document.xml": b""})),
        ("Numbers", zipped({"Index/Document.iwa": b""})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_known_format_is_refused_by_its_name(name, content, read):
    with pytest.raises(InputError, match=f"^f: it is .*{name}.*not read"):
        read(content)


@pytest.mark.parametrize("name", ["PAR1", "ORC", "BZh9", "X", "FEA1", "CDF", "$FL2", "MATLAB"])
def test_a_column_may_be_named_like_a_signature(name, read):
    assert names(read(f"{name},kind\n1,a\n2,b\n")) == [name, "kind"]
