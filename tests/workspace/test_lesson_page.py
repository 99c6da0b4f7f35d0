"""A lesson's web page, read as a browser would read it."""

import json
import re
import subprocess
import zlib
from base64 import b64decode, b64encode
from dataclasses import replace
from hashlib import sha256
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from analyses import analysis_of
from datasets import LI_HANG
from PySide6.QtGui import QImage

from svmdesk.cli.main import main
from svmdesk.data.document import Document
from svmdesk.data.lesson import Lesson, LessonScene, Script
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.project import Project
from svmdesk.data.samples import Sample
from svmdesk.data.sheet_options import SheetOptions
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.shapes import primitives as shapes
from svmdesk.export.lesson.svg import Definitions, elements
from svmdesk.formats.saved.project import save_project
from svmdesk.formats.tables.registry import read_text
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace.lesson_page import write_lesson_page
from svmdesk.workspace.scene_controls import dials_of, turned
from svmdesk.workspace.slides import answered_slide, scene_slides

MARKUP = "</script><q a=\"1\" b='2'>&amp;"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]

    @property
    def packed(self):
        (data,) = self.values("data-frames")
        return json.loads(zlib.decompress(b64decode(data)))


def document_of(text):
    table = read_text(text, "points.csv")
    return Document.of(table, guess_plan(table, Request()).plan, ())


def li_hang(caption="$d = \\live{d}$", controls=(), **view):
    document = analysis_of(LI_HANG, hard=True).document
    return LessonScene(Script("Three", caption, frozenset(controls)), document, ViewState(**view))


@pytest.fixture
def exported(tmp_path):
    def export(scene, title="Lesson"):
        write_lesson_page(tmp_path / "lesson.html", Lesson((scene,)), title, no_progress)
        return (tmp_path / "lesson.html").read_text("utf-8")

    return export


def test_each_position_of_the_controls_has_its_own_optimum(exported):
    page = Page(exported(li_hang("$\\live{objective}$", ("margin", "C"), answer_hidden=True)))
    assert re.findall(r"0\.250|\?", page.text.partition("Scenes")[2]) == ["0.250", "?"]
    data = page.packed
    hard, soft = np.reshape(data["places"], (2, -1))
    assert (len(set(hard)), data["frames"][hard[0]]["readings"][1]) == (1, None)
    assert len(soft) == 1 + int(page.values("max")[0]) == 13
    for frame in (data["frames"][index] for index in soft):
        # Two points at a squared distance of 8 share α = min(C, 1/4): the dual is 2α − 4α².
        alpha = min(float(frame["readings"][1].replace(",", "")), 0.25)
        shown = float(Page(data["pieces"][frame["live"][0]]).text)
        assert shown == pytest.approx(2 * alpha - 4 * alpha**2, rel=5e-3)
        figure = ElementTree.fromstring(
            f"<figure>{''.join(data['pieces'][each] for each in frame['figure'])}</figure>"
        )
        assert [each.get("class") for each in figure.findall("div")] == ["wide", "narrow"]
        assert f"C = {frame['readings'][1]}" in "".join(figure.itertext())


@pytest.mark.parametrize(
    ("generator", "controls"),
    [("moons", "kernel gamma noise"), ("moons", "trial size sample"), ("sine", "C epsilon")],
)
def test_controls_start_at_the_stored_scene_and_each_position_changes_it(generator, controls):
    sample = Sample.usual(generator)
    document = document_of(sample.text)
    settings = document.settings.changed(kernel="rbf", gamma=0.123456)
    document = replace(document, sample=sample, settings=settings)
    scene = LessonScene(Script("", "", frozenset(controls.split())), document, ViewState())
    dials = dials_of(answered_slide(scene, 1, no_progress))
    assert {dial.name for dial in dials} == scene.script.controls
    starts = [dial.start for dial in dials]
    own = turned(scene, dials, starts)[0].document
    assert (own.table, own.settings.gamma) == (document.table, 0.123456)
    for index, dial in enumerate(dials):
        moves = ([*starts[:index], at, *starts[index + 1 :]] for at in range(len(dial.values)))
        moved = [turned(scene, dials, positions)[0] for positions in moves]
        states = {(each.document.settings, each.document.sample, each.view) for each in moved}
        assert len(states) == len(dial.values) >= 3


def test_each_fold_has_its_own_frame(exported):
    document = document_of(Sample.usual("overlapping").text)
    script, view = Script("", "", frozenset({"trial"})), ViewState(trial="fold", fold=2)
    data = Page(exported(LessonScene(script, document, view))).packed
    figures = (data["frames"][place]["figure"] for place in data["places"])
    texts = ("".join(data["pieces"][each] for each in figure) for figure in figures)
    shown = [set(re.findall(r"Fold (\d) of 5", text)) for text in texts]
    assert shown == [set(), {"1"}, {"2"}, {"3"}, {"4"}, {"5"}]


@pytest.mark.parametrize(("beside", "name"), [("threshold", "threshold"), ("grid", "C")])
def test_a_slider_stands_in_for_a_click_in_the_chart(beside, name):
    scene = LessonScene(Script(""), analysis_of(LI_HANG).document, ViewState(beside=beside))
    slide = answered_slide(scene, 1, no_progress)
    (dial,) = dials_of(slide)
    ends = [getattr(turned(scene, [dial], [at])[0].document.settings, name) for at in (0, -1)]
    costs = slide.results.sweep and slide.results.sweep.costs
    assert ends == ([costs[0], costs[-1]] if beside == "grid" else [-1.5, 1.5])


def test_a_users_text_stays_text_and_the_page_asks_for_nothing(exported):
    cell = '"' + MARKUP.replace('"', '""') + '"'
    document = document_of(f"{cell},y,class\n3,3,{cell}\n4,3,{cell}\n1,1,<q>\n0,1,<q>\n")
    caption = f"{MARKUP}\n$\\text{{<q>}}\\live{{d}}$ $<q>{{\\live{{d}}$\n> Drag $\\live{{b}}$"
    script = Script(MARKUP, caption, frozenset({"margin"}), reveals_lines=True)
    html = exported(LessonScene(script, document, ViewState()), MARKUP)
    page = Page(html)
    frames = Page("".join(page.packed["pieces"]))
    assert f"\n{MARKUP}\n\\text{{<q>}}" in page.text
    assert "$<q>{\\live{d}$" in page.text
    assert "Drag" not in page.text
    assert {len(frame["live"]) for frame in page.packed["frames"]} == {2}
    assert (page.values("data-steps"), MARKUP in frames.text) == (["1"], True)
    for each in (page, frames):
        assert "q" not in dict(each.tags)
        assert each.values("b") == each.values("src") == []
        links = {link[1:] for link in each.values("href") if link != "data:,"}
        assert links | set(re.findall(r"url\((?:#)?(.*?)\)", html)) <= set(page.values("id"))
    (code,) = re.findall("<script>(.*?)</script>", html, re.DOTALL)
    digest = b64encode(sha256(code.encode()).digest()).decode()
    assert page.values("content")[0].startswith(f"default-src 'none'; script-src 'sha256-{digest}'")


def test_the_command_keeps_other_files_and_a_practice_answer(tmp_path, capsys):
    def export(scene, *options):
        lesson = Lesson((scene,) if scene else ())
        save_project(project, Project(shown.document, shown.view, lesson), no_progress)
        code = main(["export", str(project), "--as", "lesson", "-o", str(path), *options])
        return code, capsys.readouterr().err

    project, path = tmp_path / "lesson.svmdesk", tmp_path / "lesson.html"
    shown = li_hang(controls=["margin"], answer_hidden=True)
    practice = replace(shown, document=replace(shown.document, practice=SheetOptions()))
    path.write_text("<html>My own page</html>")
    for scene, options, cause in (
        (shown, (), "was not replaced"),
        (None, (), "has no scenes"),
        (shown, ("-C", "2"), "as they were stored"),
    ):
        code, message = export(scene, *options)
        assert (code, cause in message, path.read_text()) == (2, True, "<html>My own page</html>")
    path.unlink()
    for scene, has_answer in ((shown, True), (practice, False)):
        code, message = export(scene)
        page = Page(path.read_text("utf-8"))
        signs = "2.83" in page.text, "support vector" in page.text, bool(page.values("data-frames"))
        assert (code, *signs, "left out" not in message) == (0, *[has_answer] * 4)
        slides = scene_slides(scene, 1, no_progress)
        assert any(slide.figure.model for slide in slides) == has_answer


def test_cancelling_leaves_the_earlier_page(tmp_path):
    def cancel_late(fraction):
        if fraction >= 0.5:
            raise InterruptedError

    (path := tmp_path / "lesson.html").write_text("earlier")
    with pytest.raises(InterruptedError):
        write_lesson_page(path, Lesson((li_hang(controls=["margin"]),)), "", cancel_late)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_shapes_are_drawn_where_they_were_laid_out(program):
    red = shapes.Symbol("square", 6, "#ff0000", shapes.Pen("#ff0000"))
    drawn = [
        shapes.Markers(np.array([[5.0, 5], [25, 5], [15, 5]]), red),
        shapes.Segments(np.array([[0.0, 15, 10, 15], [20, 15, 30, 15]]), shapes.Pen("#00ff00", 4)),
        shapes.Clipped(
            shapes.Box(10, 20, 10, 10),
            [shapes.Polygon(shapes.Box(0, 0, 30, 40).corners, "#0000ff")],
        ),
        shapes.Shading(
            np.array([[255] * 4 + [0] * 8], np.uint8), "#00ffff", shapes.Box(0, 30, 30, 10)
        ),
    ]
    shared = Definitions()
    body = "".join(elements(drawn, shared))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="40">{shared.svg}{body}</svg>'
    png = subprocess.check_output([program("rsvg-convert"), "-b", "white"], input=svg.encode())
    image = QImage.fromData(png)
    assert [[image.pixelColor(x, y).name() for x in (4, 15, 25)] for y in (5, 15, 25, 35)] == [
        ["#ff0000", "#ff0000", "#ff0000"],
        ["#00ff00", "#ffffff", "#00ff00"],
        ["#ffffff", "#0000ff", "#ffffff"],
        ["#00ffff", "#ffffff", "#ffffff"],
    ]
