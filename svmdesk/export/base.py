"""What the command and the Export menu need to know about a kind of export."""

from pathlib import Path
from typing import ClassVar, NamedTuple

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.table import Table
from svmdesk.data.wording import listed
from svmdesk.formats.overwriting import FileKind, kind_of_ending
from svmdesk.model.errors import InputError, Remedy
from svmdesk.runtime.progress import Progress

_PAINTED_ENDINGS = (".png", ".svg", ".pdf", ".html")


class Refusal(NamedTuple):
    """Why an export does not apply to a model. The window then does not offer it."""

    message: str
    remedy: Remedy | None = None

    @property
    def error(self) -> InputError:
        return InputError(self.message, self.remedy)


class Export:
    name: ClassVar[str]  # the value of --as
    title: ClassVar[str]  # in the menu, where “&” marks the mnemonic
    endings: ClassVar[tuple[str, ...]]  # an export with just one may be given almost any other
    keys: ClassVar[str] = ""
    options: ClassVar[tuple[str, ...]] = ()  # the options of the command that only it takes
    # If so, it is about the selected pair of classes, and can show why there is no solution.
    shows_picture: ClassVar[bool] = False

    def refusal(self, analysis: Analysis) -> Refusal | None:
        """The analysis may be unsolved. This must be quick, as every update of the menu asks."""
        return None

    def is_ready(self, analysis: Analysis) -> bool:
        """Whether training has given what the export shows."""
        return analysis.model is not None

    def file_kind(self, path: Path, table: Table) -> FileKind:
        """Recognises the files that the export may replace."""
        return kind_of_ending(path)

    def write(
        self, path: Path, analysis: Analysis, progress: Progress, *, for_excel: bool = False
    ) -> str:
        """Writes a file that is not painted. Returns a remark for the user, which may be empty."""
        raise NotImplementedError

    def is_painted(self, path: Path) -> bool:
        """Whether `view/painting` writes the file. Raises InputError for an unsuitable ending."""
        ending = path.suffix.lower()
        if len(self.endings) > 1 and ending not in self.endings:
            choices = listed(self.endings, last="or")
            raise InputError(f"{path.name}: the name of a {self.name} must end in {choices}.")
        if len(self.endings) > 1:
            return ending in _PAINTED_ENDINGS
        if ending in (".png", ".svg", ".pdf", ".tex", ".svmdesk"):
            advice = f"End its name in {self.endings[0]}."
            raise InputError(f"{path.name}: this export is plain text. {advice}")
        return False
