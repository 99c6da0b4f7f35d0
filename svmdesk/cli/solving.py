"""Steps that the commands share: training, reporting why it failed, and saving a project."""

import sys
from argparse import Namespace

from svmdesk.analysis.analysis import Analysis, solved, unsolved
from svmdesk.cli import json_output
from svmdesk.cli.remedies import notes_with_options
from svmdesk.data.document import Document
from svmdesk.data.project import Project
from svmdesk.data.view_state import ViewState
from svmdesk.data.wording import first_few
from svmdesk.formats.overwriting import PROJECT, check_target
from svmdesk.formats.saved.project import is_project, save_project
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.tasks.classification import Classification
from svmdesk.phrasing.remarks import no_hard_margin, overlap_reason, unproved_note
from svmdesk.phrasing.table_notes import table_notes

_OVERLAP_STATUS = 3


def solve_or_raise(document: Document) -> Analysis:
    """Train. The result has a model, or proof that no hard margin exists. Otherwise raise."""
    analysis = solved(unsolved(document))
    if isinstance(analysis.outcome, InputError):
        message = " ".join([str(analysis.outcome), *notes_with_options(table_notes(analysis))])
        raise InputError(message, analysis.outcome.remedy).about(document.table.name)
    if isinstance(analysis.outcome, NotCertified):
        raise NotCertified(*notes_with_options([unproved_note(document)]))
    return analysis


def require_a_pair(document: Document, view: ViewState, what: str) -> None:
    """Raise InputError unless there are two classes, or a pair of them is selected."""
    if (task := document.plan.task_type) is not Classification:
        message = f"checking {what} needs two classes, so it does not apply to {task.TITLE}."
        raise InputError(message, Remedy("classify")).about(document.table.name)
    analysis = (
        unsolved(document).with_pair(view.pair) if document.plan.has_several_classes else None
    )
    if analysis is not None and analysis.pair is None:
        classes = first_few(analysis.all_points.classification.classes)
        message = f"checking {what} needs two classes, and it has {classes}."
        raise InputError(message, Remedy("classes")).about(document.table.name)


def report_overlap(analysis: Analysis, proof: NotSeparable, arguments: Namespace) -> int:
    """Print why no hard margin exists, and return the exit status."""
    if arguments.json:
        print(json_output.overlap(analysis, proof))
    reason = overlap_reason(analysis.points, proof, analysis.document.settings)
    (sentence,) = notes_with_options([no_hard_margin(analysis, f"No hard margin exists: {reason}")])
    print(f"svmdesk: {analysis.table.name}: {sentence}", file=sys.stderr)
    return _OVERLAP_STATUS


def check_save_target(arguments: Namespace) -> None:
    """Refuse a --save that would replace anything but a project."""
    if arguments.save is not None:
        table = None if is_project(arguments.file) else arguments.file
        check_target(arguments.save, PROJECT, [table, arguments.test])


def save_if_asked(arguments: Namespace, project: Project) -> None:
    if arguments.save is not None:
        check_save_target(arguments)  # again, as a file may have appeared during a long search
        save_project(arguments.save, project)
