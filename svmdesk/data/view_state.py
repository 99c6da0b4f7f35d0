"""What the picture shows of a document: its ranges, layers and companion."""

from dataclasses import dataclass

from svmdesk.data.pin import Pin

# These names are stored in projects.
CHART_COMPANIONS = ("roc", "threshold", "grid")  # those that show held-out results
COMPANIONS = ("dual", "loss", "lift", *CHART_COMPANIONS)
TRIALS = ("training", "held_out", "unseen", "fold")  # the points on which the model is shown


@dataclass(frozen=True)
class ViewState:
    """The state of the canvas. It is saved in a project, but Undo ignores it."""

    ranges: tuple[float, float, float, float] | None = None  # left, right, bottom, top
    equal_axes: bool = True
    snap: bool = False
    hidden_layers: frozenset[str] = frozenset()
    pair: tuple[str, str] | None = None  # of several classes, the two that are inspected
    extra_layers: frozenset[str] = frozenset()  # layers that are off by default, and turned on
    answer_hidden: bool = False
    pin: Pin | None = None
    beside: str | None = None  # one of COMPANIONS
    turn: tuple[float, float] = (30.0, 16.0)  # azimuth and elevation of the lift, in degrees
    trial: str | None = None  # one of TRIALS; None is like "training", but hides their controls
    fold: int = 0  # the index of the fold that is shown
