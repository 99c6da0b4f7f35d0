"""A confusion matrix with each class's recall, beside the baseline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from svmdesk.model.learning.confusion import Confusion
from svmdesk.phrasing.notation import percent
from svmdesk.view.widgets.plain import FAINT, label


class ConfusionTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        self.cells = [label() for _ in range(6)]
        self.accuracy = label(name="Accuracy")
        rows = [
            [label(text, FAINT) for text in ("predicted", "● +1", "■ −1", "recall")],
            [label("truly ● +1", FAINT), *self.cells[:3]],
            [label("truly ■ −1", FAINT), *self.cells[3:]],
        ]
        for down, cells in enumerate(rows):
            for across, cell in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if across else Qt.AlignmentFlag.AlignLeft
                grid.addWidget(cell, down, across, side)
        grid.addWidget(self.accuracy, 3, 0, 1, 4)

    def show_counts(self, confusion: Confusion, kind: str) -> None:
        """`kind` is “Training” or “Held-out”."""
        counts, recalls = (
            [f"{n:,}" for n in confusion.cells],
            [percent(r) for r in confusion.recalls],
        )
        for cell, text in zip(
            self.cells, [*counts[:2], recalls[0], *counts[2:], recalls[1]], strict=True
        ):
            cell.setText(text)
        self.accuracy.setText(
            f"{kind} accuracy {percent(confusion.accuracy)}, balanced "
            f"{percent(confusion.score(True))}.\n"
            f"Always guessing the majority: {percent(confusion.baseline)}."
        )
