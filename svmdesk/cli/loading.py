"""From a command's arguments to a document."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from svmdesk.data.choosing import Request, choose, revise
from svmdesk.data.document import Document, ViewState
from svmdesk.data.edits import edited
from svmdesk.data.table import Doubt, ReadOptions, Table
from svmdesk.formats.project import is_project, load_project
from svmdesk.formats.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.phrasing.notation import parse_cost


def load_document(arguments: Namespace) -> tuple[Document, ViewState]:
    """A table or a project, with the options applied over its own choices."""
    path = arguments.file
    C = None if arguments.C is None else parse_cost(arguments.C)
    request = Request(
        arguments.label,
        arguments.positive,
        arguments.negative,
        arguments.features,
        arguments.exclude,
        arguments.text,
        arguments.fill,
    )
    if is_project(path):
        if _read_options(arguments) != ReadOptions():
            raise InputError(
                f"{path.name}: a project's table has been read already. "
                "Leave out --sheet, --header, --no-header, --decimal, --encoding and --transpose."
            )
        document, view = load_project(path)
        choices = revise(edited(document.table, document.edits), document.choices, request)
        if choices != document.choices:
            view = replace(view, ranges=None)
    else:
        table = load_table(arguments)
        proposal = choose(table, request)
        _refuse_doubts(path.name, proposal.doubts)
        choices, view = proposal.choices, ViewState()
        document = Document(table, choices)
    settings = replace(
        document.settings,
        hard=arguments.hard or (document.settings.hard and C is None),
        C=document.settings.C if C is None else C,
        standardize=arguments.standardize or document.settings.standardize,
        balanced=arguments.balanced or document.settings.balanced,
    )
    return replace(document, choices=choices, settings=settings), view


def load_table(arguments: Namespace, *, verbatim: bool = False) -> Table:
    table = read_table(arguments.file, _read_options(arguments), verbatim=verbatim)
    _refuse_doubts(table.name, table.doubts)
    return table


def _read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        arguments.sheet,
        arguments.header,
        arguments.decimal,
        arguments.encoding,
        arguments.transpose,
    )


def _refuse_doubts(name: str, doubts: Sequence[Doubt]) -> None:
    if doubts:
        raise InputError(f"{name}: {doubts[0].problem}", doubts[0].remedy)
