"""The Help menu's pages: the shortcuts and About."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

import svmdesk
from svmdesk.view.widgets.plain import fill_layout

_CANVAS_SHORTCUTS = {
    "Move the selected points, or pan if there are none": "Arrow keys (Shift: further)",
    "Select the next or the previous point": "Page Down, Page Up (with Ctrl if there are scenes)",
    "Add to the selection": "Shift+click, Shift+drag",
    "Clear the selection and the probe, then leave a pair": "Esc",
    "Add points of one of several classes": "1 to 9",
    "Turn the lift": "Drag it, or click it and use the arrow keys",
    "Zoom": "Wheel",
    "Pan under any tool": "Right-drag, middle-drag",
}
_ABOUT = """<h2>svmdesk {version}</h2>
<p>The exact support vector machine, with its proof, on your own data.</p>
<p>svmdesk is free software under the GNU General Public License, version 3 or later, and comes
with no warranty.</p>
<p>It is built on cvxopt (GPL-3.0-or-later), Qt and PySide6 (LGPL-3.0), NumPy, SciPy and ContourPy
(BSD-3-Clause), pyqtgraph, python-calamine, arro3, ziamath, ziafont and latex2mathml (MIT), the
font STIX Two Math (OFL-1.1), pyreadstat
(Apache-2.0) with ReadStat (MIT), XlsxWriter (BSD-2-Clause), and tqdm (MPL-2.0 and MIT).</p>
<p>The Iris examples hold Edgar Anderson's measurements as published by R. A. Fisher (1936), from
the copy in scikit-learn (BSD-3-Clause).</p>"""


def shortcuts_page(actions: Iterable[QAction]) -> str:
    keys = {
        action.text().replace("&", "").rstrip("…"): action.shortcut().toString(
            QKeySequence.SequenceFormat.NativeText
        )
        for action in actions
        if not action.shortcut().isEmpty()
    }
    html = ""
    for title, pairs in (("On the canvas", _CANVAS_SHORTCUTS), ("Anywhere", keys)):
        rows = (
            f"<tr><td width=330>{escape(description)}</td><td><b>{escape(shortcut)}</b></td></tr>"
            for description, shortcut in pairs.items()
        )
        html += f"<h3>{title}</h3><table cellpadding=2>{''.join(rows)}</table>"
    return html


def about_page() -> str:
    html = _ABOUT.format(version=svmdesk.__version__)
    bundled = files("svmdesk.resources").joinpath("licences.txt")  # the installers add it
    if bundled.is_file():
        text = escape(bundled.read_text("utf-8"))
        html += f'<h3>Licences</h3><pre style="white-space: pre-wrap">{text}</pre>'
    return html


def show_page(parent: QWidget, title: str, html: str) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QTextBrowser()
    page.setAccessibleName(title)
    page.document().setDocumentMargin(16)
    page.setHtml(html)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    fill_layout(QVBoxLayout(dialog), page, buttons)
    dialog.resize(720, 620)
    dialog.show()
