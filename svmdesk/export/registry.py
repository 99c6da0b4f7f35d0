"""The kinds of export with their file endings, and the writers for those that need no Qt."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import calibration_of
from svmdesk.data.wording import listed
from svmdesk.export.csv_tables import points_csv
from svmdesk.export.libsvm import as_libsvm_model, scaling_ranges, why_ranges_are_needed
from svmdesk.formats.atomic import replacing, replacing_together
from svmdesk.formats.saved.model_file import privacy_note, save_model
from svmdesk.homework.sheets.as_latex import handout_latex
from svmdesk.homework.sheets.question import question
from svmdesk.homework.sheets.solution import solution
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress

HANDOUTS = {"question": question, "solution": solution}
ENDINGS = {
    "figure": (".png", ".svg", ".pdf"),
    "question": (".pdf", ".tex"),
    "solution": (".pdf", ".tex"),
    "points": (".csv",),
    "libsvm": (".model",),
    "report": (".pdf", ".html"),
    "model": (".json",),
}
PICTURE_EXPORTS = ("figure", *HANDOUTS)
"""The exports that show the picture. Without a solution, they say why there is none."""

_TIED_VOTES = "Where the vote is tied, svm-predict may choose another of the tied classes."


def needs_qt(kind: str, path: Path) -> bool:
    """Whether this export is painted with Qt. Raises InputError if the ending names no format."""
    endings, ending = ENDINGS[kind], path.suffix.lower()
    is_plain_text = len(endings) == 1  # such an export may be given almost any ending
    if not is_plain_text and ending not in endings:
        choices = listed(endings, last="or")
        raise InputError(f"{path.name}: the name of a {kind} must end in {choices}.")
    if is_plain_text and ending in (*ENDINGS["figure"], ".tex", ".svmdesk"):
        raise InputError(f"{path.name}: this export is plain text. End its name in {endings[0]}.")
    return not is_plain_text and ending != ".tex"


def write_text_export(
    path: Path, kind: str, analysis: Analysis, progress: Progress, *, for_excel: bool = False
) -> str:
    """Writes the file, and returns a remark for the user, which may be empty."""
    if kind == "points":
        write_text(path, points_csv(analysis.with_pair(None), progress), for_excel=for_excel)
    elif kind == "model":
        model = replace(analysis.trained, calibration=calibration_of(analysis, progress))
        save_model(path, model, analysis.required_classifier())
        return privacy_note(model.predictor)
    elif kind == "libsvm":
        return _write_libsvm(path, analysis)
    else:
        write_text(path, [handout_latex(HANDOUTS[kind](analysis))])
    return ""


def _write_libsvm(path: Path, analysis: Analysis) -> str:
    model, reason = as_libsvm_model(analysis), why_ranges_are_needed(analysis)
    ranges_path = path.with_name(f"{path.name}.range")
    with replacing_together() as files:
        files.write_bytes(path, model.encode())
        if reason or ranges_path.is_file():  # an earlier model's ranges must not stay
            files.write_bytes(ranges_path, scaling_ranges(analysis).encode())
    scaling = f"{reason}: prepare them with svm-scale -r {ranges_path.name}." if reason else ""
    return f"{scaling} {_TIED_VOTES if analysis.has_several_classes else ''}".strip()


def write_text(path: Path, blocks: Iterable[str], *, for_excel: bool = False) -> None:
    """Writes UTF-8. `for_excel` adds the byte-order mark that Excel needs to recognise it."""
    with replacing(path) as stream:
        if for_excel:
            stream.write(BOM_UTF8)
        for block in blocks:
            stream.write(block.encode(errors="replace"))
