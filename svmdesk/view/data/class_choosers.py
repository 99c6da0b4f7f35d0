"""The combo boxes that choose the label column and the classes to separate."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key, missing_value_words
from svmdesk.data.plan.class_choice import MOST_CLASSES, classes_in
from svmdesk.model.errors import InputError
from svmdesk.view.widgets.plain import button, combo_box, label, row, set_combo_items
from svmdesk.workspace.choosing import use_label
from svmdesk.workspace.editing import revise_plan
from svmdesk.workspace.workspace import Workspace


class ClassChoosers:
    """Adds its rows to the Data panel's form. `show_error` reports a choice that is invalid."""

    def __init__(
        self, workspace: Workspace, form: QFormLayout, show_error: Callable[[str], None]
    ) -> None:
        self._workspace, self._form, self._show_error = workspace, form, show_error
        self.label = combo_box("Label column", self._label_chosen)
        self.positive = combo_box("The +1 class, or all classes", self._positive_chosen)
        self.negative = combo_box("The −1 class", self._negative_chosen)
        self.swap = button("Swap", self._swap, "Swap the +1 and the −1 class")
        self._positive_title = label()
        self._negative_row = row(self.negative, self.swap)
        self._all_classes: tuple[str, ...] = ()
        self._listed_table: object = None
        form.addRow("Label", self.label)
        form.addRow(self._positive_title, self.positive)
        form.addRow("■ −1", self._negative_row)

    def show_choices(self, analysis: Analysis) -> None:
        table, plan = analysis.table, analysis.document.plan
        if self._listed_table is not analysis.document.table:
            self._listed_table = analysis.document.table
            self.label.clear()
            self.label.addItems([column.name for column in table.columns])
        self.label.setCurrentIndex(plan.label)
        class_counts = classes_in(table, plan.label, needs_numbers=not (plan.text or plan.fill))
        items = {class_key(c.name): (f"{c.name}  ({c.count:,})", c.name) for c in class_counts}
        for name in plan.classes:
            items[class_key(name)] = items.get(class_key(name), (name,))[0], name
        self._all_classes = tuple(name for _, name in items.values())
        for word in missing_value_words(table.columns[plan.label]):
            items.setdefault(class_key(word), (f"{word}  (otherwise a gap)", word))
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
        self._positive_title.setText("Classes" if has_several_classes else "● +1")
        self._form.setRowVisible(self._negative_row, not has_several_classes)

    def _use_classes(self, title: str, *classes: str | None) -> None:
        if self._workspace.is_editable:
            named = tuple(name for name in classes if name is not None)
            plan = replace(self._workspace.document.plan, classes=named)
            revise_plan(self._workspace, title, plan)

    def _label_chosen(self, index: int) -> None:
        try:
            use_label(self._workspace, self.label.itemText(index))
        except InputError as error:
            self._show_error(str(error))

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

    def _negative_chosen(self, _index: int) -> None:
        name, positive = self.negative.currentData(), self._workspace.document.plan.classes[0]
        if name != positive:
            self._use_classes("Choose the −1 class", positive, name)
        elif self.swap.isEnabled():
            self._swap()
        else:
            self._show_error(f"“{name}” is the +1 class. Choose another +1 class first.")

    def _swap(self) -> None:
        positive, negative = self._workspace.document.class_names[:2]
        self._use_classes("Swap the classes", negative, positive)
