"""Undoable changes to the plan. Each function raises InputError if the change is not possible."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from svmdesk.data.edits import edited
from svmdesk.data.plan import overrule
from svmdesk.data.plan.guess import revise
from svmdesk.data.plan.lookup import find_column
from svmdesk.data.plan.plan import Role
from svmdesk.data.plan.request import Request
from svmdesk.data.table import Table
from svmdesk.workspace.editing import revise_plan
from svmdesk.workspace.workspace import Workspace


def use_role(workspace: Workspace, columns: Collection[int], role: Role) -> None:
    plan = overrule.choose_role(_table(workspace), workspace.document.plan, columns, role)
    revise_plan(workspace, "Change a role", plan)


def use_kind(workspace: Workspace, columns: Collection[int], spelling: str) -> None:
    plan = overrule.choose_kind(_table(workspace), workspace.document.plan, columns, spelling)
    revise_plan(workspace, "Change a kind", plan)


def use_label(workspace: Workspace, name: str) -> None:
    table = _table(workspace)
    plan = overrule.choose_label(table, workspace.document.plan, find_column(table, name))
    revise_plan(workspace, "Choose the label", plan)


def use_features(
    workspace: Workspace, features: Iterable[int], title: str = "Choose features"
) -> None:
    plan = overrule.choose_features(_table(workspace), workspace.document.plan, sorted(features))
    revise_plan(workspace, title, plan)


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
