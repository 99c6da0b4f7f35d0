"""The reason for one of a plan's choices, and whether it was a guess."""

from dataclasses import dataclass

IDENTIFIER = "identifier"  # the summary for a column that looks like one, even if it is a feature
CONTESTED = "contested"  # the summary for a label that was taken for its place, despite a rival


@dataclass(frozen=True)
class Reason:
    summary: str  # a few words, for a list of columns; empty if there is nothing to remark
    sentence: str
    is_guess: bool = True  # False once the user has decided. Only a guess is ever made again.


SAVED = Reason("not chosen", "It was saved this way.", is_guess=False)
