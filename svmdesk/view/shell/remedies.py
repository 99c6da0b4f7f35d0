"""Offers the Remedy of an error or a note as a button, and applies it.

Each kind of remedy is one entry in a table below.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from svmdesk.data.plan.request import Request
from svmdesk.model.errors import InputError, Remedy, Setting
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.reading_choices import ENCODINGS, choose_reading, reading_choices
from svmdesk.workspace import choosing, editing
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace


@dataclass(frozen=True)
class _Question:
    """What to ask the user before a file is read again."""

    button: str  # the title of the button that asks it
    prompt: str = ""  # if empty, the only answer is used without asking
    # Values by title. If empty, the remedy's values are offered; with none, the user types one.
    answers: Mapping[str, Any] = field(default_factory=dict)


# Remedies that set a field of ReadOptions and read the file again.
_READ_OPTION_QUESTIONS: dict[Setting, _Question] = {
    "sheet": _Question("Choose a sheet…", "Read this sheet:"),
    "header": _Question(
        "Choose the first row…", "The first row holds:", {"column names": True, "data": False}
    ),
    "decimal": _Question(
        "Choose the decimal mark…", "The decimal mark is a:", {"point: 1.5": ".", "comma: 1,5": ","}
    ),
    "encoding": _Question("Choose the encoding…", "The text is encoded as:", ENCODINGS),
    "transpose": _Question("Read it transposed", answers={"": True}),
}
# Remedies that set a field of Request, for a file that cannot open without it. Once the file is
# open, these choices are made on the Data page.
_COLUMN_QUESTIONS: dict[Setting, _Question] = {
    "label": _Question("Choose the label…", "Predict this column:"),
    "classes": _Question("Choose the +1 class…", "The +1 class is:"),
    "features": _Question("Choose the features…", "Columns to use, such as age,income or 2-9:"),
}
# Remedies that name a task for a label that was refused. Their values are the other columns.
_TASK_BUTTONS: dict[Setting, str] = {
    "classify": "Predict classes",
    "regress": "Predict a number",
    "outliers": "Find unusual rows",
}
# Remedies that change Settings: the button's title, and the fields to set.
_SETTINGS_CHANGES: dict[Setting, tuple[str, dict[str, Any]]] = {
    "soft": ("Use soft margin", {"hard": False}),
    "balanced": ("Balance classes", {"balanced": True}),
    "standardize": ("Standardise", {"standardize": True}),
    "kernel": ("Try a kernel", {"kernel": "rbf", "gamma": None}),
    "linear": ("Use the linear machine", {"kernel": "linear", "gamma": None}),
    "zero_threshold": ("Reset the threshold", {"threshold": 0.0}),
    # The default is a tenth of the label's spread, so its tube never holds every point.
    "smaller_epsilon": ("Use a smaller ε", {"epsilon": None}),
}
# Remedies that change the document otherwise: the button's title, and the function to call.
_DOCUMENT_CHANGES: dict[Setting, tuple[str, Callable[[Workspace], None]]] = {
    "text": ("Use text", choosing.use_text),
    "numbers_only": ("Leave text out", choosing.leave_text_out),
    "fill": ("Fill the gaps", partial(choosing.fill_gaps, fill=True)),
    "skip_gaps": ("Skip those rows", partial(choosing.fill_gaps, fill=False)),
    "group_copies": (
        "Keep copies together",
        partial(
            choosing.apply_request, title="Keep copies together", request=Request(group_copies=True)
        ),
    ),
    "ungrouped": (
        "Hold rows out at random",
        partial(choosing.change_validation, group=None, time=None, copies="none"),
    ),
    "smaller_cost": ("Divide C by 100", editing.lower_cost),
    "no_log": ("Use no logarithm", partial(editing.use_logarithm, is_used=False)),
    **{
        task: (title, partial(choosing.use_task, task=task))
        for task, title in _TASK_BUTTONS.items()
    },
}
# Remedies that change a column's kind: the button's title, by the kind's spelling.
_KIND_TITLES = {
    "date:dmy": "Day first",
    "date:mdy": "Month first",
    "date": "Read as dates",
    "number": "Read as numbers",
    "category": "Read as categories",
}

SHOW_DATA = "Show Data"


def offer_to_reread(
    parent: QWidget, error: InputError, source: Source, read: Callable[[Source], object]
) -> None:
    """Show why a source could not be read, with a button to try another way if one may help."""
    remedy, offers = error.remedy, list[dialogs.Offer]()
    if remedy is not None and remedy.setting in _TASK_BUTTONS:
        request = replace(source.request, task=remedy.setting)
        offers.append(
            (_TASK_BUTTONS[remedy.setting], partial(read, replace(source, request=request)))
        )
        remedy = Remedy("label", remedy.values)
    if remedy and (question := (_READ_OPTION_QUESTIONS | _COLUMN_QUESTIONS).get(remedy.setting)):
        offers.insert(0, (question.button, partial(_reread, parent, remedy, source, read)))
    dialogs.show_message(parent, str(error), *offers)


def single_remedies(remedy: Remedy) -> list[Remedy]:
    """A remedy for each button: one that lists several kinds for a column is several."""
    if remedy.setting == "kind":
        return [Remedy("kind", (value,)) for value in remedy.values]
    return [remedy]


def column_remedy_title(remedy: Remedy) -> str:
    """The title of the button for a remedy in a column's notes."""
    if remedy.setting == "kind":
        return _KIND_TITLES[remedy.values[0].rpartition("=")[2]]
    if remedy.setting == "missing":
        return "Read as a gap" if any(remedy.values) else "Read as a number"
    return "Keep them apart"


def apply_to_column(workspace: Workspace, column: int, remedy: Remedy) -> None:
    """Apply a remedy in a column's notes to that column alone. Raises InputError."""
    if remedy.setting == "missing":
        choosing.use_missing_codes(workspace, [column], remedy.values)
    elif remedy.setting == "keep_case":
        choosing.use_letter_case(workspace, [column], matters=True)
    else:
        _change_document(remedy, workspace)


def button_title(remedy: Remedy, workspace: Workspace) -> str:
    """The title of the button that applies a remedy to the open document."""
    if remedy.setting in _SETTINGS_CHANGES:
        return _SETTINGS_CHANGES[remedy.setting][0]
    if remedy.setting in _DOCUMENT_CHANGES:
        return _DOCUMENT_CHANGES[remedy.setting][0]
    if _names_one_label(remedy):
        return remedy.values[0]
    if remedy.setting == "kind":
        return column_remedy_title(remedy)
    if remedy.setting == "nu":
        return f"Use ν = {remedy.values[0]}"
    if remedy.setting == "exclude":
        return "Leave it out" if len(remedy.values) == 1 else "Leave them out"
    if remedy.setting in _READ_OPTION_QUESTIONS and workspace.source is not None:
        return _READ_OPTION_QUESTIONS[remedy.setting].button
    return SHOW_DATA


def apply_remedy(
    parent: QWidget,
    remedy: Remedy,
    workspace: Workspace,
    read_again: Callable[[Source], object],
    show_data: Callable[[], object],
) -> None:
    """Apply a remedy to the open document. One that needs a choice shows the Data page."""
    if remedy.setting in _SETTINGS_CHANGES:
        title, values = _SETTINGS_CHANGES[remedy.setting]
        workspace.change_settings(title, **values)
    elif remedy.setting == "nu":
        workspace.change_settings("Change ν", nu=float(remedy.values[0]))
    elif _names_one_reading(remedy, workspace):
        choose_reading(workspace, remedy.setting, remedy.values[0], read_again)
    elif remedy.setting in _READ_OPTION_QUESTIONS and workspace.source is not None:
        _reread(parent, remedy, workspace.source, read_again)
    elif remedy.setting in (*_DOCUMENT_CHANGES, "exclude", "kind") or _names_one_label(remedy):
        try:
            _change_document(remedy, workspace)
        except InputError as error:
            dialogs.show_message(parent, str(error), (SHOW_DATA, show_data))
    else:
        show_data()


def _names_one_label(remedy: Remedy) -> bool:
    return remedy.setting == "label" and len(remedy.values) == 1


def _names_one_reading(remedy: Remedy, workspace: Workspace) -> bool:
    choice = reading_choices(workspace).get(remedy.setting)
    return choice is not None and len(remedy.values) == 1 and remedy.values[0] in choice.answers


def _change_document(remedy: Remedy, workspace: Workspace) -> None:
    if remedy.setting == "label":
        choosing.use_label(workspace, remedy.values[0])
    elif remedy.setting == "exclude":
        choosing.leave_out(workspace, remedy.values)
    elif remedy.setting == "kind":
        choosing.apply_request(workspace, "Change a kind", Request(kinds=remedy.values))
    else:
        _DOCUMENT_CHANGES[remedy.setting][1](workspace)


def _reread(
    parent: QWidget, remedy: Remedy, source: Source, read: Callable[[Source], object]
) -> None:
    value = _ask(parent, (_READ_OPTION_QUESTIONS | _COLUMN_QUESTIONS)[remedy.setting], remedy)
    if value is None:
        return
    change: dict[str, Any] = {"positive" if remedy.setting == "classes" else remedy.setting: value}
    # drop the request, as its columns may no longer exist
    if remedy.setting in _READ_OPTION_QUESTIONS:
        read(Source(source.content, replace(source.options, **change)))
    else:
        read(replace(source, request=replace(source.request, **change)))


def _ask(parent: QWidget, question: _Question, remedy: Remedy) -> Any:
    """Return the value that the user chooses or types, or None if they cancel."""
    answers = question.answers or {value: value for value in remedy.values}
    if not question.prompt:
        return next(iter(answers.values()))
    if not answers:
        return dialogs.ask_for_text(parent, question.prompt)
    chosen = dialogs.choose(parent, question.prompt, list(answers))
    return None if chosen is None else answers[chosen]
