"""The combo boxes that choose the label column and the classes to separate."""

from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmdesk.data.classes import class_key, missing_value_words
from svmdesk.data.plan.class_choice import MOST_CLASSES, classes_in
from svmdesk.data.plan.plan import Role
from svmdesk.data.table import Table
from svmdesk.model.errors import InputError
from svmdesk.view.data.attempt import Attempt
from svmdesk.view.widgets.plain import (
    FAINT,
    button,
    combo_box,
    fill_layout,
    label,
    set_combo_items,
)
from svmdesk.workspace.choosing import use_role
from svmdesk.workspace.editing import revise_plan
from svmdesk.workspace.workspace import Workspace

_WIDEST_BOX = 14  # in line heights


class ClassChoosers(QWidget):
    def __init__(self, workspace: Workspace, attempt: Attempt) -> None:
        super().__init__()
        self._workspace = workspace
        self.label = combo_box("Label column", lambda index: attempt(use_role, [index], Role.LABEL))
        self.positive = combo_box("The +1 class, or all classes", self._positive_chosen)
        self.negative = combo_box("The −1 class", lambda _: attempt(self._negative_chosen))
        self.swap = button("Swap", self._swap, "Swap the +1 and the −1 class")
        self._positive_title, self._negative_title = label(role=FAINT), label("■ −1", FAINT)
        self._all_classes: tuple[str, ...] = ()
        self._listed_table: object = None
        self._shown: object = None
        parts = self._positive_title, self.positive, self._negative_title, self.negative, self.swap
        layout = fill_layout(QHBoxLayout(self), self.label, *parts)
        layout.addStretch(0)
        layout.setContentsMargins(0, 0, 0, 0)
        for box in (self.label, self.positive, self.negative):
            box.setMaximumWidth(_WIDEST_BOX * self.fontMetrics().height())
            layout.setStretchFactor(box, 1)

    def show_choices(self, table: Table) -> None:
        """`table` is the document's, with its edits."""
        document = self._workspace.document
        plan = document.plan
        if self._listed_table is not document.table:
            self._listed_table = document.table
            self.label.clear()
            self.label.addItems([column.name for column in table.columns])
        self.label.setCurrentIndex(plan.required_label)
        needs_numbers = not (plan.text or plan.fill)
        if self._shown != (state := (table, plan.required_label, plan.keeps_case, needs_numbers)):
            self._shown = state
            self._counts = classes_in(
                table, plan.required_label, needs_numbers=needs_numbers, keep_case=plan.keeps_case
            )
        self._list_classes(table)

    def _list_classes(self, table: Table) -> None:
        plan = self._workspace.document.plan

        def key(name: str) -> str | float:
            return class_key(name, plan.keeps_case)

        items = {key(c.name): (f"{c.name}  ({c.count:,})", c.name) for c in self._counts}
        for name in plan.classes:
            items[key(name)] = items.get(key(name), (name,))[0], name
        self._all_classes = tuple(name for _, name in items.values())
        for word in missing_value_words(table.columns[plan.required_label]):
            items.setdefault(key(word), (f"{word}  (otherwise a gap)", word))
        has_several_classes = plan.has_several_classes
        count = len(plan.classes if has_several_classes else self._all_classes)
        all_classes_item = (
            [(f"all {count}, pair by pair", None)] if 2 < count <= MOST_CLASSES else []
        )
        set_combo_items(
            self.positive,
            [*all_classes_item, *items.values()],
            None if has_several_classes else plan.classes[0],
        )
        negative = plan.classes[1] if len(plan.classes) > 1 else None
        rest_item = [("all the rest", None)] if len(items) > 2 or negative is None else []
        set_combo_items(self.negative, [*items.values(), *rest_item], negative)
        self.swap.setEnabled(negative is not None or len(items) == 2)
        self._positive_title.setText("classes" if has_several_classes else "● +1")
        for part in (self._negative_title, self.negative, self.swap):
            part.setVisible(not has_several_classes)

    def _use_classes(self, title: str, *classes: str | None) -> None:
        named = tuple(name for name in classes if name is not None)
        revise_plan(self._workspace, title, replace(self._workspace.document.plan, classes=named))

    def _positive_chosen(self, _index: int) -> None:
        name, plan = self.positive.currentData(), self._workspace.document.plan
        if name is None:
            if not plan.has_several_classes:
                self._use_classes("Use all classes", *self._all_classes)
        elif plan.has_several_classes:
            self._use_classes("Choose the +1 class", name)
        elif name in plan.classes[1:]:
            self._swap()
        else:
            self._use_classes("Choose the +1 class", name, *plan.classes[1:])

    def _negative_chosen(self, workspace: Workspace) -> None:
        name, positive = self.negative.currentData(), workspace.document.plan.classes[0]
        if name != positive:
            self._use_classes("Choose the −1 class", positive, name)
        elif self.swap.isEnabled():
            self._swap()
        else:
            raise InputError(f"“{name}” is the +1 class. Choose another +1 class first.")

    def _swap(self) -> None:
        positive, negative = self._workspace.document.class_names[:2]
        self._use_classes("Swap the classes", negative, positive)
