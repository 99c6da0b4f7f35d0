"""Shows the blocks of a question or a solution on screen."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QTextBrowser, QVBoxLayout, QWidget

from svmdesk.homework.sheets.as_html import block_html
from svmdesk.homework.sheets.blocks import Block, Drawing, Handout
from svmdesk.view.widgets.plain import fill_layout, label

_SOLUTION_SIZE = 680, 620


def html_of(blocks: Iterable[Block]) -> str:
    """Without the drawing, which the window shows. Grey rules suit both light and dark."""
    return "".join(block_html(each, "gray") for each in blocks if not isinstance(each, Drawing))


def sheet_label(name: str, blocks: Iterable[Block] = ()) -> QLabel:
    """`block_html` escapes a user's text, so this label may read HTML."""
    result = label(name=name)
    result.setTextFormat(Qt.TextFormat.RichText)
    result.setText(html_of(blocks))
    return result


class SolutionDialog(QDialog):
    """It is not modal, so that the picture can be explored beside it."""

    def __init__(self, parent: QWidget, solution: Handout) -> None:
        super().__init__(parent)
        self.setWindowTitle(solution.title)
        self.text = QTextBrowser()
        self.text.setAccessibleName("The worked solution")
        self.text.document().setDocumentMargin(16)
        self.text.setHtml(html_of(solution.blocks))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        fill_layout(QVBoxLayout(self), self.text, buttons)
        self.resize(*_SOLUTION_SIZE)
