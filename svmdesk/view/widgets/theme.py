"""The colours and text size of the widgets and the canvas: light or dark, normal or presenting."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from svmdesk.drawing.shapes.style import DARK, LIGHT, Style
from svmdesk.view.painting.painter import measure

APPEARANCES = ("System", "Light", "Dark")

_OUTLINED = "QListWidget", "QTableView", "QTreeView", "QLineEdit", "QAbstractSpinBox"
_Role, _Group = QPalette.ColorRole, QPalette.ColorGroup


class Theme(QObject):
    changed = Signal()

    def __init__(self, appearance: str, parent: QObject) -> None:
        super().__init__(parent)
        self.appearance = appearance if appearance in APPEARANCES else APPEARANCES[0]
        self.presenting = False
        self._zoom = 1.0
        QApplication.setStyle("Fusion")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def set_appearance(self, appearance: str) -> None:
        self.appearance = appearance
        self._apply()

    def set_presenting(self, presenting: bool, zoom: float = 1.0) -> None:
        self.presenting, self._zoom = presenting, zoom if presenting else 1.0
        self._apply()

    def font(self) -> QFont:
        """The widgets' font, which is enlarged while presenting."""
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * self._reduced_zoom)
        return font

    @property
    def _reduced_zoom(self) -> float:
        return min(self._zoom, max(1.2, 0.8 * self._zoom))

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.appearance == "Dark" or (self.appearance == "System" and system_is_dark)
        colours = DARK if dark else LIGHT
        self.style = Style(colours, measure, self._zoom)
        # Zoomed less, for parts such as the legend that must not crowd out the plot on a projector.
        self.reduced_style = Style(colours, measure, self._reduced_zoom)
        window, button = ("#20252e", "#2d343f") if dark else ("#f3f5f8", "#fbfcfd")
        palette = QPalette(QColor(button), QColor(window))
        for colour, roles in (
            (colours.paper, (_Role.Base, _Role.ToolTipBase)),
            (window, (_Role.AlternateBase,)),
            (colours.ink, (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText)),
            (colours.faint, (_Role.PlaceholderText,)),
            ("#2a6fb0", (_Role.Highlight, _Role.Accent)),
            ("#ffffff", (_Role.HighlightedText,)),
            (colours.positive, (_Role.Link,)),
            ("#454e5c" if dark else "#c5ccd6", (_Role.Mid,)),
            ("#343c49" if dark else "#dde2e9", (_Role.Midlight,)),
            (colours.alarm, (_Role.BrightText,)),
            (colours.accent, (_Role.LinkVisited,)),
        ):
            for role in roles:
                palette.setColor(role, QColor(colour))
        for role in (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.PlaceholderText):
            palette.setColor(_Group.Disabled, role, QColor("#6f7886" if dark else "#9aa2af"))
        palette.setColor(_Group.Disabled, _Role.Base, QColor(window))
        QApplication.setPalette(palette)
        # Fusion outlines boxes in a darkened Window colour, which is invisible on a dark window.
        # A check box is nothing but its outline, so it needs a stronger one in either theme.
        for colour, widget_classes in (
            ("#667080" if dark else window, _OUTLINED),
            ("#a0a9b8" if dark else "#aab2be", ("QCheckBox",)),
        ):
            palette.setColor(_Role.Window, QColor(colour))
            for widget_class in widget_classes:
                QApplication.setPalette(palette, widget_class)  # type: ignore[arg-type]
        for widget in QApplication.allWidgets():
            if sheet := widget.styleSheet():  # it keeps the palette of the moment when it is set
                widget.setStyleSheet(sheet)
        self.changed.emit()
