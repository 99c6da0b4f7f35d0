"""The content of a report: the held-out score first, then the data, the model and the details."""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

import svmdesk
from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.document import Document
from svmdesk.data.edits import changed_rows
from svmdesk.data.view_state import ViewState
from svmdesk.data.wording import counted, listed
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.drawing.picture.page import Page, page_of
from svmdesk.drawing.picture.plane import PlaneKind
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import Style
from svmdesk.export.report.details import held_out_details
from svmdesk.export.report.parts import Block, ChartRow, FactList, Paragraph, Report, TableBlock
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.kernels import kernel_formula
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.remarks import certificate_sentence
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.telling_words import WORDS_HEADING, word_rows
from svmdesk.phrasing.tuning import (
    choice_sentence,
    comparison_header,
    comparison_rows,
    outdated_choice_sentence,
)

_MAX_NAMES = 26
_MAX_NOTES = 8
_PICTURE_HEIGHT = 340  # pixels
_MAX_NOTE_LENGTH = 420  # characters
_SELECTION_BIAS_NOTE = (
    "This report's score is corrected for the choice of the model. “svmdesk evaluate” gives that "
    "score for the saved project. For the table alone, it gives the uncorrected score."
)


def report_of(evaluation: Evaluation, commands: Sequence[str]) -> Report:
    """`evaluation` must include the columns' importance. `commands` are lines that reproduce it."""
    title = phrasing_of(evaluation).title
    byline = (
        f"A support vector machine, by svmdesk {svmdesk.__version__}, {date.today().isoformat()}"
    )
    parts = [
        Paragraph(title, "title"),
        Paragraph(byline, "faint"),
        *_score_section(evaluation),
        *_data_section(evaluation),
        *_model_section(evaluation),
        *_picture(evaluation.analysis),
        Paragraph("On rows that it had not seen", "heading"),
        *held_out_details(evaluation),
        *_words_section(evaluation),
        Paragraph("To reproduce this", "heading"),
        *(Paragraph(command, "code") for command in commands),
    ]
    if not commands:
        parts.append(Paragraph("No command gives this model, as it was not saved as a project."))
    elif evaluation.search is not None:
        parts.append(Paragraph(_SELECTION_BIAS_NOTE, "faint"))
    return Report(title, parts)


def _score_section(evaluation: Evaluation) -> Iterator[Block]:
    wording = phrasing_of(evaluation)
    yield Paragraph(f"{wording.headline}.", "verdict")
    if edits := _edit_counts(evaluation.analysis.document):
        yield Paragraph(f"This score comes from edited data: {listed(edits)}.", "warning")
    yield Paragraph(f"{wording.method} {wording.BASELINE}".rstrip())
    if guessing := wording.verdict:
        yield Paragraph(guessing, "warning")
    for note in wording.notes[:_MAX_NOTES]:
        yield Paragraph(_truncated(note.text), "warning" if note.urgent else "plain")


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


def _data_section(evaluation: Evaluation) -> Iterator[Block]:
    analysis, data = evaluation.analysis, evaluation.analysis.dataset
    rows = ", ".join(filter(None, [f"{data.count:,}", phrasing_of(evaluation).labels]))
    columns = listed(data.columns[:_MAX_NAMES], len(data.columns))
    entries = [("Rows", f"{rows}."), ("Columns", f"{len(data.columns):,} used: {columns}.")]
    notes = [note.text for note in table_notes(analysis, holds_out=evaluation.test is None)] or [
        "Nothing was left out or filled."
    ]
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES - 1 :] = [f"And {counted(len(notes) - _MAX_NOTES + 1, 'more note')}."]
    entries += [("" if index else "Notes", text) for index, text in enumerate(notes)]
    yield Paragraph("The data", "heading")
    yield FactList([(name, _truncated(text)) for name, text in entries])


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
        yield FactList(rows)


def _picture(analysis: Analysis) -> Iterator[Block]:
    """The picture of a regression or of outliers.

    Actual against predicted is left out, as the next section has it for held-out rows.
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
