"""The bar under the plot: unseen points, samples, folds and held-out scores."""

import numpy as np
import pytest
from analyses import table_text
from datasets import gaussians
from PySide6.QtCore import Qt
from sklearn.svm import SVC

from svmdesk.data.lesson import Script
from svmdesk.data.samples import GENERATORS
from svmdesk.drawing.picture.page import page_of
from svmdesk.drawing.tikz import estimate_width
from svmdesk.runtime.progress import no_progress
from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.workspace import scenes
from svmdesk.workspace.opening import Source, open_source
from svmdesk.workspace.slides import slides_of


def choose(user, title):
    user.press(
        next(each for each in user.window.picture.trials.kinds.buttons if each.text() == title)
    )


def errors_shown(bar):
    return tuple(line.split(" (")[0] for line in bar.readout.text().split("\n"))


def expected_errors(user):
    """Those of scikit-learn's model of the window's points, on the unseen ones."""
    document, points = user.workspace.document, user.settle().points
    rows = GENERATORS[document.sample.generator].rows(document.sample.unseen)
    names = np.array(points.classification.classes)[points.classification.membership]
    oracle = SVC(kernel="linear", C=document.settings.C, tol=1e-9).fit(points.X, names)
    wrong = np.sum(oracle.predict([row[:2] for row in rows]) != [row[2] for row in rows])
    trained = np.sum(oracle.predict(points.X) != names)
    return f"Unseen: {wrong} of 500 wrong", f"Training: {trained} of {len(names)} wrong"


def test_a_sample_is_changed_tried_undone_presented_and_saved(user, tmp_path):
    bar, workspace = user.window.picture.trials, user.workspace
    assert not bar.isVisible()
    user.press(bar.opener)
    user.enter(bar.samples.noise.box, "2")
    assert errors_shown(bar) == expected_errors(user)
    user.enter(bar.samples.count.box, "5")
    assert "from 6 to 1000" in bar.samples.count.problem.text()
    user.enter(bar.samples.count.box, "20")
    before = user.settle().points.X
    user.press(bar.samples.again)
    assert user.settle().points.X.shape == before.shape == (20, 2)
    assert (before != user.settle().points.X).any()
    assert errors_shown(bar) == expected_errors(user)
    assert not workspace.has_unsaved_work
    user.do("Undo")
    assert (before == user.settle().points.X).all()

    bar.samples.count.slider.setFocus()
    user.do("Play the slider")
    user.qtbot.waitUntil(lambda: 7 < workspace.document.sample.size < 20)
    user.do("Undo")
    assert (before == user.settle().points.X).all()

    choose(user, "Folds")
    bar.fold.setFocus()
    user.keys(Qt.Key.Key_Up, Qt.Key.Key_Up)
    assert (text := bar.readout.text()).startswith("Fold 3 of 5")
    scenes.add_scene(workspace, Script("Folds", controls=frozenset({"trial", "sample"})))
    (slide,) = slides_of(workspace.lesson, no_progress)
    page = page_of(slide.figure, workspace.view, estimate_width)
    assert " ".join(text.split()) in [getattr(shape, "text", "") for shape in page.shapes]
    user.will_answer(path := tmp_path / "folds.svmdesk")
    user.do("Save")
    user.qtbot.waitUntil(path.exists)
    choose(user, "Training")
    workspace.open(open_source(Source(path), no_progress))
    user.settle()
    assert (bar.readout.text(), bar.samples.noise.box.text()) == (text, "2")
    user.do("Present")
    controls = bar.fold, bar.samples.again, bar.samples.noise, bar.opener
    assert [each.isVisible() for each in controls] == [True, True, False, False]


def test_a_projection_says_which_rows_it_shows_and_follows_each_change(user):
    bar, workspace = user.window.picture.trials, user.workspace
    X, y = gaussians(np.random.default_rng(0), 30, 4)
    user.drop(table_text(X, y))
    assert (bar.isVisible(), bar.opener.isVisible()) == (True, False)
    assert user.canvas.getAxis("bottom").labelText.startswith("training rows")
    user.canvas.set_tool(Tool.CIRCLE)
    assert user.canvas.tool is Tool.SELECT
    choose(user, "Held out")
    assert user.canvas.getAxis("bottom").labelText.startswith("held-out")
    workspace.change_settings("Change C", C=0.01)
    user.settle()
    across = workspace.figure.cloud.coordinates[:, 0]
    user.evaluation()
    assert across == pytest.approx(user.window.evaluator.evaluation.held_out.scores)
