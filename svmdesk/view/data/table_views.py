"""The lower part of the Data page: tabs for the table's columns, its first rows and its notes."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTableView, QVBoxLayout, QWidget

from svmdesk.view.widgets.columns import column
from svmdesk.view.widgets.plain import fill_layout, row, scroll_area
from svmdesk.view.widgets.surfaces import GAP, MARGIN, divider
from svmdesk.view.widgets.tabs import UnderlinedTabBar

COLUMNS_TAB, ROWS_TAB, NOTES_TAB = range(3)
_FEWEST_ROWS = 3  # that are worth showing under the columns


class TableViews(QWidget):
    """Each tab has the whole height. The first rows also fill what the columns leave of it."""

    def __init__(
        self,
        columns: QTableView,
        rows: QTableView,
        notes: QWidget,
        *,
        column_tools: QWidget,
        selection_tools: QWidget,
        row_tools: QWidget,
    ) -> None:
        super().__init__()
        self._columns, self._rows, self._selection_tools = columns, rows, selection_tools
        self.tabs = UnderlinedTabBar()
        self.tabs.setExpanding(False)
        self.tabs.setAccessibleName("Columns, rows or notes")
        self.tabs.setUsesScrollButtons(False)
        for title in ("Columns", "First rows", "Notes"):
            self.tabs.addTab(title)
        self._bar = bar = QWidget()
        line = row(self.tabs, column_tools, row_tools, None)
        line.setAlignment(self.tabs, Qt.AlignmentFlag.AlignBottom)
        line.setContentsMargins(0, 0, MARGIN, 0)
        line.setSpacing(MARGIN)
        for tools in (column_tools, row_tools):
            line.setStretchFactor(tools, 1000)
        bar.setLayout(line)
        bar.setFixedHeight(column_tools.sizeHint().height() + MARGIN)
        notes_area = scroll_area(notes)
        notes_area.setBackgroundRole(QPalette.ColorRole.Base)
        self._listing = column(columns, selection_tools, stretching=columns)
        self._parts = (column_tools, self._listing), (row_tools,), (notes_area,)
        self._gap = QWidget()
        self._gap.setFixedHeight(GAP)
        parts = bar, divider(), self._listing, self._gap, rows, notes_area
        layout = fill_layout(QVBoxLayout(self), *parts)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.setStretchFactor(self._listing, 1000)
        for part in (rows, notes_area):
            layout.setStretchFactor(part, 1)
        rows.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        rows.setMinimumHeight(1)
        self._sharing = QTimer(self, singleShot=True, interval=0)
        self._sharing.timeout.connect(self.share_height)
        header = columns.verticalHeader()
        for signal in (header.sectionResized, header.sectionCountChanged):
            signal.connect(lambda: self._sharing.start())
        self.tabs.currentChanged.connect(self._show_tab)
        self._show_tab()

    def share_height(self) -> None:
        header = self._columns.verticalHeader()
        needed = _height_for(self._columns, max(header.length(), header.defaultSectionSize()))
        if not self._selection_tools.isHidden():
            needed += self._selection_tools.sizeHint().height()
        least = _FEWEST_ROWS * self._rows.verticalHeader().defaultSectionSize()
        least = (
            _height_for(self._rows, least) + self._rows.horizontalScrollBar().sizeHint().height()
        )
        tab = self.tabs.currentIndex()
        has_both = tab == COLUMNS_TAB and needed + GAP + least <= self.height() - self._bar.height()
        self._listing.setMaximumHeight(needed if has_both else self.maximumHeight())
        self._gap.setVisible(has_both)
        self._rows.setVisible(has_both or tab == ROWS_TAB)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_height()

    def _show_tab(self) -> None:
        for tab, parts in enumerate(self._parts):
            for part in parts:
                part.setVisible(tab == self.tabs.currentIndex())
        self.share_height()


def _height_for(table: QTableView, rows_height: int) -> int:
    return rows_height + table.horizontalHeader().sizeHint().height() + 2 * table.frameWidth()
