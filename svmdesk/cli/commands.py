"""Dispatches a command by its name, and implements `fit`, `predict` and `export`."""

import sys
from argparse import Namespace
from dataclasses import replace

from svmdesk.analysis.evaluation import calibration_of
from svmdesk.analysis.prediction import predict
from svmdesk.cli import json_output, reports
from svmdesk.cli.check import run_check
from svmdesk.cli.describe import run_describe
from svmdesk.cli.evaluation import export_report, run_best, run_evaluate, run_tune
from svmdesk.cli.loading import load_input, load_table
from svmdesk.cli.remedies import notes_with_options
from svmdesk.cli.solving import (
    check_save_target,
    report_overlap,
    require_a_pair,
    save_if_asked,
    solve_or_raise,
)
from svmdesk.export.csv_tables import copied_header, prediction_csv
from svmdesk.formats.overwriting import (
    PREDICTIONS,
    check_target,
    kind_of_output,
    points_of,
    predictions_for,
)
from svmdesk.formats.saved.model_file import load_model
from svmdesk.formats.saved.project import is_project, load_project
from svmdesk.model.errors import InputError
from svmdesk.phrasing.evaluation import probability_sentence
from svmdesk.phrasing.prediction import prediction_summary
from svmdesk.phrasing.table_notes import reading_notes
from svmdesk.runtime.progress import no_progress

# Options of `export` that apply to only one value of --as.
_KIND_OF_OPTION = {
    "size": "figure",
    "test": "report",
    "folds": "report",
}


def run_command(arguments: Namespace) -> int:
    if arguments.command == "exercise":  # imported late, so that other commands start sooner
        from svmdesk.cli.exercise import run_exercise

        return run_exercise(arguments)
    check_save_target(arguments)  # before any long work
    command = {
        "describe": run_describe,
        "fit": _fit,
        "check": run_check,
        "evaluate": run_evaluate,
        "tune": run_tune,
        "best": run_best,
        "predict": _predict,
        "export": _export,
    }
    return command[arguments.command](arguments)


def _fit(arguments: Namespace) -> int:
    project = load_input(arguments)
    analysis = solve_or_raise(project.document)
    save_if_asked(arguments, project)
    if analysis.overlap is not None:
        return report_overlap(analysis, analysis.overlap, arguments)
    print((json_output if arguments.json else reports).fit(analysis))
    return 0


def _predict(arguments: Namespace) -> int:
    output = arguments.output
    if output is not None:
        if output.suffix.lower() != ".csv":
            raise InputError(f"{output.name}: predictions are CSV, so the name must end in .csv.")
        check_target(output, PREDICTIONS, [arguments.project, arguments.file])
    if not is_project(arguments.project):
        model = load_model(arguments.project)
    else:
        document = load_project(arguments.project).document
        if output is not None:
            check_target(output, PREDICTIONS, [document.table.name])
        analysis = solve_or_raise(document)
        if analysis.overlap is not None:
            return report_overlap(analysis, analysis.overlap, arguments)
        model = analysis.trained
        if arguments.probability:
            model = replace(model, calibration=calibration_of(analysis))
    if arguments.probability and model.calibration is None:
        raise InputError(
            f"{arguments.project.name}: --probability needs just two classes, each with at least "
            "2 training rows."
        )
    table = load_table(arguments, verbatim=True)
    if output is not None:
        check_target(output, predictions_for(copied_header(table)))
    prediction = predict(model, table)
    calibration = model.calibration if arguments.probability else None
    explainer = model if arguments.explain else None
    blocks = prediction_csv(prediction, no_progress, calibration, explainer)
    if output is None:
        for block in blocks:
            sys.stdout.write(block)
    else:
        from svmdesk.export.registry import write_text

        write_text(output, blocks, for_excel=True)
    notes = notes_with_options(note for note in reading_notes(table) if note.remedy)
    if calibration is not None:
        notes.append(
            probability_sentence(calibration, model.predictor.vote.threshold, prediction.classes)
        )
    print(prediction_summary(prediction), *notes, file=sys.stderr)
    return 0


def _export(arguments: Namespace) -> int:
    from svmdesk.drawing.shapes.page_size import parse_size
    from svmdesk.export.registry import HANDOUTS, PICTURE_EXPORTS, needs_qt, write_text_export

    path, kind = arguments.output, arguments.kind
    drawn = needs_qt(kind, path)
    for option, own_kind in _KIND_OF_OPTION.items():
        if getattr(arguments, option) not in (None, False) and kind != own_kind:
            raise InputError(f"--{option.replace('_', '-')} is only for --as {own_kind}.")
    project = load_input(arguments)
    document, view = project.document, project.view
    inputs = document.table.name, arguments.file, arguments.test
    names = [column.name for column in document.table.columns]
    check_target(path, points_of(names) if kind == "points" else kind_of_output(path, kind), inputs)
    if kind == "report":
        return export_report(arguments, document)
    if kind in HANDOUTS:
        require_a_pair(document, view, f"a {kind}")
    analysis = solve_or_raise(document)
    if kind in PICTURE_EXPORTS:
        analysis = analysis.with_pair(view.pair)
    # A figure or a sheet can show why there is no hard margin; other exports need a solution.
    if analysis.overlap is None or kind in PICTURE_EXPORTS:
        if drawn:
            from svmdesk.view.painting.pages import export_without_window

            size = None if arguments.size is None else parse_size(arguments.size)
            export_without_window(path, kind, analysis, view, size)
        else:
            if remark := write_text_export(path, kind, analysis, no_progress):
                print(remark, file=sys.stderr)
    return 0 if analysis.overlap is None else report_overlap(analysis, analysis.overlap, arguments)
