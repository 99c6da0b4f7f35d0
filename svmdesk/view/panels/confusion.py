"""A confusion matrix with each class's recall, beside the baseline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from svmdesk.model.learning.confusion import Confusion
from svmdesk.phrasing.notation import percent
from svmdesk.view.widgets.plain import FAINT, fill, label

_MOST_ROWS_IN_SIGHT = 8


class ConfusionTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._of_two = QWidget()
        grid = QGridLayout(self._of_two)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        self.cells = [label() for _ in range(6)]
        rows = [
            [label(text, FAINT) for text in ("predicted", "● +1", "■ −1", "recall")],
            [label("truly ● +1", FAINT), *self.cells[:3]],
            [label("truly ■ −1", FAINT), *self.cells[3:]],
        ]
        for down, cells in enumerate(rows):
            for across, cell in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if across else Qt.AlignmentFlag.AlignLeft
                grid.addWidget(cell, down, across, side)
        self.of_several = QTableWidget()
        self.of_several.setAccessibleName("Confusion matrix: a row for each true class")
        self.of_several.setToolTip("A row for each true class, and a column for each predicted one")
        self.of_several.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.accuracy = label(name="Accuracy")
        self._shown: Confusion | None = None
        layout = fill(QVBoxLayout(self), self._of_two, self.accuracy, self.of_several)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)

    def show_counts(self, confusion: Confusion, classes: tuple[str, ...], kind: str) -> None:
        """`kind` is “Training” or “Held-out”."""
        if confusion is self._shown:
            return
        self._shown = confusion
        self._of_two.setVisible(len(classes) == 2)
        self.of_several.setVisible(len(classes) > 2)
        if len(classes) == 2:
            texts = _row_texts(confusion, 1, [1, 0]) + _row_texts(confusion, 0, [1, 0])
            for cell, text in zip(self.cells, texts, strict=True):
                cell.setText(text)
        else:
            self._fill_table(confusion, classes)
        self.accuracy.setText(
            f"{kind} accuracy {percent(confusion.accuracy)}, balanced "
            f"{percent(confusion.score(True))}.\n"
            f"Always guessing the majority: {percent(confusion.baseline)}."
        )

    def _fill_table(self, confusion: Confusion, classes: tuple[str, ...]) -> None:
        table, order = self.of_several, list(range(len(classes)))
        table.setRowCount(len(classes))
        table.setColumnCount(len(classes) + 1)
        table.setVerticalHeaderLabels(list(classes))
        table.setHorizontalHeaderLabels([*classes, "recall"])
        table.setToolTip("Each row is a true class, and each column a predicted one.")
        for down in order:
            for across, text in enumerate(_row_texts(confusion, down, order)):
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                table.setItem(down, across, item)
        table.resizeColumnsToContents()
        line = self.fontMetrics().height() + 5
        table.verticalHeader().setDefaultSectionSize(line)
        table.setFixedHeight((min(len(classes), _MOST_ROWS_IN_SIGHT) + 2) * line + 4)


def _row_texts(confusion: Confusion, place: int, order: list[int]) -> list[str]:
    counts = confusion.counts[place, order]
    return [*(f"{count:,}" for count in counts), percent(confusion.recalls[place])]
