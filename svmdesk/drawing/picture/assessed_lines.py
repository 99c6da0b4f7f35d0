"""The user's own lines, each compared with the data and with the optimum."""

from dataclasses import dataclass

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.verdict import (
    LineCheck,
    SeparatingBand,
    best_scale,
    check_line,
    separating_band,
)
from svmdesk.data.document import UserLine
from svmdesk.model.arrays import Floats


@dataclass(frozen=True, eq=False)
class DrawnUserLine:
    """A line that the user drew or typed, with how well it separates the data."""

    line: UserLine
    # As typed. A drawn line has no sign or scale, so it gets those that fit the data best.
    w: Floats
    b: float
    corridor: SeparatingBand | None
    check: LineCheck | None


def has_lines(analysis: Analysis) -> bool:
    """Whether the user's lines can be compared with the optimum: a linear model of one pair."""
    return analysis.pair is not None and analysis.document.settings.is_linear


def assessed_lines(analysis: Analysis) -> tuple[DrawnUserLine, ...]:
    """Those of the document's lines that can be shown."""
    lines = analysis.document.lines
    return tuple(_assess_line(analysis, line) for line in lines if _applies(line, analysis))


def _applies(line: UserLine, analysis: Analysis) -> bool:
    """Whether the user's line was made for the current features, and can be shown."""
    same_columns = line.features == analysis.features
    return same_columns and len(line.w) == len(analysis.points.features) and has_lines(analysis)


def _assess_line(analysis: Analysis, line: UserLine) -> DrawnUserLine:
    data, machine = analysis.points, analysis.linear
    w, b = np.array(line.w), line.b
    if line.handles is not None and all(data.classification.sizes):
        values = data.X @ w
        factor = (
            1.0
            if values[data.classification.y > 0].mean() >= values[data.classification.y < 0].mean()
            else -1.0
        )
        if machine is not None:
            factor *= best_scale(machine, factor * w, factor * b)
        w, b = factor * w, factor * b
    return DrawnUserLine(
        line, w, b, separating_band(data, w, b), check_line(machine, w, b) if machine else None
    )
