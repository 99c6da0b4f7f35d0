"""Dispatches a command by its name, and implements `fit`, `predict` and `export`."""

import sys
from argparse import Namespace

from svmdesk.analysis.analysis import unsolved
from svmdesk.analysis.evaluation import with_held_out_figures
from svmdesk.analysis.prediction import predict
from svmdesk.analysis.unanswered import unanswered
from svmdesk.cli import json_output, reports
from svmdesk.cli.check import run_check
from svmdesk.cli.describe import run_describe
from svmdesk.cli.evaluation import export_report, run_best, run_evaluate, run_tune
from svmdesk.cli.loading import load_input, load_table
from svmdesk.cli.remedies import notes_with_options
from svmdesk.cli.solving import (
    check_save_target,
    report_overlap,
    save_if_asked,
    solve_or_raise,
)
from svmdesk.export.predictions import prediction_csv, predictions_kind, write_predictions
from svmdesk.formats.overwriting import check_target
from svmdesk.formats.saved.model_file import load_model
from svmdesk.formats.saved.project import is_project, load_project
from svmdesk.model.errors import InputError
from svmdesk.model.tasks.classification import Classification
from svmdesk.phrasing.evaluations.classification import probability_sentence
from svmdesk.phrasing.prediction import NO_PROBABILITIES, prediction_summary
from svmdesk.phrasing.table_notes import reading_notes
from svmdesk.runtime.progress import no_progress


def run_command(arguments: Namespace) -> int:
    if arguments.command == "exercise":  # imported late, so that other commands start sooner
        from svmdesk.cli.exercise import run_exercise

        return run_exercise(arguments)
    if arguments.command == "mark":
        from svmdesk.cli.mark import run_mark

        return run_mark(arguments)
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
        check_target(output, predictions_kind(output), [arguments.project, arguments.file])
    if not is_project(arguments.project):
        model = load_model(arguments.project)
    else:
        document = load_project(arguments.project).document
        if output is not None:
            check_target(output, predictions_kind(output), [document.table.name])
        analysis = solve_or_raise(document)
        if analysis.overlap is not None:
            return report_overlap(analysis, analysis.overlap, arguments)
        model = with_held_out_figures(analysis, calibrates=arguments.probability)
    if arguments.probability and (task := model.plan.task_type) is not Classification:
        raise InputError(f"{arguments.project.name}: --probability does not apply to {task.TITLE}.")
    if arguments.probability and not model.calibration:
        raise InputError(f"{arguments.project.name}: --probability {NO_PROBABILITIES}")
    table = load_table(arguments, verbatim=True, lone_text=model.lone_text)
    if output is not None:
        check_target(output, predictions_kind(output, table))
    prediction = predict(model, table)
    extras = {"probabilities": arguments.probability, "explains": arguments.explain}
    if output is None:
        for block in prediction_csv(prediction, no_progress, **extras):
            sys.stdout.write(block)
    else:
        write_predictions(output, prediction, no_progress, **extras)
    notes = notes_with_options(note for note in reading_notes(table) if note.remedy)
    if arguments.probability and len(model.calibration) == 1:
        vote = model.predictor.vote
        notes.append(probability_sentence(model.calibration[0], vote.threshold, vote.classes))
    print(prediction_summary(prediction), *notes, file=sys.stderr)
    return 0


def _export(arguments: Namespace) -> int:
    from svmdesk.drawing.picture.page import FigureOptions
    from svmdesk.drawing.shapes.page_size import parse_size
    from svmdesk.export.registry import EXPORTS

    for other in EXPORTS.values():
        for option in other.options:
            if getattr(arguments, option) is not None and other.name != arguments.kind:
                raise InputError(f"--{option.replace('_', '-')} is only for --as {other.name}.")
    if arguments.kind == "lesson":
        from svmdesk.cli.lesson import export_lesson

        return export_lesson(arguments)
    path, export = arguments.output, EXPORTS[arguments.kind]
    is_painted = export.is_painted(path)
    project = load_input(arguments)
    document, view = project.document, project.view
    inputs = document.table.name, arguments.file, arguments.test
    check_target(path, export.file_kind(path, document.table), inputs)
    pair = view.pair if export.shows_picture else None
    if refusal := export.refusal(unsolved(document).with_pair(pair)):
        raise refusal.error.about(document.table.name)
    # On an exercise, only an export that names the solution shows it.
    if project.is_practice and export.name not in ("figure", "question", "solution"):
        raise InputError(
            f"{arguments.file.name}: this export would give the exercise's answer away. "
            "To see that, pass --as solution."
        )
    if export.name == "report":  # it needs an evaluation too
        return export_report(arguments, document)
    analysis = solve_or_raise(document).with_pair(pair)
    if project.is_practice and export.name == "figure":
        analysis = unanswered(analysis)
    if is_painted:
        from svmdesk.view.painting.pages import export_without_window

        size = None if arguments.size is None else parse_size(arguments.size)
        options = FigureOptions(size, not arguments.no_title, not arguments.no_legend)
        remark = export_without_window(path, export, analysis, view, options)
    else:
        remark = export.write(path, analysis, no_progress) if export.is_ready(analysis) else ""
    if remark:
        print(remark, file=sys.stderr)
    return 0 if analysis.overlap is None else report_overlap(analysis, analysis.overlap, arguments)
