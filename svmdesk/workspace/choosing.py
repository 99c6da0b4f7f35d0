"""Undoable changes to the plan. Each function raises InputError if the change is not possible."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from svmdesk.data.document import Document
from svmdesk.data.edits import edited
from svmdesk.data.plan import overrule, target
from svmdesk.data.plan.guess import revise
from svmdesk.data.plan.lookup import find_column
from svmdesk.data.plan.plan import Role
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.roles import guess_roles
from svmdesk.data.plan.task_choice import with_classes
from svmdesk.data.table import Table
from svmdesk.model.errors import Setting
from svmdesk.workspace.editing import revise_plan
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace


def use_role(workspace: Workspace, columns: Collection[int], role: Role) -> None:
    plan = overrule.choose_role(_table(workspace), workspace.document.plan, columns, role)
    revise_plan(workspace, "Change a role", plan)


def use_kind(workspace: Workspace, columns: Collection[int], spelling: str) -> None:
    plan = workspace.document.plan
    plan = overrule.choose_kind(_table(workspace), plan, set(columns) - {plan.label}, spelling)
    revise_plan(workspace, "Change a kind", plan)


def use_missing_codes(workspace: Workspace, columns: Collection[int], codes: Iterable[str]) -> None:
    missing = tuple(dict.fromkeys(filter(None, map(str.strip, codes))))
    plan = workspace.document.plan
    columns = set(columns) - {plan.label}  # a label's classes are chosen by name
    plan = overrule.choose_details(_table(workspace), plan, columns, missing=missing)
    revise_plan(workspace, "Change the codes for a gap", plan)


def use_letter_case(workspace: Workspace, columns: Collection[int], matters: bool) -> None:
    plan = workspace.document.plan
    plan = overrule.choose_details(_table(workspace), plan, columns, keeps_case=matters)
    revise_plan(workspace, "Keep letter case" if matters else "Ignore letter case", plan)


def use_label(workspace: Workspace, name: str) -> None:
    table = _table(workspace)
    plan = overrule.choose_label(table, workspace.document.plan, find_column(table, name))
    revise_plan(workspace, "Choose the label", plan)


def use_task(workspace: Workspace, task: str) -> None:
    """A new plane, which has no points yet, also gets the columns that the task needs."""
    if workspace.document.is_blank:
        workspace.change("Change the task", Document.empty(task))
        return
    plan = target.switch_task(_table(workspace), workspace.document.plan, task)
    revise_plan(workspace, "Change the task", plan)


def use_no_label(workspace: Workspace) -> None:
    plan = target.without_label(_table(workspace), workspace.document.plan)
    revise_plan(workspace, "Use no label", plan)


def split_label(workspace: Workspace, at_least: float | None = None) -> None:
    """Split a label of numbers into two classes, by default near its median."""
    plan = target.split(_table(workspace), workspace.document.plan, at_least)
    revise_plan(workspace, "Split the label", plan)


def use_label_values(workspace: Workspace, positive: str | None) -> None:
    """Take the label's own values as classes: all of them, or one against the rest."""
    plan = with_classes(_table(workspace), workspace.document.plan, Request(positive=positive))
    revise_plan(workspace, "Choose the classes", plan)


def use_features(
    workspace: Workspace, features: Iterable[int], title: str = "Choose features"
) -> None:
    plan = overrule.choose_features(_table(workspace), workspace.document.plan, sorted(features))
    revise_plan(workspace, title, plan)


def use_usable_columns(workspace: Workspace, *, text: bool) -> None:
    """Use the columns that the rules would: all of them, or only those of numbers."""
    plan = workspace.document.plan
    usable = guess_roles(_table(workspace), plan).features
    time = {plan.validation.time} & set(plan.features)  # its calendar is no guessed feature
    wanted = [i for i in range(len(plan.kinds)) if i in usable or i in time]
    use_features(workspace, (i for i in wanted if text or plan.kinds[i].holds_numbers))


def swap_axes(workspace: Workspace) -> None:
    plan = workspace.document.plan
    plan = overrule.choose_features(_table(workspace), plan, plan.features[::-1])
    revise_plan(workspace, "Swap the axes", plan)


def settle_doubt(workspace: Workspace, topic: Setting, source: Source | None) -> None:
    """Confirm a guess on how the file is read. `source` has the answer among its options."""
    document = workspace.document
    doubts = tuple(doubt for doubt in document.doubts if doubt.topic != topic)
    if doubts != document.doubts:
        workspace.change("Confirm the guess", replace(document, doubts=doubts), source=source)


def apply_request(workspace: Workspace, title: str, request: Request) -> None:
    """Change the plan as a command's options would."""
    revise_plan(workspace, title, revise(_table(workspace), workspace.document.plan, request))


def use_text(workspace: Workspace) -> None:
    apply_request(workspace, "Use text", Request(text=True))


def leave_text_out(workspace: Workspace) -> None:
    apply_request(workspace, "Leave text out", Request(text=False))


def fill_gaps(workspace: Workspace, fill: bool) -> None:
    apply_request(workspace, "Fill gaps" if fill else "Skip gaps", Request(fill=fill))


def leave_out(workspace: Workspace, names: Iterable[str]) -> None:
    document = workspace.document
    columns = {find_column(document.table, name) for name in names}
    use_features(workspace, set(document.plan.features) - columns, "Leave columns out")


def change_validation(workspace: Workspace, **values: Any) -> None:
    """Set fields of the plan's Validation."""
    plan = workspace.document.plan
    plan = overrule.choose_validation(_table(workspace), plan, replace(plan.validation, **values))
    revise_plan(workspace, "Change how rows are held out", plan)


def _table(workspace: Workspace) -> Table:
    return edited(workspace.document.table, workspace.document.edits)
