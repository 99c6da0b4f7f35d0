"""What a scene shows beyond its picture: the page, the open tabs, the selection and the probe."""

from dataclasses import dataclass

# These names are stored in projects.
PAGES = ("data", "picture", "evaluate", "predict")
EVALUATE_TABS = (
    "errors",
    "residuals",
    "outliers",
    "threshold",
    "roc",
    "learning",
    "sweep",
    "importance",
    "best",
)


@dataclass(frozen=True)
class Stage:
    page: str = "picture"  # one of PAGES
    tab: str = ""  # one of EVALUATE_TABS, on that page
    panel: int = 0  # the side panel's tab
    has_points_table: bool = False
    selected: tuple[int, ...] = ()  # rows of the table, in ascending order
    probe: tuple[float, ...] | None = None  # a value for each encoded feature
