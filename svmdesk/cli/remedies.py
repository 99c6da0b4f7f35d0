"""Turns the remedy that an error or a note suggests into advice on which option to pass."""

from collections.abc import Iterable
from functools import reduce

from svmdesk.data.wording import first_few
from svmdesk.model.errors import Remedy, Setting
from svmdesk.phrasing.note import Note

_SENTENCES: dict[Setting, str] = {
    "sheet": "Choose a sheet with --sheet.",
    "header": "Pass --header or --no-header.",
    "decimal": "Pass --decimal . or --decimal , to say which is the decimal mark.",
    "encoding": "Name its encoding with --encoding.",
    "transpose": "Pass --transpose if each point is a column.",
    "label": "Choose the label column with --label.",
    "classes": "Choose the +1 class with --positive; the rest are −1 unless you give --negative.",
    "features": "Choose the features with --features.",
    "text": "Pass --text to use text columns.",
    "fill": "Pass --fill to keep rows with gaps.",
    "keep_case": "Pass --keep-case to keep them apart.",
    "soft": "Use a soft margin: -C 1.",
    "balanced": "Pass --balanced.",
    "standardize": "Pass --standardize.",
    "smaller_cost": "Try a smaller -C.",
    "no_log": "Pass --no-log-target.",
    "classify": "To predict classes, pass --task classify.",
    "regress": "To predict it as a number, pass --task regress; to split it, --at-least.",
    "outliers": "To find unusual rows, pass --task outliers; or choose another --label.",
    "smaller_epsilon": "Try a smaller --epsilon.",
    "kernel": "A kernel may do better: --kernel rbf.",
    "linear": "Pass --kernel linear.",
    "ungrouped": "To hold rows out at random, pass --no-group --no-time --no-group-copies.",
    "group_copies": "Pass --group-copies to keep them in one fold.",
    "exclude": "Leave columns out with --exclude.",
    "search": "Try a larger -C, or “svmdesk best”.",
}
_MAX_SHEETS_NAMED = 50


def with_option(text: str, remedy: Remedy | None) -> str:
    """The text, followed by the option that applies the remedy, if there is one."""
    if remedy is not None and remedy.setting in ("kind", "missing"):
        return f"{text} {_how_to_read_it(remedy)}"
    if remedy is not None and remedy.setting == "nu":
        return f"{text} Pass --nu {remedy.values[0]}."
    # A remedy that only switches an option off has no sentence.
    if remedy is None or remedy.setting not in _SENTENCES:
        return text
    sentence = _SENTENCES[remedy.setting]
    if remedy.setting == "sheet" and remedy.values:
        sentence += f" There are {first_few(remedy.values, _MAX_SHEETS_NAMED)}."
    if remedy.setting == "kernel" and remedy.values:
        sentence = f"Pass --kernel {remedy.values[0]}."
    if remedy.setting == "classes" and remedy.values:
        sentence = "Name it with --positive or --negative."
    return f"{text} {sentence}"


def _options(name: str, values: Iterable[str]) -> list[str]:
    # Imported late, as `main` needs this module before it knows whether any table is read.
    from svmdesk.export.command import command_line, option

    return [command_line(option(name, value)) for value in values]


def _how_to_read_it(remedy: Remedy) -> str:
    options = _options(remedy.setting, remedy.values)
    if remedy.setting == "kind":
        return f"To choose how it is read, pass {' or '.join(options)}."
    if any(remedy.values):
        return f"If it is one, pass {' '.join(options)}."
    return 'To read it as a number, pass --missing "".'


def notes_with_options(notes: Iterable[Note]) -> list[str]:
    """Each note's text, followed by the options that apply its remedies."""
    return list(map(_note_with_options, notes))


def _note_with_options(note: Note) -> str:
    labels = [each.values[0] for each in note.remedies if each.setting == "label" and each.values]
    if len(labels) > 1:
        return f"{note.text} To choose, pass {' or '.join(_options('label', labels))}."
    return reduce(with_option, note.remedies, note.text)
