"""The content of a report: the held-out score first, then the data, the model and the details."""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

import svmdesk
from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import Evaluation
from svmdesk.data.document import Document
from svmdesk.data.edits import changed_rows
from svmdesk.data.wording import counted, listed
from svmdesk.drawing.charts.confusion import confusion_chart
from svmdesk.drawing.charts.evaluation import ROC, class_roc_chart, threshold_charts, what_matters
from svmdesk.export.report.parts import Block, ChartRow, FactList, Paragraph, Report, TableBlock
from svmdesk.phrasing import evaluation as wording
from svmdesk.phrasing.kernels import kernel_formula
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.remarks import certificate_sentence
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.tuning import (
    choice_sentence,
    comparison_rows,
    model_name,
    outdated_choice_sentence,
    score_name,
)

_MAX_NAMES = 26
_MAX_CLASS_ROWS = 8
_MAX_NOTES = 8
_MAX_NOTE_LENGTH = 420  # characters
_SELECTION_BIAS_NOTE = (
    "From a table, this gives the uncorrected score. The corrected one comes from the project, or "
    "from “svmdesk best” or “svmdesk tune” on the same columns."
)


def report_of(evaluation: Evaluation, commands: Sequence[str]) -> Report:
    """`evaluation` must include the columns' importance. `commands` are lines that reproduce it."""
    analysis = evaluation.analysis
    title = f"Predicting {analysis.dataset.task.label} in {analysis.table.name}"
    byline = (
        f"A support vector machine, by svmdesk {svmdesk.__version__}, {date.today().isoformat()}"
    )
    parts = [
        Paragraph(title, "title"),
        Paragraph(byline, "faint"),
        *_score_section(evaluation),
        *_data_section(analysis),
        *_model_section(evaluation),
        *_held_out_section(evaluation),
        Paragraph("To reproduce this", "heading"),
        *(Paragraph(command, "code") for command in commands),
    ]
    if not commands:
        parts.append(Paragraph("No command gives this model, as it was not saved as a project."))
    elif evaluation.search is not None:
        parts.append(Paragraph(_SELECTION_BIAS_NOTE, "faint"))
    return Report(title, parts)


def _score_section(evaluation: Evaluation) -> Iterator[Block]:
    yield Paragraph(f"{wording.headline(evaluation)}.", "verdict")
    if edits := _edit_counts(evaluation.analysis.document):
        yield Paragraph(f"This score comes from edited data: {listed(edits)}.", "warning")
    yield Paragraph(
        f"{wording.method_sentence(evaluation)} The baseline always predicts the majority class."
    )
    if guessing := wording.guessing_verdict(evaluation):
        yield Paragraph(guessing, "warning")
    for note in wording.evaluation_notes(evaluation)[:_MAX_NOTES]:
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


def _data_section(analysis: Analysis) -> Iterator[Block]:
    data = analysis.dataset
    class_sizes = [
        f"{name} ({size:,})"
        for name, size in zip(data.classification.classes, data.classification.sizes, strict=True)
    ]
    columns = listed(data.columns[:_MAX_NAMES], len(data.columns))
    entries = [
        (
            "Rows",
            f"{data.count:,}, in the classes {listed(class_sizes[:_MAX_NAMES], len(class_sizes))}.",
        ),
        ("Columns", f"{len(data.columns):,} used: {columns}."),
    ]
    notes = [note.text for note in table_notes(analysis)] or ["Nothing was left out or filled."]
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES - 1 :] = [f"And {counted(len(notes) - _MAX_NOTES + 1, 'more note')}."]
    entries += [("" if index else "Notes", text) for index, text in enumerate(notes)]
    yield Paragraph("The data", "heading")
    yield FactList([(name, _truncated(text)) for name, text in entries])


def _model_section(evaluation: Evaluation) -> Iterator[Block]:
    analysis = evaluation.analysis
    classifier, settings = analysis.required_classifier(), analysis.document.settings
    features = ["on standardised numbers" if settings.standardize else "in the file's units"]
    features += ["with the classes balanced"] if settings.balanced else []
    machine = f"{model_name(settings)}, {listed(features)}."
    if classifier.kernel is not None:
        machine += f" K(x, z) = {kernel_formula(classifier.kernel)}."
    if len(classifier.classes) == 2:
        rule = (
            f"“{classifier.classes[1]}” where the score is at least {number(classifier.threshold)}."
        )
    else:
        rule = f"The vote of {len(classifier.machines)} machines, one for each pair of classes."
    fit = (
        f"{counted(len(classifier.support), 'support vector')}; objective "
        f"{number(classifier.objective, 6)}; accuracy on the training rows "
        f"{percent(classifier.confusion.accuracy)}."
    )
    proof = certificate_sentence(classifier, analysis.with_pair(None).exact)
    entries = [("Machine", machine), ("Prediction", rule), ("Fit", fit), ("Proof", proof)]
    search = analysis.document.current_search
    if search is None and analysis.document.search is not None:
        entries.append(("Choice", outdated_choice_sentence(analysis.document.search)))
    yield Paragraph("The model", "heading")
    yield FactList(entries if search is None else [*entries, ("Choice", choice_sentence(search))])
    if search is not None:
        header = "model", f"{score_name(settings.balanced)} in the search", ""
        yield TableBlock(header, comparison_rows(search), range(1, 2))


def _held_out_section(evaluation: Evaluation) -> Iterator[Block]:
    held_out, confusion = evaluation.held_out, evaluation.held_out.confusion
    rows, classes = wording.class_rows(held_out), held_out.rows.classification.classes
    text = wording.figures_sentence(evaluation)
    if len(rows) > _MAX_CLASS_ROWS:
        rows = [rows[index] for index in np.argsort(confusion.recalls)[:_MAX_CLASS_ROWS]]
        text += f" These {len(rows)} of the {len(classes)} classes have the lowest recall."
    if evaluation.calibration is not None:
        threshold = evaluation.analysis.document.settings.threshold
        text += f" {wording.probability_sentence(evaluation.calibration, threshold, classes)}"
        text += f" {wording.saving_sentence(held_out, evaluation.calibration, threshold)}".rstrip()
    yield Paragraph("On rows that it had not seen", "heading")
    yield Paragraph(text)
    yield TableBlock(("class", "rows", "precision", "recall"), rows, range(1, 4))
    matrix = {"Confusion matrix": confusion_chart(confusion, classes)}
    matters = {"What matters": chart} if (chart := what_matters(evaluation)) else {}
    if len(classes) > _MAX_CLASS_ROWS:
        yield ChartRow(matrix, min(520, 90 + 14 * len(classes)))
        yield ChartRow(matters, 300)
    else:
        yield ChartRow(matrix | matters, 280)
    if (curves := class_roc_chart(evaluation)) is not None:
        yield ChartRow({ROC: curves}, 300)
    charts = list(threshold_charts(evaluation).items())
    for first in range(0, len(charts), 2):
        yield ChartRow(dict(charts[first : first + 2]), 225)


def _truncated(text: str) -> str:
    return textwrap.shorten(text, _MAX_NOTE_LENGTH, placeholder=" …")
