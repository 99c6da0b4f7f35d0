"""The slides of a scene, without a window."""

from dataclasses import replace

from svmdesk.data.stage import Stage
from svmdesk.drawing.shapes.primitives import Clipped, Text
from svmdesk.drawing.slide import slide_parts
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.tuning.standings import Candidate, Standings
from svmdesk.phrasing.live_values import LIVE_VALUES
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace.slides import scene_slides
from svmdesk.workspace.unit import open_unit


def texts(shapes):
    for shape in shapes:
        if isinstance(shape, Clipped):
            yield from texts(shape.shapes)
        elif isinstance(shape, Text):
            yield shape.text


def written(slide):
    parts = slide_parts(slide, lambda text, size: len(text) * size / 2)
    return " ".join(text for part in parts for text in texts(part.shapes))


def scene_titled(start):
    return next(each for each in open_unit().lesson.scenes if each.script.title.startswith(start))


def test_each_line_and_then_the_answer_get_a_slide_with_all_that_the_scene_shows():
    scene = scene_titled("The widest margin")
    script = replace(scene.script, caption="First\nSecond $\\live{d}$", reveals_lines=True)
    layers = frozenset({"PROJECTION"})
    view = replace(scene.view, answer_hidden=True, beside="roc", extra_layers=layers)
    scene = replace(scene, script=script, view=view, stage=Stage(selected=(2,)))
    slides = scene_slides(scene, 1, no_progress)
    parts = "Second", "AUC 1.000", "w·x/‖w‖"
    assert [[part in written(slide) for part in parts] for slide in slides] == [
        [False, False, False],
        [True, False, False],
        [True, True, True],
    ]
    assert [slide.values["d"] for slide in slides] == ["?", "?", "2.83"]
    on_evaluate = replace(scene, stage=Stage("evaluate", "sweep"))
    assert "Accuracy against C" in written(scene_slides(on_evaluate, 1, no_progress)[-1])


def test_a_direction_gets_no_slide_and_stands_on_none():
    scene = scene_titled("The widest margin")
    caption = "> Drag it\nFirst\n> Press M\n\\> Second"
    scene = replace(scene, script=replace(scene.script, caption=caption, reveals_lines=True))
    parts = "Drag", "First", "Press", " > Second"
    slides = scene_slides(scene, 1, no_progress)
    assert [[part in written(slide) for part in parts] for slide in slides] == [
        [False, True, False, False],
        [False, True, False, True],
    ]


def test_a_scene_on_the_learning_curve_gets_that_chart():
    scene = replace(scene_titled("C is the price"), stage=Stage("evaluate", "learning"))
    slide = scene_slides(scene, 1, no_progress)[-1]
    assert "rows trained on" in written(slide)


def test_a_slide_shows_its_own_page_or_says_why_not():
    scene = scene_titled("C is the price")

    def text(stage, document=scene.document):
        staged = replace(scene, stage=stage, document=document)
        return written(scene_slides(staged, 1, no_progress)[-1])

    label = scene.document.table.columns[scene.document.plan.label].name
    assert f"column {label} " in text(Stage("data"))
    assert "role label feature feature" in text(Stage("data"))
    assert "nothing to show" in text(Stage("evaluate", "best"))
    best = Candidate(scene.document.settings, 0.987, 0.987, 5)
    search = Standings((best,), best, 0.01, 5, 0.5, Interval(0.9, 0.8, 0.95))
    assert "50.0% 98.7%" in text(Stage("evaluate", "best"), scene.document.chosen_by(search))


def test_every_task_gives_every_live_value_or_a_question_mark():
    caption = " ".join(f"$\\live{{{name}}}$" for name in LIVE_VALUES)
    for title, name in (
        ("Part 6. Several classes", "accuracy"),
        ("Regression", "epsilon"),
        ("One class", "nu"),
    ):
        scene = scene_titled(title)
        scene = replace(
            scene, script=replace(scene.script, caption=caption), stage=Stage(selected=(0,))
        )
        (slide,) = scene_slides(
            replace(scene, view=replace(scene.view, answer_hidden=False)), 1, no_progress
        )[-1:]
        assert "?" not in (slide.values[name], slide.values["support"], slide.values["held_out"])
        assert slide.values["auc"] == "?"
