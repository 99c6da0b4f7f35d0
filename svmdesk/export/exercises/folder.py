"""Writes a set of exercises into a folder: all of it, or nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from svmdesk.data.wording import counted, quoted
from svmdesk.export import latex
from svmdesk.export.exercises.answer_key import answer_key
from svmdesk.export.exercises.order import Order, exercises, remark_on
from svmdesk.export.handout.as_latex import handout_latex
from svmdesk.export.handout.blocks import Handout
from svmdesk.export.handout.question import question
from svmdesk.export.handout.solution import solution
from svmdesk.model.errors import InputError
from svmdesk.model.progress import Watch, within

_KEY = "answers.csv"
_SEARCH_SHARE = 0.1  # of the time


@dataclass(frozen=True)
class SheetFormat:
    ending: str
    typeset: Callable[[Handout], bytes]


TEX = SheetFormat(".tex", lambda handout: handout_latex(handout).encode())


def write_exercises(folder: Path, order: Order, sheets: SheetFormat, watch: Watch) -> str:
    """Returns what the user should be told. Raises InputError."""
    if sheets is TEX and not latex.can_set(order.brief.title):
        raise InputError(
            f"pdflatex cannot set the title {quoted(order.brief.title)}. "
            "Choose PDF, or a title in Latin letters."
        )
    found = exercises(order, within(watch, 0.0, _SEARCH_SHARE))
    tables = {f"{exercise.number}.csv": exercise.csv for exercise in found}
    tables[_KEY] = answer_key(found)
    try:
        _protect_other_sets(folder, tables)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".svmdesk-", dir=folder) as drafts:
            for name, text in tables.items():
                Path(drafts, name).write_bytes(text.encode())
            for done, exercise in enumerate(found, 1):
                brief = replace(order.brief, number=exercise.number)
                for kind, sheet in (("question", question), ("solution", solution)):
                    content = sheets.typeset(sheet(exercise.analysis, brief))
                    Path(drafts, f"{exercise.number}-{kind}{sheets.ending}").write_bytes(content)
                watch(_SEARCH_SHARE + (1 - _SEARCH_SHARE) * done / len(found))
            for draft in sorted(Path(drafts).iterdir()):
                draft.replace(folder / draft.name)
    except OSError as error:
        raise InputError(
            f"The exercises could not be written to {folder}: {error.strerror or error}. "
            "Choose another folder."
        ) from error
    message = f"Wrote {counted(len(found), 'exercise')} and {_KEY} to {folder}."
    return f"{message} {remark_on(found)}".rstrip()


def _protect_other_sets(folder: Path, tables: dict[str, str]) -> None:
    """The same set may be written again, or grow. Another's key must not be lost."""
    for name, text in tables.items():
        path = folder / name
        if path.is_file() and not text.encode().startswith(path.read_bytes()):
            raise InputError(
                f"{folder} holds a different {name} already, so nothing was written. "
                "Choose an empty folder."
            )
