"""A message for the user about the data or the result, with the remedies that it offers."""

from dataclasses import dataclass

from svmdesk.model.errors import Remedy


@dataclass(frozen=True)
class Note:
    text: str
    remedy: Remedy | None = None
    brief: str = ""  # a one-line version; only notes that have one appear above the plot
    urgent: bool = False  # listed first, because the picture would be confusing without it
    alternative: Remedy | None = None  # a second remedy

    @property
    def remedies(self) -> list[Remedy]:
        return [remedy for remedy in (self.remedy, self.alternative) if remedy is not None]
