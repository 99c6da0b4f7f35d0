"""An analysis with its solution removed, for while an audience is still guessing."""

from dataclasses import dataclass
from functools import cached_property

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.errors import InputError


@dataclass(frozen=True, eq=False, kw_only=True)
class Unanswered(Analysis):
    """An analysis that holds no solution, so that no view can reveal it by accident."""

    gamma: float

    @cached_property
    def default_gamma(self) -> float:
        return self.gamma


def unanswered(analysis: Analysis) -> Analysis:
    """The analysis without its solution. One that is unsolved or has failed is returned as is."""
    if analysis.overall_outcome is None or isinstance(analysis.overall_outcome, InputError):
        return analysis
    return Unanswered(
        analysis.document,
        analysis.table,
        analysis.selection,
        analysis.dataset,
        analysis.features,
        analysis.encoder,
        analysis.all_points,
        analysis.pair,
        gamma=analysis.default_gamma,
    )
