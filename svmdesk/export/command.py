"""The command line that reproduces a document's model."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from svmdesk.data.choosing import Request, choose
from svmdesk.data.document import Document
from svmdesk.data.feature_rules import all_features, numeric_features
from svmdesk.data.table import ReadOptions, Table, number_text
from svmdesk.model.errors import InputError

_LONGEST_NAMES = 200  # characters


def command_line(words: Sequence[str]) -> str:
    """Quoted for this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def fit_command(document: Document, path: Path, options: ReadOptions) -> list[str] | None:
    """For a table in a file. None if no options can say what was done to it."""
    edits, request = document.edits, _shortest_request(document)
    if edits.added or len(edits.removed) or edits.patches or request is None:
        return None
    words = ["svmdesk", "fit", str(path.absolute())]
    words += _reading_words(document.table, options)
    for name in ("label", "positive", "negative", "features", "exclude"):
        if (value := getattr(request, name)) is not None:
            words += _option(name, value)
    settings = document.settings
    switches = {
        "--text": request.text,
        "--fill": request.fill,
        "--standardize": settings.standardize,
        "--balanced": settings.balanced,
        "--hard": settings.hard,
    }
    words += [switch for switch, is_on in switches.items() if is_on]
    if settings.threshold and not document.choices.has_several_classes:
        words += _option("threshold", number_text(settings.threshold))
    if not settings.is_linear:
        words += ["--kernel", settings.kernel]
        if settings.gamma is not None:
            words += ["--gamma", number_text(settings.gamma)]
    if settings.kernel == "poly":
        words += ["--degree", str(settings.degree), "--coef0", number_text(settings.coef0)]
    return words if settings.hard else [*words, "-C", number_text(settings.C)]


def _option(name: str, value: str) -> list[str]:
    return [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]


def _reading_words(table: Table, options: ReadOptions) -> Iterator[str]:
    """What the user settled, and what the window guessed where a command would refuse."""
    doubted = {doubt.topic for doubt in table.doubts}
    if options.sheet is not None:
        yield from _option("sheet", options.sheet)
    if options.header is not None or "header" in doubted:
        yield "--header" if table.has_header else "--no-header"
    if options.decimal is not None or "decimal" in doubted:
        yield from ("--decimal", options.decimal or table.decimal)
    if options.encoding is not None:
        yield from ("--encoding", options.encoding)
    if options.transpose:
        yield "--transpose"


def _shortest_request(document: Document) -> Request | None:
    """Each way of naming the features is tried, and only one that gives these choices counts."""
    table, choices = document.table, document.choices
    positive, negative, *_ = (
        (None, None) if choices.has_several_classes else (*choices.classes, None)
    )
    base = Request(table.columns[choices.label].name, positive, negative, fill=choices.fill)
    uses_text = bool(choices.text or choices.units)
    by_rule = (all_features if uses_text else numeric_features)(table, choices.label)
    unused = sorted(set(by_rule) - set(choices.features))
    requests = [replace(base, features=listing) for listing in _listings(table, choices.features)]
    requests += [
        replace(base, text=uses_text, exclude=listing or None)
        for listing in _listings(table, unused)
    ]
    for request in sorted(requests, key=lambda r: len(r.features or r.exclude or "")):
        with suppress(InputError):
            if choose(table, request).choices == choices:
                return request
    return None


def _listings(table: Table, columns: Sequence[int]) -> list[str]:
    """By name; and if that is long, also by ranges of positions."""
    by_name = ",".join(table.columns[index].name for index in columns)
    if len(by_name) <= _LONGEST_NAMES:
        return [by_name]
    ranges = []
    for _, run in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (index + 1 for _, index in run)
        ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return [by_name, ",".join(ranges)]
