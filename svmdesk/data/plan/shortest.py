"""Finds the shortest request that makes `guess_plan` return a given plan."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby, product
from typing import Literal

from svmdesk.data.kinds.registry import parse_kind
from svmdesk.data.plan.guess import guess_plan, kind_guesses
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.request import Request
from svmdesk.data.table import Table
from svmdesk.model.errors import InputError

_LONGEST_NAME_LIST = 200  # characters


def shortest_request(table: Table, plan: Plan) -> Request | None:
    """The shortest request that gives the plan, or None. The number of folds is ignored."""

    @cache
    def guessed(request: Request) -> Plan | None:
        with suppress(InputError):
            guess = guess_plan(table, request)
            if all(doubt.topic != "label" for doubt in guess.doubts):
                return guess.plan
        return None

    def first(requests: list[Request], part: Callable[[Plan], object]) -> list[Request]:
        """A list of the first request whose guess agrees with `plan` in `part`; empty if none."""
        right = (each for each in requests if (got := guessed(each)) and part(got) == part(plan))
        return [request] if (request := next(right, None)) else []

    if (for_kinds := _request_for_kinds(table, plan)) is None:
        return None
    bare = replace(for_kinds, fill=None if plan.fill else False, select=plan.select)
    # A table that has no feature by the rules needs its features named from the start.
    for start in (bare, replace(bare, features=_listings(table, plan.features)[-1])):
        for named in first(_label_requests(table, plan, start), _label_part):
            for folded in first(_fold_requests(table, plan, named), _fold_part):
                usual = guessed(folded)
                assert usual is not None
                for whole in first(_feature_requests(table, plan, folded, usual), _model_part):
                    wishes = None, plan.validation.copies != "none"
                    requests = [replace(whole, group_copies=wish) for wish in wishes]
                    return next(iter(first(requests, _copies_part)), None)
    return None


def _label_part(plan: Plan) -> object:
    return plan.target


def _fold_part(plan: Plan) -> object:
    return plan.validation.group, plan.validation.time


def _copies_part(plan: Plan) -> object:
    """It comes last, as which rows are copies depends on the features."""
    return plan.validation.copies if plan.validation.time is None else None


def _model_part(plan: Plan) -> object:
    return plan.for_training, _fold_part(plan)


def _request_for_kinds(table: Table, plan: Plan) -> Request | None:
    kinds = [kind.as_feature() for kind in plan.kinds]
    codes = [None, *dict.fromkeys(kind.missing or ("",) for kind in kinds)]
    requests = []
    for missing, keep_case in product(codes, (False, True)):
        request = Request(missing=missing, keep_case=keep_case)
        usual = [each.kind for each in kind_guesses(table, request.kind_options)]
        other = [
            (c, kind) for c, kind, u in zip(table.columns, kinds, usual, strict=True) if kind != u
        ]
        if not other:
            return request
        with suppress(InputError):
            if all(parse_kind(k.spelling, c, request.kind_options) == k for c, k in other):
                named = tuple(f"{column.name}={kind.spelling}" for column, kind in other)
                requests.append(replace(request, kinds=named))
    return min(requests, key=lambda each: len(each.kinds), default=None)


def _label_requests(table: Table, plan: Plan, start: Request) -> list[Request]:
    label = None if plan.label is None else table.columns[plan.label].name
    start = replace(start, at_least=plan.at_least)
    requests = [start, replace(start, label=label)]
    if plan.at_least is None and 0 < len(plan.classes) <= 2:
        positive, negative, *_ = *plan.classes, None
        requests += [
            replace(start, label=name, positive=positive, negative=other)
            for other, name in product((None, negative), (None, label))
        ]
    return [replace(each, task=task) for each in requests for task in (None, plan.task)]


def _fold_requests(table: Table, plan: Plan, start: Request) -> list[Request]:
    validation = plan.validation

    def option(index: int | None) -> str | Literal[False]:
        return False if index is None else table.columns[index].name

    group, time = option(validation.group), option(validation.time)
    options = product((None, group), (None, time))
    return [
        replace(start, group=g, time=t)
        for g, t in sorted(options, key=lambda each: -each.count(None))
    ]


def _feature_requests(table: Table, plan: Plan, start: Request, usual: Plan) -> list[Request]:
    def requests() -> Iterator[Request]:
        numbers = [index for index in usual.features if usual.kinds[index].is_plain_number]
        for text, features in ((None, usual.features), (False, numbers)):
            for listing in _listings(table, sorted(set(features) - set(plan.features))):
                yield replace(start, text=text, exclude=listing or None)
        for listing in _listings(table, plan.features):
            yield replace(start, features=listing)

    def size(request: Request) -> tuple[int, int]:
        given = [
            each for each in (request.features, request.exclude, request.text) if each is not None
        ]
        return len(given), len(request.features or request.exclude or "")

    return sorted(requests(), key=size)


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
