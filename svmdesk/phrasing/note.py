"""Something that the user should be told."""

from dataclasses import dataclass

from svmdesk.model.errors import Remedy


@dataclass(frozen=True)
class Note:
    text: str
    remedy: Remedy | None = None
    brief: str = ""  # in one line, if it belongs above the plot
    urgent: bool = False  # the picture would puzzle without it
    alternative: Remedy | None = None

    @property
    def remedies(self) -> list[Remedy]:
        return [remedy for remedy in (self.remedy, self.alternative) if remedy is not None]
