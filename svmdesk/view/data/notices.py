"""Sorts what there is to say of a table into questions, warnings on the model, and plain facts."""

from collections.abc import Iterator

from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.note import Note
from svmdesk.view.picture.notices import (
    Notice,
    Offer,
    asks_the_user,
    doubt_question,
    obstacle_to,
    offers_of,
    stopped_notice,
)
from svmdesk.view.shell.remedies import SHOW_DATA
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace


def questions(workspace: Workspace) -> Iterator[Notice]:
    """What the user must decide about the table."""
    for doubt in workspace.document.doubts:
        yield doubt_question(doubt, workspace)
    for note in _table_notes(workspace):
        if asks_the_user(note):
            yield with_buttons(note, workspace)


def model_warnings(workspace: Workspace, evaluator: Evaluator) -> Iterator[Notice]:
    """What keeps the model from being solved or evaluated, or makes its score doubtful."""
    yield from stopped_notice(workspace)
    if (
        not workspace.trainer.is_current
        or workspace.view.answer_hidden
        or workspace.document.is_blank
    ):
        return
    figure, notes = workspace.figure, list[Note]()
    if (obstacle := obstacle_to(figure.analysis.with_pair(None))) is not None:
        notes.append(obstacle)
    elif (refusal := evaluator.refusal) is not None:
        notes.append(Note(str(refusal), refusal.remedy))
    if (evaluation := evaluator.evaluation) is not None:
        notes += [note for note in phrasing_of(evaluation).notes if note.urgent]
    for note in notes:
        yield with_buttons(note, workspace)
    for note in figure.remarks:
        if note.brief and note.remedies and note not in notes:
            yield Notice(note.brief, offers_of(note.remedies, workspace), quiet=not note.urgent)


def next_step(workspace: Workspace, evaluator: Evaluator) -> Notice:
    """What the banner says while there is nothing to decide."""
    if (evaluation := evaluator.evaluation) is not None:
        lead = phrasing_of(evaluation).lead
        text = f"{lead.sentence} {lead.verdict}".strip()
        return Notice(
            text, (Offer("Evaluate", "evaluate"), Offer("Predict", "predict")), quiet=True
        )
    if workspace.document.is_blank:
        offer = Offer("Add points", "picture")
        return Notice("Choose what is predicted, and then add points.", (offer,), quiet=True)
    return Notice("Check what is predicted, and the role of each column below.", quiet=True)


def facts(workspace: Workspace) -> Iterator[Notice]:
    """How the table was read, and what was filled, skipped or left out."""
    for note in _table_notes(workspace):
        if not asks_the_user(note):
            yield with_buttons(note, workspace, quiet=True)


def with_buttons(note: Note, workspace: Workspace, *, quiet: bool = False) -> Notice:
    """The note with its offers, but none that would only lead to the Data page."""
    offers = offers_of(note.remedies, workspace)
    return Notice(note.text, tuple(each for each in offers if each.title != SHOW_DATA), quiet)


def _table_notes(workspace: Workspace) -> list[Note]:
    figure = workspace.figure
    return figure.table_notes if figure.analysis.document.table is workspace.document.table else []
