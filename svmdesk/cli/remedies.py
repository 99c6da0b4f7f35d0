"""A refusal's remedy, worded as the option that applies it."""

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
    "soft": "Use a soft margin: -C 1.",
    "balanced": "Pass --balanced.",
    "standardize": "Pass --standardize.",
    "smaller_cost": "Try a smaller -C.",
    "kernel": "A curved boundary may do better: --kernel rbf.",
    "linear": "Pass --kernel linear.",
    "ungrouped": "Choose another --group, or none.",
    "group_copies": "Pass --group-copies to keep them in one fold.",
    "exclude": "Leave columns out with --exclude.",
    "search": "Try a larger -C, or “svmdesk best”.",
}
_MOST_SHEETS = 50


def with_option(text: str, remedy: Remedy | None) -> str:
    """The text, followed by what to type."""
    if remedy is None or remedy.setting not in _SENTENCES:  # some only take an option back
        return text
    sentence = _SENTENCES[remedy.setting]
    if remedy.setting == "sheet" and remedy.values:
        sentence += f" There are {first_few(remedy.values, _MOST_SHEETS)}."
    if remedy.setting == "classes" and remedy.values:
        sentence = "Name it with --positive or --negative."
    return f"{text} {sentence}"


def worded(notes: Iterable[Note]) -> list[str]:
    return [reduce(with_option, note.remedies, note.text) for note in notes]
