"""Draws a generated example again, with other noise, another size or another seed."""

from dataclasses import replace
from typing import Any

from svmdesk.data.document import Document
from svmdesk.data.edits import Edits
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.samples import MAX_SEED
from svmdesk.formats.tables.registry import read_text
from svmdesk.workspace.workspace import Workspace


def resampled(document: Document, **values: Any) -> Document:
    """The document with these fields of its Sample changed. The new points replace any edits."""
    assert document.sample is not None
    sample, plan = replace(document.sample, **values), document.plan
    table = read_text(sample.text, document.table.name)
    if not set(plan.classes) <= {"circle", "square"}:  # one was renamed or added
        plan = replace(guess_plan(table, Request(task=plan.task)).plan, validation=plan.validation)
    edits = document.edits
    if edits.added or edits.patches or len(edits.removed):
        edits = Edits()
    return replace(document, table=table, plan=plan, edits=edits, sample=sample)


def change_sample(workspace: Workspace, title: str, gesture: object = None, **values: Any) -> None:
    sample = workspace.document.sample
    if sample is not None and replace(sample, **values) != sample:
        workspace.change(title, resampled(workspace.document, **values), gesture)


def draw_new_sample(workspace: Workspace) -> None:
    if (sample := workspace.document.sample) is not None:
        change_sample(workspace, "Draw a new sample", seed=sample.seed % MAX_SEED + 1)
