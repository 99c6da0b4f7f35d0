"""The ROC tab of three or more classes."""

from svmdesk.drawing.shapes.primitives import Text


def test_each_of_several_classes_has_a_named_curve_and_its_auc(user):
    rows = (f"{10 * k + i / 4},{i / 8},{name}\n" for k, name in enumerate("abc") for i in range(5))
    user.drop("u,v,kind\n" + "".join(rows))
    page = user.evaluation("ROC")
    assert page.tabs.isTabVisible(page.tabs.indexOf(page.roc))
    texts = {shape.text for shape in page.roc.chart.drawn().shapes if isinstance(shape, Text)}
    assert {f"{name}: AUC=1.000" for name in "abc"} <= texts
    assert page.roc.classes.model().index(2, 1).data() == "1.000"
