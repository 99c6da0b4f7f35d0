"""An analysis without its answer, for while a class is still guessing."""

from dataclasses import dataclass
from functools import cached_property

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.errors import InputError


@dataclass(frozen=True, eq=False, kw_only=True)
class Unanswered(Analysis):
    """Nothing that is handed one can give the answer away, as it holds none."""

    gamma: float

    @cached_property
    def default_gamma(self) -> float:
        return self.gamma


def unanswered(analysis: Analysis) -> Analysis:
    """A refusal is no answer, so it stays."""
    if analysis.whole is None or isinstance(analysis.whole, InputError):
        return analysis
    return Unanswered(
        analysis.document,
        analysis.table,
        analysis.selection,
        analysis.encoder,
        analysis.everyone,
        analysis.pair,
        gamma=analysis.default_gamma,
    )
