"""Projects keep everything, are written atomically, and refuse damage clearly."""

import errno
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from analyses import document_of, with_validation
from datasets import csv_text
from json_keys import key_paths
from scipy.sparse import csr_array

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.class_editing import with_new_class
from svmdesk.data.document import Document, UserLine
from svmdesk.data.lesson import Lesson, LessonScene, Script
from svmdesk.data.pin import Pin
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.validation import Validation
from svmdesk.data.project import Project
from svmdesk.data.sparse import views_of
from svmdesk.data.stage import Stage
from svmdesk.data.view_state import ViewState
from svmdesk.formats.saved.project import VERSION, is_project, load_project, save_project
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.tuning.standings import Candidate, Standings
from svmdesk.phrasing.captions import parse_caption

TABLE = (
    "name,a,b,class\nÅsa,0.1,3,yes\nBo,4,3.3333333333333335,yes\nCy,1,?,no\nDi,1,1,no\nEd,0,1,no\n"
)
VIEW = ViewState((0.1, 1 / 3, -2.0, 7.0), False, True, frozenset({"GRID", "SLACKS"}))
SAMPLES = Path(__file__).parent / "samples"


def whole_table():
    """With everything that format 2 added."""
    text = ",x,colour,height,class\n,1,blue,170 cm,a\n,,red,180 cm,b\n,3,,,c\n"
    document = document_of(
        text,
        Request(features="2,3,1", fill=True),
        standardize=True,
        kernel="poly",
        gamma=0.1,
        degree=3,
        coef0=0.5,
        threshold=-0.25,
    )
    *columns, label = document.table.columns
    columns = (*columns, replace(label, role="label"))
    table = replace(
        document.table,
        columns=columns,
        encoding="x",
        is_encoding_assumed=True,
        transposed=True,
        record_offset=3,
    )
    document = replace(document, table=table).with_point([5, "Blue", "NA"], "a")
    document = document.with_line(UserLine("B1", (0, 1, 2), (1.0, 2.0, 3.0, 4.0, 5.0), 6.0))
    document = with_new_class(document, "d")
    document = with_validation(document, Validation(3, 0))
    best, other = Candidate(document.settings, 0.75, 0.5, 3), replace(document.settings, C=3.0)
    candidates = best, Candidate(other, 0.25, 1 / 3, 1)
    document = document.chosen_by(Standings(candidates, best, 0.1, 3, 0.5, Interval(0.7, 0.2, 0.9)))
    return Project(document, replace(VIEW, pair=("a", "c")), lesson_for(document))


def lesson_for(document):
    """One scene on the document's own table, and two that share another."""
    other, kernel = worked_on(), RBFKernel(0.5)
    curved = Pin("γ = 0.5", (1, 2), (1.0, -1.0), 0.1, (0, 0), (1, 1), kernel, ((1, 2), (3, 4)))
    straight = Pin("C = 1", (1, 2), (0.5, 1 / 3), -2.0, (1.0, 2.0), (3.0, 4.0))
    lifted = ViewState(beside="lift", turn=(-12.5, 40.0), pin=curved, answer_hidden=True)
    scenes = (
        LessonScene(Script("Whole <b>", "ξ & α", frozenset({"C", "gamma"})), document, lifted),
        LessonScene(Script("Other"), other, replace(VIEW, extra_layers=frozenset({"HULLS"}))),
        LessonScene(Script("Fewer"), other.without_rows(np.array([0])), ViewState(pin=straight)),
    )
    return Lesson(scenes, 1)


def worked_on():
    document = document_of(TABLE, Request(fill=False), C=0.1 + 0.2, balanced=True)
    document = document.with_point(np.array([np.pi, -0.0]), "no")
    document = document.with_coordinates(np.array([0]), np.array([[3.0, 3.0]]))
    document = document.with_class(np.array([3]), "yes").without_rows(np.array([1]))
    document = document.with_line(UserLine.through("B1", (1, 2), (0.1, 0.2), (3.0, 1.0)))
    return document.with_line(UserLine("B2", (1, 2), (5 / 6, 1 / 3), -10 / 3))


def in_any_release(plan):
    """What an older format says of the choices. It has no detection limits and no label's kind."""
    kinds = [plan.kinds[index] for index in plan.features]
    return replace(plan, kinds=[(kind.name, getattr(kind, "unit", "")) for kind in kinds])


def assert_same(project):
    loaded, view, document = project.document, project.view, worked_on()
    assert in_any_release(loaded.plan) == in_any_release(document.plan)
    assert loaded.settings == document.settings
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
    save_project(path, Project(worked_on(), VIEW))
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
    assert_same(load_project(saved))
    assert load_project(saved).document.plan == worked_on().plan


def test_the_sample_of_format_1_opens_whole():
    assert_same(load_project(SAMPLES / "format-1.svmdesk"))


def test_format_1_keeps_its_old_answer():
    """It skips the row with a gap and leaves the text out. The figures are release 1.0's."""
    document = load_project(SAMPLES / "format-1.svmdesk").document
    machine = solved(unsolved(document)).machine
    assert (machine.points.features, machine.points.lines.tolist()) == (("a", "b"), [2, 5, 6, 0])
    assert machine.solution.objective == pytest.approx(0.7876277693448341, rel=1e-12)


def test_format_1_keeps_one_class_against_the_rest_and_numbers_among_words(tmp_path):
    def as_format_1(manifest):
        manifest["version"] = 1
        manifest["choices"] = {"label": 1, "positive": "b", "negative": None, "features": [0]}

    rows = [(k, "abc"[k % 3]) for k in range(9)] + [(word, "a") for word in "vwxyz"]
    path = tmp_path / "old.svmdesk"
    save_project(path, Project(document_of(csv_text(rows, "x,class"), Request(features="x")), VIEW))
    points = solved(unsolved(load_project(rewritten(path, as_format_1)).document)).points
    assert (points.classification.classes, points.classification.sizes, points.features) == (
        ("not b", "b"),
        (6, 3),
        ("x",),
    )


@pytest.mark.parametrize("version", [2, 3])
def test_the_samples_of_later_formats_open_whole(tmp_path, version):
    save_project(tmp_path / "now.svmdesk", whole_table())
    for path in (SAMPLES / f"format-{version}.svmdesk", tmp_path / "now.svmdesk"):
        project, wanted = load_project(path), whole_table()
        loaded, document = project.document, wanted.document
        assert in_any_release(loaded.plan) == in_any_release(document.plan)
        assert loaded.settings == document.settings
        assert (loaded.lines, project.view) == (document.lines, wanted.view)
        assert (loaded.plan.validation, loaded.search) == (Validation(3, 0), document.search)
        table = loaded.table
        assert (table.encoding, table.is_encoding_assumed, table.transposed) == ("x", True, True)
        assert [(c.position, c.role) for c in table.columns] == [
            *((position, None) for position in (1, 2, 3)),
            (4, "label"),
        ]
        assert unsolved(loaded).points.X.tolist() == [
            [1, 1, 0, 0, 170],
            [3, 0, 1, 0, 180],
            [3, 0, 0, 1, 175],
            [5, 1, 0, 0, 175],
        ]
        first, second, third = scenes = project.lesson.scenes
        assert [(scene.script, scene.view) for scene in scenes] == [
            (scene.script, scene.view) for scene in wanted.lesson.scenes
        ]
        assert project.lesson.current is second
        assert first.document.table is table
        assert second.document.table is third.document.table
        assert_same(Project(second.document, VIEW))
        assert third.document.edits.removed.tolist() == [0, 1]


def test_a_scene_keeps_its_lines_and_its_stage(tmp_path):
    script = Script("Steps", "One, $x^2$\n\nTwo", reveals_lines=True, is_text_only=True)
    stage = Stage("evaluate", "threshold", 2, True, (0, 2), (1.5, -2.0))
    lesson = Lesson((LessonScene(script, worked_on(), VIEW, stage),))
    save_project(path := tmp_path / "lesson.svmdesk", Project(worked_on(), lesson=lesson))
    (scene,) = load_project(path).lesson.scenes
    assert (scene.script, scene.stage) == (script, stage)


@pytest.mark.parametrize("text", [r"Pay $x$ or \$y$", "> 5 is wide", r"\> 5"])
def test_a_caption_of_format_2_stays_text(tmp_path, text):
    path = shutil.copy(SAMPLES / "format-2.svmdesk", tmp_path / "old.svmdesk")
    old = load_project(rewritten(path, lambda m: m["scenes"][0].update(caption=text)))
    assert parse_caption(old.lesson.scenes[0].script.caption) == ((text,),)


def sparse_and_words():
    """Two sparse columns beside free text, with an edited cell and a removed row."""
    table = read_text("text,class\nwin a prize,spam\nlunch now,ham\nwin now,spam\n", "mixed.csv")
    views = views_of(csr_array([[0, 2.5, 0], [0, 0, -1.0]]), ["u", "v"])
    table = replace(table, columns=(*views, *table.columns))
    plan = guess_plan(
        table, Request(label="class", features="u,v,text", kinds=("text=words",))
    ).plan
    return Project(Document.of(table, plan).with_cell(0, 1, 4.0).without_rows(np.array([2])))


def test_the_sample_with_sparse_columns_and_words_opens_whole(tmp_path):
    save_project(tmp_path / "now.svmdesk", sparse_and_words())
    for path in (SAMPLES / "format-3-sparse.svmdesk", tmp_path / "now.svmdesk"):
        document = load_project(path).document
        columns, points = document.table.columns, unsolved(document).points
        assert [c.numbers.tolist() for c in columns if c.view] == [[0, 2.5, 0], [0, 0, -1]]
        words = "lunch", "now", "prize", "win"
        assert points.features == ("u", "v", *(f"text: {word}" for word in words))
        half = 0.5**0.5
        expected = [[0, 4, 0, 0, half, half], [2.5, 0, half, half, 0, 0]]
        np.testing.assert_allclose(points.dense, expected)


@pytest.mark.parametrize(("suffix", "project"), [("", whole_table), ("-sparse", sparse_and_words)])
def test_the_newest_samples_have_every_member_and_key_that_is_saved(tmp_path, suffix, project):
    save_project(path := tmp_path / f"format-{VERSION}{suffix}.svmdesk", project())
    with ZipFile(SAMPLES / path.name) as sample, ZipFile(path) as now:
        assert sample.namelist() == now.namelist()
        assert key_paths(sample.read("project.json")) == key_paths(now.read("project.json"))


@pytest.mark.parametrize("folds", [3, 4])
def test_how_a_model_was_chosen_is_saved_and_outdated_scores_stay_outdated(tmp_path, folds):
    document = whole_table().document
    search = replace(document.search, chooser="user", is_finished=False)
    document = with_validation(document.chosen_by(search), Validation(folds, 0))
    save_project(path := tmp_path / "p.svmdesk", Project(document))
    loaded = load_project(path).document
    assert (loaded.search, loaded.current_search) == (search, search if folds == 3 else None)


def test_the_correction_is_saved_after_the_model_has_changed(tmp_path):
    tuned = whole_table().document
    changed = replace(tuned.with_cell(0, 0, 0.125), settings=replace(tuned.settings, C=77.0))
    for kernel in ("linear", tuned.settings.kernel):
        saved = replace(changed, settings=replace(changed.settings, kernel=kernel))
        save_project(path := tmp_path / "p.svmdesk", Project(saved))
        loaded = load_project(path).document
        assert loaded.settings == saved.settings and loaded.current_search is None
        assert replace(loaded, settings=changed.settings).search == tuned.search
    assert replace(loaded, plan=replace(loaded.plan, label=0)).search is None


def test_the_search_scores_of_format_2_are_never_current(tmp_path):
    path = tmp_path / "ungrouped.svmdesk"
    with ZipFile(SAMPLES / "format-2.svmdesk") as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name.endswith(".json"):
                manifest = json.loads(content)
                manifest["validation"]["group"], manifest["settings"]["threshold"] = None, 0.0
                content = json.dumps(manifest)
            new.writestr(name, content)
    document = load_project(path).document
    assert document.search is not None and document.current_search is None


def test_a_pin_may_wait_for_columns_that_the_table_lacks(tmp_path):
    """As it does once a narrower table has been pasted, or the paste of a wider one undone."""
    view = ViewState(pin=Pin("C = 1", (7, 8), (0.5, 0.5), -2.0, (0.0, 0.0), (1.0, 1.0)))
    save_project(path := tmp_path / "pinned.svmdesk", Project(worked_on(), view))
    assert load_project(path).view == view


def test_content_tells_a_project_whatever_its_name(saved, write):
    assert is_project(saved.rename(saved.with_suffix(".bak")))
    assert not is_project(write("table.csv", TABLE))


def test_a_newer_format_says_so(saved):
    with pytest.raises(InputError, match=r"work\.svmdesk.*newer svmdesk"):
        load_project(rewritten(saved, lambda manifest: manifest.update(version=VERSION + 1)))


@pytest.mark.parametrize(
    "change",
    [
        lambda m: m["plan"].update(label=9),
        lambda m: m["plan"].update(features=[]),
        lambda m: m["plan"].update(classes=["yes", "YES"]),
        lambda m: m["plan"].update(kinds=[]),
        lambda m: m["view"].update(pair=["yes"]),
        lambda m: m["settings"].update(C=-1),
        lambda m: m["settings"].update(kernel="sigmoid"),
        lambda m: m["settings"].update(gamma=0),
        lambda m: m["settings"].update(degree=11),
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


@pytest.mark.parametrize(
    "change",
    [
        lambda m: m.update(scene=3),
        lambda m: m.update(scene=-1),
        lambda m: m.update(tables=[]),
        lambda m: m["scenes"][0].update(table=-1),
        lambda m: m["scenes"][0].update(caption="x" * 1501),
        lambda m: m["scenes"][0].update(caption="x\n" * 15),
        lambda m: m["scenes"][0]["stage"].update(page="moon"),
        lambda m: m["scenes"][0]["stage"].update(probe=[float("nan")]),
        lambda m: m["scenes"][0].update(controls=["volume"]),
        lambda m: m["scenes"][0]["view"].update(beside="primal"),
        lambda m: m["scenes"][0]["view"].update(turn=[0, float("nan")]),
        lambda m: m["scenes"][0]["view"]["pin"].update(weights=[1]),
        lambda m: m["scenes"][0]["view"]["pin"].update(weights=[], vectors=[]),
        lambda m: m["scenes"][0]["view"]["pin"]["kernel"].update(gamma=-1),
        lambda m: m["scenes"][2]["view"]["pin"].update(scale=[0, 1]),
        lambda m: m["scenes"][1]["plan"].update(label=9),
        lambda m: m["scenes"][1].update(added=1000),
    ],
)
def test_a_scene_that_contradicts_itself_is_refused(tmp_path, change):
    save_project(path := tmp_path / "lesson.svmdesk", whole_table())
    with pytest.raises(InputError, match="damaged"):
        load_project(rewritten(path, change))


@pytest.mark.parametrize(
    ("change", "limit"),
    [
        (lambda m: m.update(added=4_000_000), "50,000,000 cells"),
        (lambda m: m["scenes"][0].update(added=4_000_000), "50,000,000 cells"),
        (lambda m: m.update(added=5_000_001), "5,000,000 rows"),
        (lambda m: m["plan"].update(features=[0] * 60_000), "50,000 features"),
        (lambda m: m.update(scenes=m["scenes"] * 201), "201 scenes, past the limit of 200"),
    ],
)
def test_a_small_file_cannot_stand_for_huge_work(tmp_path, change, limit):
    rows = [[*range(k, k + 20), "ab"[k]] for k in range(2)]
    document = document_of(csv_text(rows, ",".join("abcdefghijklmnopqrstu")), Request(label="u"))
    lesson = Lesson((LessonScene(Script("One"), document, VIEW),))
    save_project(path := tmp_path / "wide.svmdesk", Project(document, VIEW, lesson))
    with pytest.raises(InputError, match=limit):
        load_project(rewritten(path, change))


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("project.MAX_MANIFEST_BYTES", "its text is past"),
        ("project.MAX_MANIFEST_VALUES", "its text is past"),
        ("project_loader.MAX_CELLS", "together past"),
    ],
)
def test_what_would_not_open_is_not_saved(tmp_path, monkeypatch, limit, words):
    save_project(path := tmp_path / "lesson.svmdesk", whole_table())
    before = path.read_bytes()
    monkeypatch.setattr(f"svmdesk.formats.saved.{limit}", 25)  # each table alone has fewer cells
    with pytest.raises(InputError, match=words):
        load_project(path)
    with pytest.raises(InputError, match=words):
        save_project(path, whole_table())
    assert path.read_bytes() == before


def test_damaged_bytes_give_the_same_work_or_a_refusal(saved):
    whole, chance, refusals = saved.read_bytes(), random.Random(0), 0
    for trial in range(300):
        damaged = bytearray(whole[: chance.randrange(len(whole))] if trial < 30 else whole)
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        saved.write_bytes(damaged)
        try:
            assert_same(load_project(saved))
        except InputError:
            refusals += 1
    assert refusals > 150


def test_a_full_disk_leaves_the_old_file_and_no_litter(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_project(saved, Project(replace(worked_on(), lines=())))
    assert_same(load_project(saved))
    assert load_project(saved).document.plan == worked_on().plan
    assert list(saved.parent.iterdir()) == [saved]


def test_edits_reach_the_points_and_share_the_table():
    document = worked_on()
    data = solved(unsolved(document)).points
    assert data.X.tolist() == [[3, 3], [1, 1], [0, 1], [np.pi, 0]]
    assert (data.classification.y.tolist(), data.lines.tolist()) == ([1, 1, -1, -1], [2, 5, 6, 0])
    assert document.table.columns[1].numbers[0] == 0.1
    assert max(len(patch.rows) for patch in document.edits.patches.values()) == 2
