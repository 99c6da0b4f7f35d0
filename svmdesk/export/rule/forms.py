"""The forms in which the rule can be copied."""

from collections.abc import Callable

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.export.rule.formula import as_formula
from svmdesk.export.rule.python import as_python
from svmdesk.export.rule.readable import as_latex, as_text

_MOST_SPARSE_NUMBERS = 5_000_000  # a rule writes out every 0 of its support vectors

FORMS: dict[str, Callable[[Analysis], str]] = {
    "Plain text": as_text,
    "Python": as_python,
    "Spreadsheet formula": as_formula,
    "LaTeX": as_latex,
}


def rule_refusal(analysis: Analysis, form: str) -> str:
    """Why the rule cannot be copied in this form, as a few words for the menu. Empty if it can."""
    if analysis.encoder.has_words:
        return "cannot read free text: export a model file"
    if not (form == "Python" or analysis.document.settings.is_linear):
        return "needs the linear machine's w"
    rows = 1 if analysis.document.settings.is_linear else analysis.all_points.count
    X = analysis.all_points.X
    if not isinstance(X, np.ndarray) and rows * X.shape[1] > _MOST_SPARSE_NUMBERS:
        return "too many features: export a model file"
    return ""
