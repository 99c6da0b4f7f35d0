"""The slack of an optimum in fractions, with or without a kernel."""

from fractions import Fraction
from functools import cached_property


class ExactSlack:
    """A base class that derives ξ and its sums from the margins."""

    margins: tuple[Fraction, ...]
    costs: tuple[Fraction, ...] | None

    @cached_property
    def slack(self) -> tuple[Fraction, ...]:
        """Each point's ξ."""
        return tuple(max(1 - margin, Fraction(0)) for margin in self.margins)

    @property
    def total_slack(self) -> Fraction:
        """Σξ."""
        return sum(self.slack, Fraction(0))

    @property
    def penalty(self) -> Fraction:
        """The objective's slack term, ΣCᵢξᵢ; 0 for a hard margin."""
        if self.costs is None:
            return Fraction(0)
        return sum((C * xi for C, xi in zip(self.costs, self.slack, strict=True)), Fraction(0))
