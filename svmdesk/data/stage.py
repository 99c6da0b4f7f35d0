"""What a scene shows beyond its picture: the page, the open tabs, the selection and the probe."""

from dataclasses import dataclass

PAGES = ("data", "picture", "evaluate", "predict")  # these names are stored in projects


@dataclass(frozen=True)
class Stage:
    page: str = "picture"  # one of PAGES
    tab: str = ""  # the Evaluate page's tab, such as “threshold”
    panel: int = 0  # the side panel's tab
    has_points_table: bool = False
    selected: tuple[int, ...] = ()  # rows of the table, in ascending order
    probe: tuple[float, ...] | None = None  # a value for each encoded feature
