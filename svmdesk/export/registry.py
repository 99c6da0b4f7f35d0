"""Every kind of export, in the order of the menu."""

from svmdesk.export.base import Export
from svmdesk.export.documents import FigureExport, QuestionExport, ReportExport, SolutionExport
from svmdesk.export.libsvm.export import LibsvmExport
from svmdesk.export.model_file import ModelFileExport
from svmdesk.export.points import PointsExport

EXPORTS: dict[str, Export] = {
    export.name: export
    for export in (
        FigureExport(),
        QuestionExport(),
        SolutionExport(),
        ReportExport(),
        ModelFileExport(),
        PointsExport(),
        LibsvmExport(),
    )
}
