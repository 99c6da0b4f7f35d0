"""The commands that hold rows out: evaluate, tune, best, and the export of a report."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from svmdesk.analysis.analysis import Analysis, unsolved
from svmdesk.analysis.best import find_best, search_balances, widest_scope
from svmdesk.analysis.evaluation import (
    check_test_table,
    evaluate,
    explained,
    trial_evaluation,
    tuning_split,
)
from svmdesk.cli import evaluation_output as output
from svmdesk.cli.loading import load_input, load_test_table, read_options, request_of
from svmdesk.cli.progress_bar import progress_bar
from svmdesk.cli.solving import report_overlap, save_if_asked, solve_or_raise
from svmdesk.cli.tune_output import tune_json, tune_text
from svmdesk.data.document import Document
from svmdesk.export import command
from svmdesk.formats.saved.project import is_project
from svmdesk.model.errors import InputError, NotCertified
from svmdesk.model.evaluation.folds import DEFAULT_FOLDS
from svmdesk.model.settings import Settings
from svmdesk.model.tuning.candidates import Scope
from svmdesk.model.tuning.sweep import sweep
from svmdesk.model.tuning.tuner import require_a_label
from svmdesk.phrasing.tuning import best_so_far
from svmdesk.runtime.progress import subtask


def run_evaluate(arguments: Namespace) -> int:
    document, test = load_input(arguments).document, load_test_table(arguments)
    analysis = solve_or_raise(document)
    if analysis.overlap is not None:
        return report_overlap(analysis, analysis.overlap, arguments)
    with progress_bar("Evaluating") as progress:
        evaluation = evaluate(analysis, test, progress)
    print((output.evaluation_json if arguments.json else output.evaluation_text)(evaluation))
    return 0


def run_tune(arguments: Namespace) -> int:
    project = load_input(arguments)
    document = project.document
    analysis = unsolved(document)
    dataset = analysis.dataset
    with _naming_the_table(document):
        require_a_label(dataset)
        split = tuning_split(analysis)
    with progress_bar("Choosing C") as progress:
        *_, result = sweep(dataset, _searching_gamma(document, arguments), split, progress)
        best = result.best
        assert result.search is not None and best is not None and best.held_out is not None
        tuned = document.chosen_by(result.search)
    evaluation = trial_evaluation(analysis, split, best.held_out)
    if arguments.save is not None:
        solve_or_raise(tuned)  # what is saved must be certified
        save_if_asked(arguments, replace(project, document=tuned))
    print((tune_json if arguments.json else tune_text)(evaluation, result))
    return 0


def run_best(arguments: Namespace) -> int:
    arguments.standardize = arguments.standardize is not False
    if arguments.gamma is not None:
        arguments.kernel = arguments.kernel or "rbf"
    project, test = load_input(arguments), load_test_table(arguments)
    document = project.document
    analysis = unsolved(document)
    if test is not None:
        check_test_table(analysis, test)  # before the long search
    scope = _scope(analysis, arguments)
    status = ""
    with progress_bar("Searching", lambda: status) as progress:
        try:
            with _naming_the_table(document):
                for search in find_best(analysis, scope, subtask(progress, 0.0, 0.85)):
                    status = f"best so far: {best_so_far(search)}"
        except NotCertified:
            if not arguments.hard:
                raise
            return _report_no_hard_margin(document, scope, arguments)
        analysis = solve_or_raise(document.chosen_by(search))
        if analysis.overlap is not None:
            return report_overlap(analysis, analysis.overlap, arguments)
        evaluation = evaluate(analysis, test, subtask(progress, 0.85, 0.15))
    view = replace(project.view, ranges=None)
    save_if_asked(arguments, replace(project, document=analysis.document, view=view))
    options = _fit_options(analysis.document, arguments)
    if arguments.json:
        print(output.best_json(evaluation, search, options))
    else:
        line = command.command_line(["svmdesk", "fit", str(arguments.file), *options])
        print(output.best_text(evaluation, search, line))
    return 0


def export_report(arguments: Namespace, document: Document) -> int:
    from svmdesk.export.report.content import report_of
    from svmdesk.view.painting.pages import start_without_window
    from svmdesk.view.painting.report import write_report

    analysis, test = solve_or_raise(document), load_test_table(arguments)
    if analysis.overlap is not None:
        return report_overlap(analysis, analysis.overlap, arguments)
    words = ["svmdesk", "evaluate", arguments.file.name, *_fit_options(document, arguments)]
    words += command.validation_arguments(document, test.name if test else None)
    if is_project(arguments.file):
        words += command.reading_arguments(read_options(arguments))  # those of the test table
        if arguments.folds is not None and document.plan.validation.folds == DEFAULT_FOLDS:
            words += ["--folds", str(DEFAULT_FOLDS)]  # to override the project's
    start_without_window()
    with progress_bar("Evaluating") as progress:
        evaluation = evaluate(analysis, test, subtask(progress, 0.0, 0.4))
        evaluation = explained(evaluation, subtask(progress, 0.4, 0.4))
        report = report_of(evaluation, [command.command_line(words)], subtask(progress, 0.8, 0.2))
    if remark := write_report(arguments.output, report):
        print(remark, file=sys.stderr)
    return 0


def _report_no_hard_margin(document: Document, scope: Scope, arguments: Namespace) -> int:
    """No candidate had a hard margin, so prove the overlap under the most flexible kernel."""
    settings = replace(scope.settings, kernel=scope.kernels[-1])
    analysis = solve_or_raise(replace(document, settings=settings))
    if analysis.overlap is None:
        raise NotCertified
    return report_overlap(analysis, analysis.overlap, arguments)


def _scope(analysis: Analysis, arguments: Namespace) -> Scope:
    """The search varies only what the options leave open."""
    settings = replace(_searching_gamma(analysis.document, arguments), hard=arguments.hard)
    settings = replace(settings, balanced=search_balances(analysis, arguments.balanced))
    if arguments.threshold is None:  # a project's threshold was set for another model
        settings = replace(settings, threshold=0.0)
    # What a project has of these is open again, as an earlier search may have chosen it.
    settings = replace(
        settings,
        standardize=arguments.standardize,
        weigh_columns=bool(arguments.weigh_columns),
        log_target=bool(arguments.log_target),
        epsilon=None if arguments.epsilon is None else settings.epsilon,
    )
    widest = widest_scope(analysis)
    # A given C or ε is in the label's units, which a logarithm would change.
    is_log_open = arguments.log_target is None and arguments.C is None and settings.epsilon is None
    kernels, weighed = widest.kernels, widest.weighed_kernels
    if arguments.kernel:
        kernels, weighed = (arguments.kernel,), () if settings.is_linear else (arguments.kernel,)
    if arguments.weigh_columns is not None or not settings.standardize:
        kernels, weighed = tuple(dict.fromkeys(kernels + weighed)), ()
    has_fixed_cost = arguments.hard or arguments.C is not None
    return Scope(settings, kernels, has_fixed_cost, weighed, widest.tries_log and is_log_open)


def _searching_gamma(document: Document, arguments: Namespace) -> Settings:
    """The document's settings, with γ left open unless --gamma was passed."""
    return replace(document.settings, gamma=None) if arguments.gamma is None else document.settings


def _fit_options(document: Document, arguments: Namespace) -> list[str]:
    """The options with which `fit` gives this model."""
    typed = list(command.request_arguments(request_of(arguments)))
    if not is_project(arguments.file):
        words = command.table_arguments(document, read_options(arguments))
        if words is None:
            words = [*command.reading_arguments(read_options(arguments)), *typed]
        return [*words, *command.model_arguments(document)]
    words = [*typed, *command.model_arguments(document)]
    if arguments.scene is not None:
        words += ["--scene", str(arguments.scene)]
    # Default values must be named too, to override those saved in the project.
    if document.settings.is_linear:
        words += ["--kernel", "linear"]
    for name in ("standardize", "weigh_columns", "log_target"):
        if document.plan.task_type.uses(name) and not getattr(document.settings, name):
            words.append(f"--no-{name.replace('_', '-')}")
    if arguments.balanced is False:
        words.append("--no-balanced")
    has_threshold = (
        document.plan.task_type.uses("threshold") and not document.plan.has_several_classes
    )
    if has_threshold and not document.settings.threshold:
        words += ["--threshold", "0"]
    return words


@contextmanager
def _naming_the_table(document: Document) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.about(document.table.name) from None
