"""The combo boxes that choose the classes to separate, or the class of known outliers."""

from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmdesk.data.classes import class_key, missing_value_words
from svmdesk.data.plan.class_choice import MOST_CLASSES, classes_in
from svmdesk.data.table import Table, number_text
from svmdesk.model.errors import InputError
from svmdesk.phrasing.notation import parse_decimal
from svmdesk.view.data.attempt import Attempt
from svmdesk.view.widgets.plain import (
    FAINT,
    button,
    combo_box,
    fill_layout,
    label,
    line_edit,
    mark_entered,
    set_combo_items,
)
from svmdesk.workspace import choosing
from svmdesk.workspace.editing import revise_plan
from svmdesk.workspace.workspace import Workspace

_NARROWEST_BOX, _WIDEST_BOX = 4, 11  # in line heights
_SPLIT = 0  # the data of the item that splits a number; a class's item has its name


class ClassChoosers(QWidget):
    def __init__(self, workspace: Workspace, attempt: Attempt) -> None:
        super().__init__()
        self._workspace, self._attempt = workspace, attempt
        self.positive = combo_box("The +1 class, or all classes", self._positive_chosen)
        self.negative = combo_box("The −1 class", lambda _: attempt(self._negative_chosen))
        self.swap = button("Swap", self._swap, "Swap the +1 and the −1 class")
        self.at_least = line_edit("The lowest value of the +1 class")
        self.at_least.setMaximumWidth(5 * self.fontMetrics().height())
        self.at_least.editingFinished.connect(self._typed_split)
        self._positive_title, self._negative_title = label(role=FAINT), label("■ −1", FAINT)
        self._all_classes: tuple[str, ...] = ()
        self._shown: object = None
        positive = self._positive_title, self.positive, self.at_least
        negative = self._negative_title, self.negative, self.swap
        layout = fill_layout(QHBoxLayout(self), *positive, *negative)
        layout.setContentsMargins(0, 0, 0, 0)
        for box in (self.positive, self.negative):
            box.setMinimumContentsLength(12)
            box.setMinimumWidth(_NARROWEST_BOX * self.fontMetrics().height())
            box.setMaximumWidth(_WIDEST_BOX * self.fontMetrics().height())
            layout.setStretchFactor(box, 1)

    def show_choices(self, table: Table) -> None:
        """`table` is the document's, with its edits."""
        plan = self._workspace.document.plan
        self.setVisible(plan.label is not None and not plan.predicts_numbers)
        if self.isHidden():
            return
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
        is_split = plan.at_least is not None
        for name in () if is_split else plan.classes:
            items[key(name)] = items.get(key(name), (name,))[0], name
        self._all_classes = tuple(name for _, name in items.values())
        for word in missing_value_words(table.columns[plan.required_label]):
            items.setdefault(key(word), (f"{word}  (otherwise a gap)", word))
        has_several_classes = plan.has_several_classes
        count = len(plan.classes if has_several_classes else self._all_classes)
        ways: list[tuple[str, object]] = []
        if plan.classifies and 2 < count <= MOST_CLASSES:
            ways.append((f"all {count}, pair by pair", None))
        if is_split or (plan.kinds[plan.required_label].holds_numbers and count > 2):
            ways.append(("at least", _SPLIT))
        self._show_positive([*ways, *items.values()])
        negative = plan.classes[1] if len(plan.classes) > 1 else None
        rest_item = [("all the rest", None)] if len(items) > 2 or negative is None else []
        set_combo_items(self.negative, [*items.values(), *rest_item], negative)
        self.swap.setEnabled(negative is not None or len(items) == 2)
        for part in (self._negative_title, self.negative, self.swap):
            part.setVisible(plan.classifies and not (has_several_classes or is_split))

    def _show_positive(self, items: list[tuple[str, object]]) -> None:
        plan = self._workspace.document.plan
        current: object = None if plan.has_several_classes else next(iter(plan.classes), None)
        if plan.at_least is not None:
            current = _SPLIT
            self.at_least.setText(number_text(plan.at_least))
        self.positive.setPlaceholderText("" if plan.classes else "choose…")
        set_combo_items(self.positive, items, current)
        self.at_least.setVisible(plan.at_least is not None)
        title = "classes" if plan.has_several_classes else "● +1"
        self._positive_title.setText(title if plan.classifies else "known outliers")

    def _typed_split(self) -> None:
        def split(workspace: Workspace) -> None:
            choosing.split_label(workspace, parse_decimal(self.at_least.text()))

        if self.at_least.isModified():
            mark_entered(self.at_least)
            self._attempt(split)

    def _use_classes(self, title: str, *classes: str | None) -> None:
        named = tuple(name for name in classes if name is not None)
        revise_plan(self._workspace, title, replace(self._workspace.document.plan, classes=named))

    def _positive_chosen(self, _index: int) -> None:
        name, plan = self.positive.currentData(), self._workspace.document.plan
        if name == _SPLIT:
            self._attempt(choosing.split_label, plan.at_least)
        elif plan.at_least is not None or not plan.classifies:
            self._attempt(choosing.use_label_values, name)
        elif name is None:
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
