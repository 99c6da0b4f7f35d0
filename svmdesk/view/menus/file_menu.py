"""The File menu with its Export submenu, and the Examples and Copy rule menus."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from svmdesk.export.base import Export
from svmdesk.export.registry import EXPORTS
from svmdesk.export.rule.forms import FORMS, rule_refusal
from svmdesk.view.commands.menu_builder import SEPARATOR, DynamicMenu, Menu
from svmdesk.view.commands.registry import Command, StandardKey
from svmdesk.view.shell.project_files import ProjectFiles, recent_files
from svmdesk.view.widgets.plain import escape_mnemonics
from svmdesk.workspace.opening import EXAMPLES, Example, Source, open_example
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.shell.exporter import Exporter

# The exporter is created on first use, so that the window opens sooner.
GetExporter = Callable[[], "Exporter"]


def file_menu(
    workspace: Workspace,
    files: ProjectFiles,
    exporter: GetExporter,
    copy_rule_menu: Menu,
    teaching_exports: Sequence[Command],
    chart_menu: DynamicMenu,
    new_document: Callable[[], object],
    close: Callable[[], object],
) -> Menu:
    return Menu(
        "&File",
        [
            Command("new", "&New", new_document, StandardKey.New),
            Command("open", "&Open…", files.choose_and_open, StandardKey.Open, "open"),
            DynamicMenu("Open &recent", partial(_recent_entries, files)),
            SEPARATOR,
            Command("save", "&Save", files.save, StandardKey.Save, "save"),
            Command("save_as", "Save &as…", files.save_as, "Ctrl+Shift+S"),
            SEPARATOR,
            Command(
                "predict.file",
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
            _export_menu(workspace, exporter, copy_rule_menu, teaching_exports, chart_menu),
            SEPARATOR,
            Command("quit", "&Quit", close, "Ctrl+Q Ctrl+W", role=QAction.MenuRole.QuitRole),
        ],
    )


def rule_menu(workspace: Workspace, exporter: GetExporter) -> Menu:
    def refusal(form: str) -> str:
        return rule_refusal(workspace.figure.analysis, form)

    def copy(form: str) -> Command:
        return Command(
            f"copy_rule.{form}",
            form,
            lambda: exporter().copy_rule(form),
            enabled=lambda: _is_solved(workspace) and not refusal(form),
            detail=lambda: f"({why})" if (why := refusal(form)) else "",
        )

    return Menu("Copy &rule as", [copy(form) for form in FORMS])


def examples_menu(files: ProjectFiles, unit_command: Command) -> Menu:
    def example_command(example: Example) -> Command:
        return Command(
            f"example.{example.title}",
            escape_mnemonics(example.title),
            lambda: files.replace_with(open_example(example)),
        )

    return Menu("E&xamples", [*map(example_command, EXAMPLES), SEPARATOR, unit_command])


def _export_menu(
    workspace: Workspace,
    exporter: GetExporter,
    copy_rule_menu: Menu,
    teaching_exports: Sequence[Command],
    chart_menu: DynamicMenu,
) -> Menu:
    def command(export: Export) -> Command:
        def hint() -> str:
            refusal = export.refusal(workspace.figure.analysis)
            return f"({refusal.hint})" if refusal else ""

        return Command(
            f"export.{export.name}",
            export.title,
            lambda: exporter().export(export),
            export.keys,
            enabled=lambda: not hint() and export.is_ready(workspace.figure.analysis),
            visible=lambda: not export.needs_classes or workspace.document.plan.classifies,
            detail=hint,
        )

    figure, *sheets = (command(each) for each in EXPORTS.values() if each.shows_picture)
    entries = [
        figure,
        *sheets,
        *teaching_exports,
        SEPARATOR,
        chart_menu,
        *(command(each) for each in EXPORTS.values() if not each.shows_picture),
        Command(
            "export.scored",
            "Scored &table…",
            lambda: exporter().save_predictions(),
            enabled=lambda: workspace.figure.prediction is not None,
        ),
        Command(
            "export.explained",
            "Scored table &with reasons and probabilities…",
            lambda: exporter().save_predictions(explains=True),
            enabled=lambda: workspace.figure.prediction is not None,
        ),
        SEPARATOR,
        Command("copy_figure", "&Copy figure", lambda: exporter().copy_figure(), "Ctrl+Shift+C"),
        Command("copy_command", "Copy co&mmand", lambda: exporter().copy_command()),
    ]
    return Menu("&Export", [*entries, copy_rule_menu], id="export", icon="export")


def _is_solved(workspace: Workspace) -> bool:
    return workspace.figure.analysis.model is not None


def _recent_entries(files: ProjectFiles) -> list[tuple[str, Callable[[], object]]]:
    return [
        (escape_mnemonics(f"{path.name}  –  {path.parent}"), partial(files.open, Source(path)))
        for path in recent_files()
    ]
