"""The five commands."""

import sys
from argparse import Namespace

from svmdesk.analysis.analysis import NEEDS_A_W, Analysis, solved, unsolved
from svmdesk.analysis.prediction import predict
from svmdesk.analysis.verdict import judge
from svmdesk.cli import json_output, reports
from svmdesk.cli.loading import load_document, load_table
from svmdesk.cli.remedies import worded
from svmdesk.data.document import Document, ViewState
from svmdesk.data.wording import first_few
from svmdesk.export.spreadsheet import prediction_csv
from svmdesk.formats.atomic import protect_sources
from svmdesk.formats.project import is_project, load_project, save_project
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.learning.sweep import sweep
from svmdesk.model.progress import unwatched
from svmdesk.phrasing.notation import parse_number, parse_vector
from svmdesk.phrasing.prediction import prediction_summary
from svmdesk.phrasing.remarks import no_hard_margin, overlap_reason, unproved
from svmdesk.phrasing.table_notes import reading_notes, table_notes

_OVERLAP_STATUS = 3


def run_command(arguments: Namespace) -> int:
    command = {"fit": _fit, "check": _check, "tune": _tune, "predict": _predict, "export": _export}
    return command[arguments.command](arguments)


def _solved(document: Document) -> Analysis:
    """An analysis that has a fit or an overlap."""
    analysis = solved(unsolved(document))
    if isinstance(analysis.outcome, InputError):
        message = " ".join([str(analysis.outcome), *worded(table_notes(analysis))])
        raise InputError(message, analysis.outcome.remedy).about(document.table.name)
    if isinstance(analysis.outcome, NotCertified):
        raise NotCertified(*worded([unproved(document.settings)]))
    return analysis


def _require_a_pair(document: Document, view: ViewState, what: str) -> None:
    analysis = (
        unsolved(document).looking_at(view.pair) if document.choices.has_several_classes else None
    )
    if analysis is not None and analysis.pair is None:
        classes = first_few(analysis.everyone.classes)
        message = f"{what} can only be for two classes, and it has {classes}."
        raise InputError(message, Remedy("classes")).about(document.table.name)


def _overlap(analysis: Analysis, proof: NotSeparable, arguments: Namespace) -> int:
    if arguments.json:
        print(json_output.overlap(analysis.points, proof))
    reason = overlap_reason(analysis.points, proof, analysis.document.settings)
    (sentence,) = worded([no_hard_margin(analysis, f"No hard margin exists: {reason}")])
    print(f"svmdesk: {analysis.table.name}: {sentence}", file=sys.stderr)
    return _OVERLAP_STATUS


def _fit(arguments: Namespace) -> int:
    document, view = load_document(arguments)
    analysis = _solved(document)
    if arguments.save is not None:
        protect_sources(
            arguments.save,
            document.table.name,
            None if is_project(arguments.file) else arguments.file,
        )
        save_project(arguments.save, document, view)
    if analysis.overlap is not None:
        return _overlap(analysis, analysis.overlap, arguments)
    print((json_output if arguments.json else reports).fit(analysis))
    return 0


def _check(arguments: Namespace) -> int:
    b = parse_number(arguments.b)
    document, view = load_document(arguments)
    _require_a_pair(document, view, "a w and b")
    if not document.settings.is_linear:
        raise InputError(NEEDS_A_W, Remedy("linear"))
    analysis = _solved(document).looking_at(view.pair)
    w = parse_vector(arguments.w, analysis.points.features, "--w")
    if analysis.overlap is not None:
        return _overlap(analysis, analysis.overlap, arguments)
    judgement = judge(analysis.required_linear(), w, b)
    print((json_output if arguments.json else reports).check(analysis, judgement))
    return 0


def _tune(arguments: Namespace) -> int:
    from tqdm import tqdm

    if arguments.folds < 2:
        raise InputError("--folds must be 2 or more.")
    document = load_document(arguments)[0]
    analysis = unsolved(document)
    if min(analysis.dataset.sizes) < 2:
        raise InputError(
            f"{document.table.name}: a class has fewer than 2 usable rows, so none can be held "
            "out. Add rows, or choose other classes."
        )
    layout = "Choosing C {percentage:3.0f}% {bar} {remaining}"
    with tqdm(total=1.0, bar_format=layout, leave=False, disable=None) as bar:

        def watch(fraction: float | None) -> None:
            bar.update((fraction or 0) - bar.n)

        result = sweep(analysis.dataset, document.settings, arguments.folds, watch)
    print((json_output if arguments.json else reports).tune(analysis, result))
    return 0


def _predict(arguments: Namespace) -> int:
    if arguments.project.is_file() and not is_project(arguments.project):
        raise InputError(
            f"{arguments.project.name}: it is not a project. "
            "Make one with “svmdesk fit FILE --save PROJECT.svmdesk”."
        )
    analysis = _solved(load_project(arguments.project)[0])
    if analysis.overlap is not None:
        return _overlap(analysis, analysis.overlap, arguments)
    table = load_table(arguments, verbatim=True)
    prediction = predict(analysis, table)
    sys.stdout.writelines(prediction_csv(prediction))
    notes = [note for note in reading_notes(table) if note.remedy]
    print(prediction_summary(prediction), *worded(notes), file=sys.stderr)
    return 0


def _export(arguments: Namespace) -> int:
    from svmdesk.export.registry import ENDINGS, HANDOUTS, is_drawn, write_text_export

    path, kind = arguments.output, arguments.kind
    drawn = is_drawn(kind, path)
    document, view = load_document(arguments)
    protect_sources(path, document.table.name, arguments.file)
    if kind in HANDOUTS:
        _require_a_pair(document, view, f"a {kind}")
    analysis = _solved(document)
    if len(ENDINGS[kind]) > 1:
        analysis = analysis.looking_at(view.pair)
    # A figure or a sheet can show why there is no hard margin; points and a model need a rule.
    if analysis.overlap is None or len(ENDINGS[kind]) > 1:
        if drawn:
            from svmdesk.view.painting.pages import export_without_window

            export_without_window(path, kind, analysis, view)
        else:
            if remark := write_text_export(path, kind, analysis, unwatched):
                print(remark, file=sys.stderr)
    return 0 if analysis.overlap is None else _overlap(analysis, analysis.overlap, arguments)
