"""A link under a long list, which would otherwise need a scroll bar inside the panel's own."""

from collections.abc import Callable

from svmdesk.view.widgets.surfaces import Link


class ShowAll(Link):
    """Switches a list between its first `few` rows and all of them."""

    def __init__(self, few: int, changed: Callable[[], object]) -> None:
        super().__init__("", changed)
        self._few = few
        self.setCheckable(True)

    def rows_to_show(self, count: int, *, is_whole: bool = True) -> int:
        """Also updates the link. `is_whole` is false if the list has left out yet more rows."""
        is_long = count > self._few + 1  # the link itself takes a row
        more = f"Show all {count:,}" if is_whole else f"Show the largest {count:,}"
        self.setText("Show fewer" if self.isChecked() else more)
        self.setVisible(is_long)
        return self._few if is_long and not self.isChecked() else count
