"""The forms in which the rule can be copied."""

from collections.abc import Callable

from svmdesk.analysis.analysis import Analysis
from svmdesk.export.rule.formula import as_formula
from svmdesk.export.rule.python import as_python
from svmdesk.export.rule.readable import as_latex, as_text

FORMS: dict[str, Callable[[Analysis], str]] = {
    "Plain text": as_text,
    "Python": as_python,
    "Spreadsheet formula": as_formula,
    "LaTeX": as_latex,
}
KERNEL_FORMS = ("Python",)  # the others need w, which a kernel model lacks
