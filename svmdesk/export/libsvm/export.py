"""Writes the model with its ranges, or says why LIBSVM's format cannot express it."""

from dataclasses import replace
from pathlib import Path

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.table import Table
from svmdesk.export.base import Export, Refusal
from svmdesk.export.libsvm.features import ranges_text, why_ranges_are_needed
from svmdesk.export.libsvm.model import as_libsvm_model
from svmdesk.formats.atomic import replacing_together
from svmdesk.formats.marks import has_blank_mark, with_blank_mark
from svmdesk.formats.overwriting import FileKind, marked_kind
from svmdesk.model.errors import Remedy
from svmdesk.model.kernels.registry import KERNEL_CLASSES
from svmdesk.runtime.progress import Progress

_RANGES = marked_kind("a file of ranges for svm-scale", rb"x\r?\n\S+ \S+\r?\n", has_blank_mark)
_MODEL = marked_kind("a LIBSVM model", rb"svm_type ", has_blank_mark)


class LibsvmExport(Export):
    name, title, endings = "libsvm", "&LIBSVM model…", (".model",)

    def refusal(self, analysis: Analysis) -> Refusal | None:
        settings, dataset, plan = analysis.document.settings, analysis.dataset, analysis.plan
        kernel = KERNEL_CLASSES.get(settings.kernel)
        if kernel and kernel.libsvm_type is None:
            return _cannot(f"compute the {kernel.title} kernel")
        if settings.log_target:
            return _cannot("undo the logarithm of the label", Remedy("no_log"))
        if analysis.encoder.has_words:
            message = "LIBSVM cannot read free text. Export a model file instead."
            return Refusal(message)
        if dataset.has_text:
            return _cannot("read text or dates", Remedy("numbers_only"))
        if dataset.gaps.any():
            return _cannot("fill gaps", Remedy("skip_gaps"))
        if any(plan.kinds[index].missing for index in plan.features):
            return _cannot("read codes for a missing value", Remedy("missing", ("",)))
        if analysis.table.sparse and not all(map(str.isdecimal, dataset.columns)):
            return _cannot("use its label as a feature")
        if kernel and settings.standardize and analysis.table.sparse and "0" in dataset.columns:
            return _cannot("standardise a feature with the index 0")
        if analysis.model and analysis.model.encoder.taming:
            return _cannot("tame skewed columns")
        return None

    def file_kind(self, path: Path, table: Table) -> FileKind:
        return replace(_MODEL, side_files=((".range", _RANGES),))

    def write(
        self, path: Path, analysis: Analysis, progress: Progress, *, for_excel: bool = False
    ) -> str:
        if refusal := self.refusal(analysis):  # some causes show only after training
            raise refusal.error
        model, reason = as_libsvm_model(analysis), why_ranges_are_needed(analysis)
        ranges_path = path.with_name(f"{path.name}.range")
        with replacing_together() as files:
            files.write_bytes(path, with_blank_mark(model.encode()))
            if reason or ranges_path.is_file():  # an earlier model's ranges must not stay
                files.write_bytes(ranges_path, with_blank_mark(ranges_text(analysis).encode()))
        return f"{reason}: prepare them with svm-scale -r {ranges_path.name}." if reason else ""


def _cannot(what: str, remedy: Remedy | None = None) -> Refusal:
    message = f"LIBSVM cannot {what}, so it would predict differently. Use the Python rule."
    return Refusal(message, remedy)
