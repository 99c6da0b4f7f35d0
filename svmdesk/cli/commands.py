"""The five commands."""

import sys
from argparse import Namespace

from svmdesk.analysis.analysis import unsolved
from svmdesk.analysis.prediction import predict
from svmdesk.cli import json_output, reports
from svmdesk.cli.check import run_check
from svmdesk.cli.loading import load_document, load_table
from svmdesk.cli.remedies import worded
from svmdesk.cli.solving import report_overlap, require_a_pair, solved_or_refused
from svmdesk.export.spreadsheet import prediction_csv
from svmdesk.formats.atomic import protect_sources
from svmdesk.formats.project import is_project, load_project, save_project
from svmdesk.model.errors import InputError
from svmdesk.model.judging.sweep import sweep
from svmdesk.model.progress import unwatched
from svmdesk.phrasing.prediction import prediction_summary
from svmdesk.phrasing.table_notes import reading_notes


def run_command(arguments: Namespace) -> int:
    if arguments.command == "exercise":  # late, as the others start sooner without the sheets
        from svmdesk.cli.exercise import run_exercise

        return run_exercise(arguments)
    command = {
        "fit": _fit,
        "check": run_check,
        "tune": _tune,
        "predict": _predict,
        "export": _export,
    }
    return command[arguments.command](arguments)


def _fit(arguments: Namespace) -> int:
    document, view = load_document(arguments)
    analysis = solved_or_refused(document)
    if arguments.save is not None:
        protect_sources(
            arguments.save,
            document.table.name,
            None if is_project(arguments.file) else arguments.file,
        )
        save_project(arguments.save, document, view)
    if analysis.overlap is not None:
        return report_overlap(analysis, analysis.overlap, arguments)
    print((json_output if arguments.json else reports).fit(analysis))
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
    analysis = solved_or_refused(load_project(arguments.project)[0])
    if analysis.overlap is not None:
        return report_overlap(analysis, analysis.overlap, arguments)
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
        require_a_pair(document, view, f"a {kind}")
    analysis = solved_or_refused(document)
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
    return 0 if analysis.overlap is None else report_overlap(analysis, analysis.overlap, arguments)
