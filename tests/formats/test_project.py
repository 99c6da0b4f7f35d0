"""Projects keep everything, are written atomically, and refuse damage clearly."""

import errno
import json
import random
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from analyses import document_of

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.document import UserLine, ViewState
from svmdesk.formats.project import VERSION, is_project, load_project, save_project
from svmdesk.model.errors import InputError

TABLE = (
    "name,a,b,class\nÅsa,0.1,3,yes\nBo,4,3.3333333333333335,yes\nCy,1,?,no\nDi,1,1,no\nEd,0,1,no\n"
)
VIEW = ViewState((0.1, 1 / 3, -2.0, 7.0), False, True, frozenset({"GRID", "SLACKS"}))


def worked_on():
    document = document_of(TABLE, C=0.1 + 0.2, balanced=True)
    document = document.with_point(np.array([np.pi, -0.0]), "no")
    document = document.with_coordinates(np.array([0]), np.array([[3.0, 3.0]]))
    document = document.with_class(np.array([3]), "yes").without_rows(np.array([1]))
    document = document.with_line(UserLine.through("B1", (1, 2), (0.1, 0.2), (3.0, 1.0)))
    return document.with_line(UserLine("B2", (1, 2), (5 / 6, 1 / 3), -10 / 3))


def assert_same(loaded, view):
    document = worked_on()
    assert (loaded.choices, loaded.settings) == (document.choices, document.settings)
    assert (loaded.lines, view) == (document.lines, VIEW)
    assert loaded.edits.removed.tolist() == [1]
    for got, want in [
        (loaded.table, document.table),
        (unsolved(loaded).table, unsolved(document).table),
    ]:
        assert got.lines.tolist() == want.lines.tolist()
        for column, original in zip(got.columns, want.columns, strict=True):
            assert (column.name, column.numbers.tobytes()) == (
                original.name,
                original.numbers.tobytes(),
            )
            rows = range(len(got.lines))
            assert list(map(column.text, rows)) == list(map(original.text, rows))


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "work.svmdesk"
    save_project(path, worked_on(), VIEW)
    return path


def rewritten(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    change(manifest)
    with ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path


def test_everything_comes_back_bit_for_bit(saved):
    assert_same(*load_project(saved))


def test_the_sample_of_format_1_opens_whole():
    assert_same(*load_project(Path(__file__).parent / "samples" / "format-1.svmdesk"))


def test_content_tells_a_project_whatever_its_name(saved, write):
    assert is_project(saved.rename(saved.with_suffix(".bak")))
    assert not is_project(write("table.csv", TABLE))


def test_a_newer_format_says_so(saved):
    with pytest.raises(InputError, match=r"work\.svmdesk.*newer svmdesk"):
        load_project(rewritten(saved, lambda manifest: manifest.update(version=VERSION + 1)))


@pytest.mark.parametrize(
    "change",
    [
        lambda m: m["choices"].update(label=9),
        lambda m: m["choices"].update(features=[]),
        lambda m: m["settings"].update(C=-1),
        lambda m: m["settings"].update(C=10**400),
        lambda m: m["lines"][0].update(w=[1]),
        lambda m: m["view"].update(ranges=[1, 1, 0, 1]),
        lambda m: m["table"]["columns"][0].update(texts=[]),
        lambda m: m.update(added=0),
        lambda m: m.update(table=None),
    ],
)
def test_a_project_that_contradicts_itself_is_refused(saved, change):
    with pytest.raises(InputError, match="damaged"):
        load_project(rewritten(saved, change))


def test_damaged_bytes_give_the_same_work_or_a_refusal(saved):
    whole, chance, refusals = saved.read_bytes(), random.Random(0), 0
    for trial in range(300):
        damaged = bytearray(whole[: chance.randrange(len(whole))] if trial < 30 else whole)
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        saved.write_bytes(damaged)
        try:
            assert_same(*load_project(saved))
        except InputError:
            refusals += 1
    assert refusals > 150


def test_a_full_disk_leaves_the_old_file_and_no_litter(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_project(saved, replace(worked_on(), lines=()), ViewState())
    assert_same(*load_project(saved))
    assert list(saved.parent.iterdir()) == [saved]


def test_edits_reach_the_points_and_share_the_table():
    document = worked_on()
    data = solved(unsolved(document)).points
    assert data.X.tolist() == [[3, 3], [1, 1], [0, 1], [np.pi, 0]]
    assert (data.y.tolist(), data.lines.tolist()) == ([1, 1, -1, -1], [2, 5, 6, 0])
    assert document.table.columns[1].numbers[0] == 0.1
    assert max(len(patch.rows) for patch in document.edits.patches.values()) == 2
