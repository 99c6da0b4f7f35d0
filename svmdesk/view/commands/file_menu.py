"""The commands that bring work in and take it out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from svmdesk.export.rule.forms import FORMS, KERNEL_FORMS
from svmdesk.view.commands.figure_size import figure_size_menu
from svmdesk.view.commands.menus import SEPARATOR, ChangingMenu, Menu
from svmdesk.view.commands.registry import Command, StandardKey
from svmdesk.view.project_files import ProjectFiles, recent_files
from svmdesk.view.widgets.plain import literal
from svmdesk.workspace.opening import EXAMPLES, Example, Source, open_example
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.exporter import Exporter

# The exporter is made when it is first needed, as the window starts sooner without it.
GetExporter = Callable[[], "Exporter"]


def file_menu(
    workspace: Workspace,
    files: ProjectFiles,
    exporter: GetExporter,
    rule: Menu,
    teaching: Sequence[Command],
    judging: Sequence[Command | ChangingMenu],
    start_afresh: Callable[[], object],
    close: Callable[[], object],
) -> Menu:
    return Menu(
        "&File",
        [
            Command("new", "&New", start_afresh, StandardKey.New),
            Command("open", "&Open…", files.choose_and_open, StandardKey.Open, "open"),
            ChangingMenu("Open &recent", partial(_recent, files)),
            SEPARATOR,
            Command("save", "&Save", files.save, StandardKey.Save, "save"),
            Command("save_as", "Save &as…", files.save_as, "Ctrl+Shift+S"),
            SEPARATOR,
            Command(
                "predict",
                "&Predict…",
                lambda: exporter().predict(),
                "Ctrl+R",
                "predict",
                enabled=partial(_is_solved, workspace),
            ),
            Command(
                "clear_predictions",
                "Clear predictions",
                lambda: workspace.set_new_table(None),
                enabled=lambda: workspace.new_table is not None,
            ),
            _export_menu(workspace, exporter, rule, teaching, judging),
            SEPARATOR,
            Command("quit", "&Quit", close, "Ctrl+Q Ctrl+W", role=QAction.MenuRole.QuitRole),
        ],
    )


def rule_menu(workspace: Workspace, exporter: GetExporter) -> Menu:
    def lacks_a_w(form: str) -> bool:
        return form not in KERNEL_FORMS and not workspace.document.settings.is_linear

    def copy(form: str) -> Command:
        return Command(
            f"copy_rule.{form}",
            form,
            lambda: exporter().copy_rule(form),
            enabled=lambda: _is_solved(workspace) and not lacks_a_w(form),
            detail=lambda: "(needs the linear machine's w)" if lacks_a_w(form) else "",
        )

    return Menu("Copy &rule as", [copy(form) for form in FORMS])


def examples_menu(files: ProjectFiles, unit: Command) -> Menu:
    def show(example: Example) -> Command:
        return Command(
            f"example.{example.title}",
            literal(example.title),
            lambda: files.replace_with(open_example(example)),
        )

    return Menu("E&xamples", [*map(show, EXAMPLES), SEPARATOR, unit])


def _export_menu(
    workspace: Workspace,
    exporter: GetExporter,
    rule: Menu,
    teaching: Sequence[Command],
    judging: Sequence[Command | ChangingMenu],
) -> Menu:
    def export(
        kind: str, title: str, enabled: Callable[[], bool] | None = None, keys: str = ""
    ) -> Command:
        return Command(
            f"export.{kind}", title, lambda: exporter().export(kind), keys, enabled=enabled
        )

    is_solved = partial(_is_solved, workspace)

    def pair_needed() -> str:
        return "(choose a pair first)" if workspace.figure.analysis.pair is None else ""

    def has_answer() -> bool:
        """For the pair on show."""
        analysis = workspace.figure.analysis
        return analysis.pair is not None and bool(analysis.machine or analysis.overlap)

    entries = [
        export("figure", "&Figure…", keys="Ctrl+E"),
        figure_size_menu(exporter),
        replace(export("question", "&Question…", has_answer), detail=pair_needed),
        replace(export("solution", "&Solution…", has_answer), detail=pair_needed),
        *teaching,
        SEPARATOR,
        *judging,
        export("points", "&Points as CSV…", is_solved),
        export("libsvm", "&LIBSVM model…", is_solved),
        Command(
            "export.scored",
            "Scored &table…",
            lambda: exporter().save_predictions(),
            enabled=lambda: workspace.figure.prediction is not None,
        ),
        Command(
            "export.explained",
            "Scored table &with reasons…",
            lambda: exporter().save_predictions(explains=True),
            enabled=lambda: workspace.figure.prediction is not None,
        ),
        SEPARATOR,
        Command("copy_figure", "&Copy figure", lambda: exporter().copy_figure(), "Ctrl+Shift+C"),
        Command("copy_command", "Copy co&mmand", lambda: exporter().copy_command()),
    ]
    return Menu("&Export", [*entries, rule], id="export", icon="export")


def _is_solved(workspace: Workspace) -> bool:
    return workspace.figure.analysis.classifier is not None


def _recent(files: ProjectFiles) -> list[tuple[str, Callable[[], object]]]:
    return [
        (literal(f"{path.name}  –  {path.parent}"), partial(files.open, Source(path)))
        for path in recent_files()
    ]
