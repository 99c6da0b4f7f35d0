"""The content of a report: one sentence first, then the details, the plan and the model."""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

import svmdesk
from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.curves import top_dependences
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.document import Document
from svmdesk.data.edits import changed_rows
from svmdesk.data.view_state import ViewState
from svmdesk.data.wording import counted, first_few, listed
from svmdesk.drawing.charts.dependence import dependence_charts
from svmdesk.drawing.charts.evaluation import what_matters
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.page import Page, page_of
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import Style
from svmdesk.export.report.details import held_out_details
from svmdesk.export.report.parts import Block, ChartRow, FactList, Paragraph, Report, TableBlock
from svmdesk.export.report.plan import column_roles
from svmdesk.phrasing.evaluations.dependence import (
    METHOD,
    NOTHING_MATTERS,
    caution_about,
    dependence_sentence,
)
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.kernels import kernel_formula
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.remarks import certificate_sentence
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.target import target_sentence
from svmdesk.phrasing.telling_words import WORDS_HEADING, word_rows
from svmdesk.phrasing.tuning import (
    choice_sentence,
    comparison_header,
    comparison_rows,
    outdated_choice_sentence,
)
from svmdesk.runtime.progress import Progress, no_progress

_MAX_NAMES = 26
_MAX_NOTES = 8
_CURVES, _MOST_BARS = 4, 8
_ADVICE = {  # a page has no buttons
    "balanced": "Balancing the classes usually mends that.",
    "search": "Find best model may mend that.",
}
_PICTURE_HEIGHT = 300  # pixels
_MAX_NOTE_LENGTH = 420  # characters
_SELECTION_BIAS_NOTE = (
    "This report's score is corrected for the choice of the model. “svmdesk evaluate” gives that "
    "score for the saved project. For the table alone, it gives the uncorrected score."
)


def report_of(
    evaluation: Evaluation, commands: Sequence[str], progress: Progress = no_progress
) -> Report:
    """`evaluation` must be explained. `commands` are lines that reproduce it. Thread-safe."""
    title = phrasing_of(evaluation).title
    byline = (
        f"A support vector machine, by svmdesk {svmdesk.__version__}, {date.today().isoformat()}"
    )
    parts = [
        Paragraph(title, "title"),
        *_score_section(evaluation),
        Paragraph("On rows that it had not seen", "heading"),
        *held_out_details(evaluation),
        *_columns_section(evaluation, progress),
        *_words_section(evaluation),
        *_plan_section(evaluation),
        *_model_section(evaluation),
        *_picture(evaluation.analysis),
        Paragraph("To reproduce this", "heading"),
        *(Paragraph(command, "code") for command in commands),
    ]
    if not commands:
        parts.append(Paragraph("No command gives this model, as it was not saved as a project."))
    elif evaluation.search is not None:
        parts.append(Paragraph(_SELECTION_BIAS_NOTE, "faint"))
    return Report(title, [*parts, Paragraph(byline, "faint")])


def _score_section(evaluation: Evaluation) -> Iterator[Block]:
    wording = phrasing_of(evaluation)
    yield Paragraph(wording.lead.sentence, "lead")
    yield Paragraph(wording.lead.headline, "score")
    if edits := _edit_counts(evaluation.analysis.document):
        yield Paragraph(f"This score comes from edited data: {listed(edits)}.", "warning")
    notes = sorted(wording.notes, key=lambda note: not note.urgent)[:_MAX_NOTES]
    for note in notes:
        advice = _ADVICE.get(note.remedy.setting, "") if note.remedy else ""
        text = f"{_truncated(note.text)} {advice}".rstrip()
        yield Paragraph(text, "warning" if note.urgent else "plain")
    yield Paragraph(f"{wording.method} {wording.BASELINE}".rstrip(), "faint")


def _columns_section(evaluation: Evaluation, progress: Progress) -> Iterator[Block]:
    """The columns' ranking, and the curves of the first few."""
    if (ranking := what_matters(evaluation)) is None or evaluation.importance is None:
        return
    yield Paragraph("The columns", "heading")
    if evaluation.importance.is_of_a_constant:
        yield Paragraph(NOTHING_MATTERS)
        return
    dependences = top_dependences(evaluation, _CURVES, progress)
    bars = min(len(evaluation.importance.names), _MOST_BARS)
    yield ChartRow({"What matters": ranking}, 72 + 17 * bars)
    yield Paragraph(caution_about(evaluation.importance), "faint")
    if not dependences:
        return
    yield Paragraph("How the prediction follows the top columns", "heading")
    charts = list(dependence_charts(evaluation, dependences).items())
    height = 210 if evaluation.analysis.has_several_classes else 185
    for first in range(0, len(charts), 2):
        yield ChartRow(dict(charts[first : first + 2]), height)
    yield Paragraph(dependence_sentence(evaluation, dependences[0]))
    yield Paragraph(METHOD, "faint")


def _edit_counts(document: Document) -> list[str]:
    """How the points differ from the table that was read, such as “2 points moved”."""
    table, edits, plan = document.table, document.edits, document.plan
    deleted = int(np.count_nonzero(edits.removed < len(table.lines)))
    counts = {
        "moved": len(changed_rows(table, edits, plan.features)),
        "relabelled": len(changed_rows(table, edits, [] if plan.label is None else [plan.label])),
        "deleted": deleted,
        "added": edits.added - (len(edits.removed) - deleted),
    }
    return [f"{counted(count, 'point')} {verb}" for verb, count in counts.items() if count]


def _plan_section(evaluation: Evaluation) -> Iterator[Block]:
    analysis, data = evaluation.analysis, evaluation.analysis.dataset
    rows = ", ".join(filter(None, [f"{data.count:,}", phrasing_of(evaluation).labels]))
    plan, columns = analysis.document.plan, counted(len(data.columns), "column")
    if analysis.selects_columns:
        columns += f", selected from the features: {first_few(data.columns, _MAX_NAMES)}"
    entries = [
        ("Predicts", target_sentence(plan, analysis.table)),
        ("From", f"{columns}."),
        ("Rows", f"{rows}."),
        *[("Folds", plan.validation_reason.sentence)] * (evaluation.test is None),
    ]
    found = (note.text for note in table_notes(analysis, holds_out=evaluation.test is None))
    notes = [text for text in found if ("Folds", text) not in entries]
    notes = notes or ["Nothing was left out or filled."]
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES - 1 :] = [f"And {counted(len(notes) - _MAX_NOTES + 1, 'more note')}."]
    entries += [("" if index else "Notes", text) for index, text in enumerate(notes)]
    yield Paragraph("The plan", "heading")
    yield FactList([(name, _truncated(text)) for name, text in entries])
    yield from column_roles(analysis)


def _model_section(evaluation: Evaluation) -> Iterator[Block]:
    analysis, wording = evaluation.analysis, phrasing_of(evaluation)
    model, settings = analysis.required_model(), analysis.document.settings
    features = ["on standardised numbers" if settings.standardize else "in the file's units"]
    features += ["with the classes balanced"] if settings.balanced else []
    machine = f"{wording.model}, {listed(features)}."
    if model.kernel is not None:
        machine += f" K(x, z) = {kernel_formula(model.kernel)}."
    fit = (
        f"{counted(len(model.support), 'support vector')}; objective "
        f"{number(model.objective, 6)}; {wording.training}."
    )
    proof = certificate_sentence(model, analysis.with_pair(None).exact)
    entries = [("Machine", machine), ("Prediction", wording.rule), ("Fit", fit), ("Proof", proof)]
    search = analysis.document.current_search
    if search is None and analysis.document.search is not None:
        entries.append(("Choice", outdated_choice_sentence(analysis.document.search)))
    yield Paragraph("The model", "heading")
    yield FactList(entries if search is None else [*entries, ("Choice", choice_sentence(search))])
    if search is not None:
        yield TableBlock(comparison_header(search), comparison_rows(search), range(1, 2))


def _words_section(evaluation: Evaluation) -> Iterator[Block]:
    if rows := word_rows(evaluation.analysis.required_model()):
        yield Paragraph(WORDS_HEADING, "heading")
        yield TableBlock(("for", "strongest first"), rows, range(0), (25, 75))


def _picture(analysis: Analysis) -> Iterator[Block]:
    """The picture of a regression or of outliers.

    Actual against predicted is left out, as an earlier section has it for held-out rows.
    """
    if analysis.has_classes or (figure := figure_of(analysis)).plane.kind is PlaneKind.ACTUAL:
        return

    def draw(box: Box, style: Style) -> Page:
        view = ViewState(ranges=figure.ranges, equal_axes=False)  # the box is wide and low
        return page_of(
            figure, view, style.measure, width=box.width, height=box.height, zoom=style.zoom
        )

    yield ChartRow({"The model on its training rows": draw}, _PICTURE_HEIGHT)


def _truncated(text: str) -> str:
    return textwrap.shorten(text, _MAX_NOTE_LENGTH, placeholder=" …")
