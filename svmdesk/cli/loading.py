"""Loads the document and the tables that a command's arguments name."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.plan.guess import guess_plan, revise
from svmdesk.data.plan.request import Request
from svmdesk.data.project import Project
from svmdesk.data.table import Doubt, ReadOptions, Table
from svmdesk.data.wording import counted
from svmdesk.formats.saved.model_file import refuse_model_file
from svmdesk.formats.saved.project import is_project, load_project
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.kernels.registry import kernels_with
from svmdesk.model.settings import HIGHEST_DEGREE, Settings
from svmdesk.model.tasks.registry import TASKS
from svmdesk.phrasing.notation import parse_cost, parse_gamma, parse_nu, parse_number


def load_input(arguments: Namespace) -> Project:
    """Load FILE, which is a table or a project. The options override a project's settings."""
    overrides, project = _settings_from_options(arguments), load_planned(arguments)
    document, name = project.document, arguments.file.name
    _refuse_doubts(name, document.doubts)
    _refuse_foreign_options(document, overrides)
    plan, settings = document.plan, _override_settings(document.settings, overrides)
    if overrides.get("threshold") and plan.has_several_classes:
        message = f"{name}: --threshold needs two classes, and it has {len(plan.classes)}."
        raise InputError(message, Remedy("classes"))
    if arguments.folds is not None:
        folds = _parse_folds(arguments.folds, arguments.command)
        plan = replace(plan, validation=replace(plan.validation, folds=folds))
    return replace(project, document=replace(document, plan=plan, settings=settings))


def has_model_options(arguments: Namespace) -> bool:
    """Whether any option would change a project's settings or its plan."""
    return bool(_settings_from_options(arguments)) or request_of(arguments) != Request()


def load_planned(arguments: Namespace) -> Project:
    """Load FILE with the plan that the options ask for. The document may have doubts."""
    path, request = arguments.file, request_of(arguments)
    if not is_project(path):
        refuse_model_file(path)
        table = read_table(path, read_options(arguments))
        guess = guess_plan(table, request)
        return _at_scene(Project(Document.of(table, guess.plan, guess.doubts)), arguments)
    if read_options(arguments) != ReadOptions() and arguments.test is None:
        raise InputError(
            f"{path.name}: a project's table has been read already. "
            "Leave out --sheet, --header, --no-header, --decimal, --encoding and --transpose."
        )
    project = _at_scene(load_project(path), arguments)
    document = project.document
    plan = revise(edited(document.table, document.edits), document.plan, request)
    if plan.for_training != document.plan.for_training:
        project = replace(project, view=replace(project.view, ranges=None))
    return replace(project, document=document.with_plan(plan))


def _at_scene(project: Project, arguments: Namespace) -> Project:
    """The project at the scene that --scene names, or as it was saved."""
    if arguments.scene is None:
        return project
    count = len(project.lesson.scenes)
    if not 1 <= arguments.scene <= count:
        raise InputError(
            f"{arguments.file.name}: there is no scene {arguments.scene}. "
            f"It has {counted(count, 'scene')}."
        )
    return project.at_scene(arguments.scene - 1)


def request_of(arguments: Namespace) -> Request:
    if type(arguments.select) is int and arguments.select < 1:  # False stands for --no-select
        raise InputError("--select must be 1 or more.")
    return Request(
        arguments.label,
        arguments.positive,
        arguments.negative,
        arguments.features,
        arguments.exclude,
        arguments.text,
        arguments.fill,
        tuple(arguments.kinds),
        arguments.missing and tuple(arguments.missing),
        arguments.keep_case,
        arguments.group,
        arguments.time,
        arguments.group_copies,
        arguments.select,
        arguments.task,
        None if arguments.at_least is None else parse_number(arguments.at_least),
    )


def load_test_table(arguments: Namespace) -> Table | None:
    """Read the --test table with the reading options.

    --sheet is meant for the training table, so it applies here only if FILE is a project.
    """
    if arguments.test is None:
        return None
    options = read_options(arguments)
    if not is_project(arguments.file):
        options = replace(options, sheet=None)
    table = read_table(arguments.test, options, verbatim=True)
    _refuse_doubts(table.name, table.doubts)
    return table


def load_table(
    arguments: Namespace, *, verbatim: bool = False, lone_text: str | None = None
) -> Table:
    table = read_table(
        arguments.file, read_options(arguments), verbatim=verbatim, lone_text=lone_text
    )
    _refuse_doubts(table.name, table.doubts)
    return table


def _parse_folds(text: str, command: str) -> int | None:
    can_leave_one_out = command not in ("tune", "best")
    if can_leave_one_out and text.strip().lower() == "loo":
        return None
    with suppress(ValueError):
        if int(text) > 1:
            return int(text)
    raise InputError(f"--folds must be 2 or more{', or loo' if can_leave_one_out else ''}.")


def _settings_from_options(arguments: Namespace) -> dict[str, Any]:
    """The fields of Settings that the options give."""
    overrides: dict[str, Any] = {}
    if arguments.C is not None:
        overrides |= {"C": parse_cost(arguments.C), "hard": False}
    if arguments.kernel is not None:
        overrides["kernel"] = arguments.kernel
    if arguments.gamma is not None:
        overrides["gamma"] = parse_gamma(arguments.gamma)
    if arguments.coef0 is not None:
        overrides["coef0"] = parse_cost(arguments.coef0, "--coef0")
    if arguments.threshold is not None:
        overrides["threshold"] = parse_number(arguments.threshold)
    if arguments.degree is not None:
        if not 1 <= arguments.degree <= HIGHEST_DEGREE:
            raise InputError(f"--degree must be from 1 to {HIGHEST_DEGREE}.")
        overrides["degree"] = arguments.degree
    if arguments.epsilon is not None:
        overrides["epsilon"] = parse_cost(arguments.epsilon, "--epsilon")
    if arguments.nu is not None:
        overrides["nu"] = parse_nu(arguments.nu)
    if arguments.hard:
        overrides["hard"] = True
    names = "balanced", "standardize", "log_target", "weigh_columns"
    switches = {name: getattr(arguments, name) for name in names}
    return overrides | {name: value for name, value in switches.items() if value is not None}


def _refuse_foreign_options(document: Document, overrides: dict[str, Any]) -> None:
    """Refuse an option that belongs to another task. One that only switches it off is harmless."""
    task = document.plan.task_type
    for name, value in overrides.items():
        if value is not False and not task.uses(name):
            option = "-C" if name == "C" else f"--{name.replace('_', '-')}"
            owners = " or ".join(
                f"--task {each.NAME}" for each in TASKS.values() if each.uses(name)
            )
            message = f"{option} does not apply to {task.TITLE}. It needs {owners}."
            raise InputError(message).about(document.table.name)


def _override_settings(own: Settings, overrides: dict[str, Any]) -> Settings:
    settings = own.changed(**overrides)
    if settings.weigh_columns and overrides.get("standardize") is False:
        raise InputError("Weighed columns are standardised too. Pass --no-weigh-columns.")
    for name in ("gamma", "degree", "coef0"):
        if name in overrides and not settings.uses(name):
            options = " or ".join(f"--kernel {kernel}" for kernel in kernels_with(name))
            raise InputError(f"--{name} needs {options}.")
    return settings


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        arguments.sheet,
        arguments.header,
        arguments.decimal,
        arguments.encoding,
        arguments.transpose,
    )


def _refuse_doubts(name: str, doubts: Sequence[Doubt]) -> None:
    """A command cannot ask how to read an ambiguous table, so it fails and names the option."""
    if doubts:
        raise InputError(f"{name}: {doubts[0].problem}", doubts[0].remedy)
