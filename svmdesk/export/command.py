"""The command line that reproduces a document's model."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from svmdesk.data.choosing import Request, choose
from svmdesk.data.document import Document
from svmdesk.data.feature_rules import all_features, numeric_features
from svmdesk.data.table import ReadOptions, Table, number_text
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.folds import DEFAULT_FOLDS

_LONGEST_NAME_LIST = 200  # characters
_NEEDS_NO_QUOTES = re.compile(r"[\w.:\\/=+-]+")
# Inside double quotes, PowerShell still reads variables, backticks and typographic quotes.
_POWERSHELL_SPECIAL = re.compile(r"\$(?=[\w({$?^:])|[`“”„]")


def command_line(words: Sequence[str], *, windows: bool = os.name == "nt") -> str:
    """The arguments as one line, quoted for this system's shell."""
    return " ".join(map(_quoted_for_windows, words)) if windows else shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Double quotes keep <, >, & and | as text in both PowerShell and cmd.

    The two have no common way to write `$5`, so that is escaped for PowerShell. cmd passes the
    backtick on, and svmdesk then reports an unknown name.
    """
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    word = re.sub(r"[\r\n]+", " ", word)  # a line break would end the command
    word = re.sub(r'(\\+)(?="|$)', r"\1\1", word)  # or the backslash would escape the quote
    return '"' + _POWERSHELL_SPECIAL.sub(r"`\g<0>", word).replace('"', '""') + '"'


def table_arguments(document: Document, options: ReadOptions) -> list[str] | None:
    """The options that read the file and choose its columns as the document does.

    Returns None if options cannot express the document, as when its points were edited.
    """
    edits, request = document.edits, _shortest_request(document)
    if edits.added or len(edits.removed) or edits.patches or request is None:
        return None
    doubted = {doubt.topic for doubt in document.table.doubts}
    if "header" in doubted:  # the window guessed, but a command has to be told
        options = replace(options, header=document.table.has_header)
    if "decimal" in doubted:
        options = replace(options, decimal=options.decimal or document.table.decimal)
    return [*reading_arguments(options), *request_arguments(request)]


def request_arguments(request: Request) -> Iterator[str]:
    for name in ("label", "positive", "negative", "features", "exclude"):
        if (value := getattr(request, name)) is not None:
            yield from option(name, value)
    yield from (f"--{name}" for name in ("text", "fill") if getattr(request, name))


def model_arguments(document: Document) -> Iterator[str]:
    settings = document.settings
    switches = ("standardize", "balanced", "hard")
    yield from (f"--{name}" for name in switches if getattr(settings, name))
    if settings.threshold and not document.choices.has_several_classes:
        yield from option("threshold", number_text(settings.threshold))
    if not settings.is_linear:
        yield from ("--kernel", settings.kernel)
        if settings.gamma is not None:
            yield from ("--gamma", number_text(settings.gamma))
    if settings.uses("degree"):
        yield from ("--degree", str(settings.degree), "--coef0", number_text(settings.coef0))
    if not settings.hard:
        yield from ("-C", number_text(settings.C))


def validation_arguments(document: Document, test: str | None) -> Iterator[str]:
    validation = document.validation
    if test is not None:
        yield from option("test", test)
    elif validation.folds != DEFAULT_FOLDS:
        yield from ("--folds", str(validation.folds or "loo"))
    if validation.group is not None:
        yield from option("group", document.table.columns[validation.group].name)
    elif validation.groups_copies:
        yield "--group-copies"


def scene_arguments(number: int | None) -> list[str]:
    return [] if number is None else option("scene", str(number))


def option(name: str, value: str) -> list[str]:
    return [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]


def reading_arguments(options: ReadOptions) -> Iterator[str]:
    if options.sheet is not None:
        yield from option("sheet", options.sheet)
    if options.header is not None:
        yield "--header" if options.header else "--no-header"
    if options.decimal is not None:
        yield from ("--decimal", options.decimal)
    if options.encoding is not None:
        yield from ("--encoding", options.encoding)
    if options.transpose:
        yield "--transpose"


def _shortest_request(document: Document) -> Request | None:
    """The shortest use of --features or --exclude that gives the document's choices, if any."""
    table, choices = document.table, document.choices
    positive, negative, *_ = (
        (None, None) if choices.has_several_classes else (*choices.classes, None)
    )
    base = Request(table.columns[choices.label].name, positive, negative, fill=choices.fill)
    uses_text = not all(choices.kinds[index].is_plain_number for index in choices.features)
    by_default = (all_features if uses_text else numeric_features)(table, choices.label)
    unused = sorted(set(by_default) - set(choices.features))
    requests = [replace(base, features=listing) for listing in _listings(table, choices.features)]
    # --group removes its column from the features unless --features names it.
    if document.validation.group not in choices.features:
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
    """Ways to list the columns: by name, and also as ranges of positions if the names are long."""
    by_name = ",".join(table.columns[index].name for index in columns)
    if len(by_name) <= _LONGEST_NAME_LIST:
        return [by_name]
    ranges = []
    for _, run in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (index + 1 for _, index in run)
        ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return [by_name, ",".join(ranges)]
