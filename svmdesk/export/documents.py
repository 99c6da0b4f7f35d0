"""The exports that are laid out as pages: the figure, the homework sheets and the report.

The modules that write sheets are imported late, so that the window opens sooner.
"""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import first_few
from svmdesk.export.base import Export, Refusal
from svmdesk.formats.atomic import write_text
from svmdesk.model.errors import Remedy
from svmdesk.runtime.progress import Progress

if TYPE_CHECKING:
    from svmdesk.homework.sheets.blocks import Handout


class FigureExport(Export):
    name, title, endings = "figure", "&Figure…", (".png", ".svg", ".pdf", ".tex")
    keys, options, shows_picture = "Ctrl+E", ("size", "no_title", "no_legend"), True

    def is_ready(self, analysis: Analysis) -> bool:
        return True

    def is_painted(self, path: Path) -> bool:
        """TikZ counts as painted too, since it needs the view and not only the analysis."""
        return super().is_painted(path) or path.suffix.lower() == ".tex"


class ReportExport(Export):
    name, title, endings = "report", "Rep&ort…", (".pdf", ".html")
    options = ("test", "folds")


class SheetExport(Export, ABC):
    endings, shows_picture = (".pdf", ".tex"), True

    @abstractmethod
    def handout(self, analysis: Analysis) -> "Handout": ...

    def refusal(self, analysis: Analysis) -> Refusal | None:
        if not analysis.has_classes:
            message = (
                f"A {self.name} is for two classes, and not for {analysis.plan.task_type.TITLE}."
            )
            return Refusal(message)
        if analysis.document.settings.weigh_columns:
            message = f"A {self.name} cannot weigh the columns, as nobody could do that by hand."
            return Refusal(message)
        if analysis.dataset.is_sparse:
            message = (
                f"A {self.name} cannot show free text or sparse rows: they have too many features."
            )
            return Refusal(message)
        if analysis.pair is not None:
            return None
        classes = first_few(analysis.all_points.classification.classes)
        message = f"A {self.name} can only be for two classes, and the table has {classes}."
        return Refusal(message, Remedy("classes"))

    def is_ready(self, analysis: Analysis) -> bool:
        return bool(analysis.machine or analysis.overlap)

    def write(
        self, path: Path, analysis: Analysis, progress: Progress, *, for_excel: bool = False
    ) -> str:
        from svmdesk.homework.sheets.as_latex import handout_latex

        write_text(path, [handout_latex(self.handout(analysis))])
        return ""


class QuestionExport(SheetExport):
    name, title = "question", "&Question…"

    def handout(self, analysis: Analysis) -> "Handout":
        from svmdesk.homework.sheets.question import question

        return question(analysis)


class SolutionExport(SheetExport):
    name, title = "solution", "&Solution…"

    def handout(self, analysis: Analysis) -> "Handout":
        from svmdesk.homework.sheets.solution import solution

        return solution(analysis)
