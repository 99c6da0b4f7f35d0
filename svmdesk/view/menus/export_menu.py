"""The commands that export and copy. Each page chooses those that its Export menu offers."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from svmdesk.data.wording import capitalised
from svmdesk.export.base import Export
from svmdesk.export.registry import EXPORTS
from svmdesk.export.rule.forms import FORMS, rule_refusal
from svmdesk.view.commands.registry import Command
from svmdesk.view.shell.chooser import Choice, choose_from
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.shell.exporter import Exporter

# The exporter is created on first use, so that the window opens sooner.
GetExporter = Callable[[], "Exporter"]

_FORM_NOTES = {
    "Plain text": "The rule, to read or to quote",
    "Python": "A function that needs only the standard library",
    "Spreadsheet formula": "To fill down beside the table",
    "LaTeX": "The rule, for a paper or a slide",
}


def export_commands(window: QWidget, workspace: Workspace, exporter: GetExporter) -> list[Command]:
    def command(export: Export) -> Command:
        return Command(
            f"export.{export.name}",
            export.title,
            lambda: exporter().export(export),
            export.keys,
            enabled=lambda: export.is_ready(workspace.figure.analysis),
            visible=lambda: export.refusal(workspace.figure.analysis) is None,
        )

    def rule(form: str) -> Choice:
        analysis = workspace.figure.analysis
        if refusal := "needs a model" if analysis.model is None else rule_refusal(analysis, form):
            return Choice(form, None, capitalised(refusal))
        return Choice(form, partial(exporter().copy_rule, form), _FORM_NOTES[form])

    def copy_code() -> None:
        line = Choice("Command", exporter().copy_command, "The svmdesk fit line for this model")
        choose_from(window, "Copy rule as", "Copy", [*map(rule, FORMS), line])

    return [
        *map(command, EXPORTS.values()),
        Command("copy_code", "Copy &rule as…", copy_code),
        Command("copy_figure", "Copy figure", lambda: exporter().copy_figure(), "Ctrl+Shift+C"),
    ]
