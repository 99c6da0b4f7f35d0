"""The command line that reproduces a document's model."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from svmdesk.data.document import Document
from svmdesk.data.plan.request import Request
from svmdesk.data.plan.shortest import shortest_request
from svmdesk.data.table import ReadOptions, number_text
from svmdesk.model.evaluation.folds import DEFAULT_FOLDS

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
    """The options that read the file and make the document's plan.

    Returns None if options cannot express the document, as when its points were edited.
    """
    edits = document.edits
    if edits.added or len(edits.removed) or edits.patches:
        return None
    if (request := shortest_request(document.table, document.plan)) is None:
        return None
    doubted = {doubt.topic for doubt in document.table.doubts}
    if "header" in doubted:  # the window guessed, but a command has to be told
        options = replace(options, header=document.table.has_header)
    if "decimal" in doubted:
        options = replace(options, decimal=options.decimal or document.table.decimal)
    return [*reading_arguments(options), *request_arguments(request)]


def request_arguments(request: Request) -> Iterator[str]:
    for name in ("task", "label", "positive", "negative", "features", "exclude", "group", "time"):
        if isinstance(value := getattr(request, name), str):
            yield from option(name, value)
    for name, values in (("kind", request.kinds), ("missing", request.missing or ())):
        for value in values:
            yield from option(name, value)
    if request.at_least is not None:
        yield from option("at-least", number_text(request.at_least))
    if request.select:
        yield from option("select", str(request.select))
    if request.keep_case:
        yield "--keep-case"
    for name in ("text", "fill", "group", "time", "group_copies", "select"):
        if isinstance(value := getattr(request, name), bool):
            yield _switch(name, is_on=value)


def _switch(name: str, *, is_on: bool) -> str:
    return f"--{'' if is_on else 'no-'}{name.replace('_', '-')}"


def model_arguments(document: Document) -> Iterator[str]:
    settings, task = document.settings, document.plan.task_type
    switches = ("standardize", "balanced", "hard", "weigh_columns", "log_target")
    for name in switches:
        if (is_on := getattr(settings, name)) != getattr(task.DEFAULTS, name):
            yield _switch(name, is_on=is_on)
    if settings.threshold and not document.plan.has_several_classes:
        yield from option("threshold", number_text(settings.threshold))
    if not settings.is_linear:
        yield from ("--kernel", settings.kernel)
        if settings.gamma is not None:
            yield from ("--gamma", number_text(settings.gamma))
    if settings.uses("degree"):
        yield from ("--degree", str(settings.degree), "--coef0", number_text(settings.coef0))
    for name, flag in (("C", "-C"), ("epsilon", "--epsilon"), ("nu", "--nu")):
        if task.uses(name) and not settings.hard and (value := getattr(settings, name)) is not None:
            yield from (flag, number_text(value))


def validation_arguments(document: Document, test: str | None) -> Iterator[str]:
    validation = document.plan.validation
    if test is not None:
        yield from option("test", test)
    elif validation.folds != DEFAULT_FOLDS:
        yield from ("--folds", str(validation.folds or "loo"))


def scene_arguments(number: int | None) -> list[str]:
    return [] if number is None else option("scene", str(number))


def option(name: str, value: str) -> list[str]:
    # Windows PowerShell drops an empty argument.
    return [f"--{name}={value}"] if value[:1] in ("-", "") else [f"--{name}", value]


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
