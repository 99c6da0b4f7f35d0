"""The export of a model file, which `predict` and `load` read."""

from pathlib import Path

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import with_held_out_figures
from svmdesk.data.table import Table
from svmdesk.export.base import Export
from svmdesk.formats.overwriting import FileKind, head_matches
from svmdesk.formats.saved.model_file import privacy_note, save_model
from svmdesk.runtime.progress import Progress


class ModelFileExport(Export):
    name, title, endings = "model", "Mo&del file…", (".json",)

    def file_kind(self, path: Path, table: Table) -> FileKind:
        return FileKind("an svmdesk model file", head_matches(rb'\s*\{.*"svmdesk-model"'))

    def write(
        self, path: Path, analysis: Analysis, progress: Progress, *, for_excel: bool = False
    ) -> str:
        model = with_held_out_figures(analysis, progress)
        save_model(path, model, analysis.required_model())
        return privacy_note(model.predictor)
