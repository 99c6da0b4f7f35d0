"""What the unit's captions claim, against scikit-learn and against working by hand."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, OneClassSVM

from svmdesk.data.lesson import MAX_CAPTION_LINES, MAX_CONTROLS, MAX_TITLE_LENGTH, control_applies
from svmdesk.drawing.captions.formula import typeset
from svmdesk.drawing.captions.layout import caption_hints
from svmdesk.drawing.shapes.primitives import Text
from svmdesk.drawing.slide import figure_parts
from svmdesk.phrasing.captions import Formula
from svmdesk.runtime.progress import no_progress
from svmdesk.workspace.slides import answered_slide
from svmdesk.workspace.theory import theory_sections
from svmdesk.workspace.unit import open_unit, unit_scene


def shown(title):
    return answered_slide(unit_scene(title), 1, no_progress)


def written(slide):
    """The texts inside the plot, and then those around it."""
    plot, *others = figure_parts(slide, 800, 600, lambda text, size: len(text) * size / 2)[0].shapes
    return [shape.text for shape in (*plot.shapes, *others) if isinstance(shape, Text)]


def points(slide):
    data = slide.figure.analysis.points
    return data.X, data.task.truth


def drawn(sample, **changes):
    rows = [line.split(",") for line in replace(sample, **changes).text.split()[1:]]
    return np.array([row[:2] for row in rows], float), np.array([r[2] == "circle" for r in rows])


def linear(X, y, C=1e6):
    return SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)


def width(model):
    return 2 / np.linalg.norm(model.coef_)


def test_every_scene_and_section_is_well_formed():
    scenes, sections = open_unit().lesson.scenes, theory_sections()
    titles = [scene.script.title for scene in scenes]
    assert len(set(titles)) == len(titles) and {each.scene for each in sections} <= set(titles)
    texts = [scene.script.caption for scene in scenes] + [each.text for each in sections]
    assert [hint for text in texts for hint in caption_hints(text)] == []
    for scene in scenes:
        script = scene.script
        assert len(script.title) <= MAX_TITLE_LENGTH and len(script.controls) <= MAX_CONTROLS
        assert script.caption.count("\n") < MAX_CAPTION_LINES
        exported = script.without_directions.caption
        assert exported and not re.search(r"(?i)\b(drag|click|press|switch|page down)", exported)
        assert all(control_applies(name, scene.document) for name in script.controls)


def test_a_norm_keeps_its_height_beside_a_fraction():
    def tallest(tex):
        glyphs = typeset(Formula(tex, True), {}).glyphs
        return max(np.ptp(np.vstack(glyph.rings)[:, 1]) for glyph in glyphs)

    assert tallest(r"\frac{1}{2} ‖w‖^2 + \frac{1}{2} \|v\|") == pytest.approx(tallest("‖w‖"))


@pytest.mark.parametrize(
    ("title", "by_hand"),  # from w = (1/2, 1/2) and b = −7/2, which the next test checks
    [
        ("The inner product is a projection", {"inner": "4.50", "projection": "6.36"}),
        ("The sign of the score is the class", {"f": "0.750", "distance": "1.06"}),
        ("Why w is perpendicular to the boundary", {"inner": "3.50"}),
        ("Keep every point out of the margin", {"yf": "1.50"}),
        ("How wide is the margin?", {"norm": "0.707", "d": "2.83"}),
        ("Only the support vectors matter", {"support": "3"}),
        ("Slack: paying to break the rule", {"objective": "5.25"}),
        ("The four states of slack", {"xi": "0.500"}),
        ("Slack is the hinge loss", {"xi": "1.50"}),
        ("Each point pushes with its α", {"alpha": "0.750"}),
    ],
)
def test_the_live_values(title, by_hand):
    assert by_hand.items() <= shown(title).values.items()


def test_the_margins():
    rivals = shown("Part 1. Which line is best?")
    X, y = points(rivals)
    widest = linear(X, y)
    assert [*widest.coef_[0], *widest.intercept_] == pytest.approx([0.5, 0.5, -3.5])
    for line in rivals.figure.user_lines:
        assert abs(np.sign(X @ line.w + line.b) @ (2 * y - 1)) == len(y)
    edges = X[list(unit_scene("How wide is the margin?").stage.selected)]
    assert widest.decision_function(edges) == pytest.approx([1, -1])
    assert {"x₊ − x₋", f"{width(widest):.2f}"} <= set(written(shown("How wide is the margin?")))
    alone = linear(X[widest.support_], y[widest.support_])
    assert alone.decision_function(X) == pytest.approx(widest.decision_function(X))
    X, y = points(shown("Part 2. One outlier ruins it"))
    assert (X[-1].tolist(), round(width(linear(X, y)) / width(widest), 1)) == ([2, 3], 0.1)
    assert linear(X, y, 1).predict(X[-1:]) != y[-1]
    X, y = points(shown("The four states of slack"))
    soft = linear(X, y, 1)
    slack = np.maximum(0, 1 - (2 * y - 1) * soft.decision_function(X))
    assert set(slack.round(6)) == {0, 0.5, 1, 1.5, 2}
    assert soft.dual_coef_[0, list(soft.support_).index(15)] == pytest.approx(-0.75)
    X, y = points(priced := shown("C is the price of slack"))
    widths = [width(linear(X, y, C)) for C in (0.02, 0.2, 2, 20)]
    assert float(priced.values["d"]) == pytest.approx(widths[0], abs=0.005)
    assert (np.diff(np.log(widths)) < -0.4).all()


def test_the_lifts():
    def lift(a, b):
        return np.array([1, 2**0.5 * a, 2**0.5 * b, a * a, b * b, 2**0.5 * a * b])

    terms = " + ".join(f"{term:.0f}" for term in lift(1, 2) * lift(3, 1))
    caption = unit_scene("The lift φ, written out").script.caption
    assert f"{terms} = {lift(1, 2) @ lift(3, 1):.0f} = (5 + 1)^2" in caption
    X, y = points(lifted := shown("Part 4. When no line will do, lift"))
    margin = lifted.figure.analysis.machine.solution.margin
    assert margin == pytest.approx(width(linear(np.hstack([X, X**2]), y)), rel=1e-5)
    bumps = shown("RBF: a bump on each support vector")
    assert bumps.highlights.selected[0] in SVC(C=10, gamma=2).fit(*points(bumps)).support_


def test_generalisation():
    def unseen_error(sample, gamma, **changes):
        model = SVC(C=10, gamma=gamma, tol=1e-6).fit(*drawn(sample, **changes))
        return 1 - model.score(*drawn(replace(sample, **changes).unseen))

    slide = shown("Part 5. Overfitting")
    sample = slide.scene.document.sample
    error = unseen_error(sample, 100)
    assert slide.values == {"errors": "0", "n": "60", "unseen": f"{error:.1%}"}
    assert unseen_error(sample, 0.5) < min(error / 2, unseen_error(sample, 0.01))
    sample = unit_scene("More data steady the curve").document.sample
    few, many = (
        [unseen_error(sample, 1, size=size, seed=seed) for seed in range(4)] for size in (12, 200)
    )
    assert max(many) < min(few) and np.ptp(many) < np.ptp(few) / 2
    sample = unit_scene("Noise sets the limit").document.sample
    assert unseen_error(sample, 1) < 0.02
    assert min(unseen_error(sample, gamma, noise=1) for gamma in (0.01, 0.1, 1, 10)) > 0.25
    roc = shown("The ROC curve shows every threshold")
    assert "ξ" not in " ".join(written(roc))  # its marks for slack are hidden
    held_out = roc.results.evaluation.held_out
    auc = roc_auc_score(points(roc)[1], held_out.scores)
    assert roc.values["auc"] == f"{auc:.3f}"
    X, y = drawn(roc.scene.document.sample, noise=4)
    assert roc_auc_score(y, linear(X, y, 1).decision_function(X)) < auc - 0.1


def test_the_votes_on_the_probe():
    slide = shown("Part 6. Several classes vote")
    model = SVC(kernel="linear", decision_function_shape="ovo").fit(*points(slide))
    names, expected = ("setosa", "versicolor", "virginica"), []
    scores = model.decision_function([slide.scene.stage.probe])[0]
    for (first, second), score in zip(((0, 1), (0, 2), (1, 2)), scores, strict=True):
        expected += [f"{names[first]} or {names[second]}?", names[first if score > 0 else second]]
    assert "|".join(expected) in "|".join(written(slide))


def test_the_tubes_and_the_one_class():
    X, y = points(shown("Regression: a tube instead of a margin"))
    higher = y + 3 * (y == y.max())
    slopes = [SVR(kernel="linear", epsilon=0.5, tol=1e-9).fit(X, t).coef_ for t in (y, higher)]
    assert slopes[0] == pytest.approx(slopes[1], abs=1e-5)
    assert np.polyfit(X[:, 0], higher, 1)[0] < np.polyfit(X[:, 0], y, 1)[0] - 0.1
    sine = shown("A kernel bends the tube")
    narrow, wide = (
        SVR(C=2, gamma=0.5, epsilon=epsilon, tol=1e-9).fit(*points(sine)) for epsilon in (0.2, 0.5)
    )
    assert int(sine.values["support"]) == len(narrow.support_) > len(wide.support_)
    x = np.linspace(0, 8, 200)
    smooth, wiggly = (
        SVR(C=2, gamma=gamma, epsilon=0.2).fit(*points(sine)).predict(x[:, None]) - np.sin(x)
        for gamma in (0.5, 30)
    )
    assert np.linalg.norm(wiggly) > 1.5 * np.linalg.norm(smooth)
    strays = shown("One class: what is unusual?")
    X = StandardScaler().fit_transform(points(strays)[0])
    model = OneClassSVM(nu=0.1, gamma=0.1, tol=1e-9).fit(X)
    outside, support = (model.decision_function(X) < -1e-6).sum(), len(model.support_)
    assert strays.values == {"outside": str(outside), "support": str(support), "n": "75"}
    assert outside <= 7.5 <= support
