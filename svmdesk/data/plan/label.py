"""Finds the label column, or the candidates for it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from svmdesk.data.classes import class_key, rows_of_class
from svmdesk.data.formulas import has_uncalculated_formulas
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.date import DateKind
from svmdesk.data.kinds.profile import Kind, is_numeric, profile
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.plan import headers, unused
from svmdesk.data.plan.class_choice import MOST_CLASSES, classes_in
from svmdesk.data.plan.groups import why_no_feature
from svmdesk.data.plan.reason import CONTESTED, Reason
from svmdesk.data.plan.task_choice import MOST_NUMBERED_CLASSES, calls_for_regression
from svmdesk.data.plan.values import top_numbers
from svmdesk.data.sparse import without_plain
from svmdesk.data.table import Column, Table, number_text
from svmdesk.data.wording import quoted

_MOST_CANDIDATES = 8
_TOP_ROWS = 200
_GROUPINGS = frozenset({"type", "group", "category"})  # as often features as labels


@dataclass(frozen=True)
class LabelGuess:
    candidates: tuple[int, ...]  # the likeliest first
    reason: str
    is_in_doubt: bool = False
    is_contested: bool = False  # taken for its place alone, though another is named like a label

    @property
    def role_reason(self) -> Reason:
        return Reason(CONTESTED if self.is_contested else "", self.reason)


def guess_label(
    table: Table,
    kinds: Sequence[ColumnKind],
    named_class: str | None,
    excluded: Collection[int],
    *,
    wants_numbers: bool = False,
) -> LabelGuess:
    """Guess the label column, leaving out the `excluded` columns, which have other roles.

    `named_class` is a class that the user asked for. With `wants_numbers`, the user has asked to
    predict a number, or to split one.
    """
    columns, barred = table.columns, unused.barred_columns(table)
    allowed = [i for i in _eligible(table) if i not in barred and i not in excluded]
    if told := _told_label(table, allowed, named_class):
        return told
    allowed = [i for i in allowed if not isinstance(kinds[i], WordsKind)] or allowed
    last = _last_filled(table, allowed)
    pairs = {index: names for index in allowed if (names := _two_classes(table, index))}
    ruled, reason = _by_values(table, allowed, pairs, last, named_class)
    if last == 0:  # only free text follows it
        reason = reason.format("first")

    def is_data(index: int) -> bool:
        column = columns[index]
        return not (
            unused.why_unreadable(column, kinds[index])
            or unused.why_useless(table, index, kinds[index])
            or unused.why_dispensable(table, index)
            or why_no_feature(column)
        )

    if wants_numbers:
        numbers = [i for i in allowed if kinds[i].holds_numbers and i not in pairs]
        if last in numbers:
            is_contested = bool(named_rivals(table, last, numbers))
            return LabelGuess((last,), "It holds numbers, and stands last.", False, is_contested)
        if numbers := list(filter(is_data, numbers)):
            candidates = list(dict.fromkeys([numbers[-1], *numbers]))[:_MOST_CANDIDATES]
            return LabelGuess(tuple(candidates), "It is the last column of numbers.", True)
    # Identifiers, names and the like do not count, at either end of the table.
    first_data = next(filter(is_data, allowed), last)
    last_data = next(filter(is_data, reversed(allowed)), last)

    # When a row was recorded is not what is predicted, so the candidates start after it.
    timeless = (i for i in allowed if not headers.names_a_time(columns[i]) and is_data(i))
    ends = next(timeless, first_data), last_data

    def place(index: int) -> str:
        if index >= last_data:
            return "last" if index >= last else "last of the usable columns"
        return "first of the usable columns" if index else "first"

    def settled(index: int, reason: str) -> LabelGuess:
        """The guess, with a reason that names the runner-up."""
        others = {last_data, *islice(pairs, 2), *filter(is_named, allowed)}
        # Beside plain classes, a first column of measurements is an ordinary feature.
        is_plain = index in pairs or not is_numeric(columns[index])
        if _count_classes(table, first_data) or not is_plain:
            others.add(first_data)
        rivals = likely_labels(table, others - {index}, ends) if named_class is None else []
        if rivals and not headers.names_the_background(rival := columns[rivals[0]]):
            reason = f"{reason.removesuffix('.')} (runner-up: {rival.name})."
        is_contested = named_class is None and bool(named_rivals(table, index, allowed))
        return LabelGuess((index,), reason, is_contested=is_contested)

    def is_named(index: int) -> bool:
        column = columns[index]
        return headers.is_named_like_a_label(column) or headers.names_a_predicted_quantity(column)

    holders = _holders(table, allowed, named_class)
    outcomes = [i for i in holders or pairs if i in pairs and headers.names_an_outcome(columns[i])]
    if len(outcomes) == 1 and (
        outcomes == [last_data] or not headers.mentions_a_label(columns[last_data])
    ):
        return settled(outcomes[0], "It holds two classes, and is named as an outcome.")
    contenders = []
    if ruled == last and named_class is None and last not in pairs:
        found = _contenders(table, last, ends[0], allowed)
        contenders = found if found and calls_for_regression(table, kinds, last) else []
    if ruled is not None and not first_data < ruled < last_data and not contenders:
        is_plausible = named_class is not None or profile(columns[ruled]).values == 1
        if is_plausible or _is_fit_to_be_label(table, ruled, allowed):
            return settled(ruled, reason.format(place(ruled)))
    candidates = likely_labels(table, holders or allowed, ends)[:_MOST_CANDIDATES]
    if ruled is not None and ruled not in candidates:
        if not candidates:
            return LabelGuess((ruled,), reason.format("last" if ruled == last else "in the middle"))
        candidates += [ruled] if is_data(ruled) else []
    if ruled == last and ruled in candidates:
        # Classes contest a last column of numbers only if they are text, stand first or are named.
        rivals = (i for i in candidates if i != last and _count_classes(table, i))
        is_clear = not any(_could_be_meant(columns[i], is_first=i == first_data) for i in rivals)
        if contenders:
            ranked = [*contenders, *candidates] if is_clear else [*candidates, *contenders]
            candidates = list(dict.fromkeys(ranked))[:_MOST_CANDIDATES]
        elif is_clear:
            return settled(last, reason.format("last"))
    subject = table.name.partition(".")[0].casefold()  # churn.csv is likely to be about churn
    candidates.sort(key=lambda index: columns[index].header.strip().casefold() != subject)
    reason = "It is the likeliest of the columns that could be the label."
    return LabelGuess(tuple(candidates or [last]), reason, is_in_doubt=True)


def named_rivals(table: Table, label: int, among: Iterable[int]) -> list[int]:
    """The columns that are named like a label, the likeliest first. None if `label` is so too."""
    columns = table.columns
    if not table.has_header or headers.mentions_a_result(columns[label]):
        return []

    def is_named(index: int) -> bool:
        column = columns[index]
        if column.header.strip().casefold() == "y":  # after x, it is a coordinate
            return index == 0 or columns[index - 1].header.strip().casefold() != "x"
        if headers.names_a_predicted_quantity(column):
            return True
        return headers.is_named_like_a_label(column) and column.header.lower() not in _GROUPINGS

    named = [index for index in among if index != label and is_named(index)]
    return likely_labels(table, named, (0, len(columns) - 1))


def _contenders(table: Table, last: int, first: int, allowed: list[int]) -> list[int]:
    """A last column of numbers and its equals, the likeliest first. Empty if it has no equal."""
    columns = table.columns
    if not table.has_header or headers.mentions_a_result(columns[last]) or len(allowed) <= 2:
        return []
    named, opener = named_rivals(table, last, allowed), columns[first]
    says_little = headers.is_a_symbol(opener) or headers.names_the_background(opener)
    is_measured = first != last and _is_a_quantity(opener) and not _count_classes(table, first)
    measured = [first] if is_measured and not says_little else []
    if headers.are_of_one_family(columns[last], columns[last - 1]):
        return [*named, *measured, last]
    return [*named, last, *measured] if named or measured else []


def _eligible(table: Table) -> list[int]:
    """All columns but a sparse table's plain ones, unless their name or place speaks for them."""
    found, columns = set(without_plain(table)), table.columns
    if len(found) < len(columns) and not table.sparse:
        if table.has_header:
            found |= {i for i, column in enumerate(columns) if headers.names_the_label(column)}
        if all(column.view for column in columns):
            found.add(len(columns) - 1)
    return sorted(found)


def likely_labels(
    table: Table, among: Iterable[int], ends: tuple[int, int] | None = None
) -> list[int]:
    """The columns that a person might take for the label, the likeliest first.

    They hold a few classes. Given `ends`, the first and the last column of data, they may also hold
    other numbers, if they stand there or are named like a price.
    """
    merits = {}
    first, last = ends or (0, len(table.columns) - 1)
    # A last column of counts is weaker than two classes at the other end.
    ends_in_counts = bool(ends) and _holds_counts(table, last)
    for index in among:
        column, count = table.columns[index], _count_classes(table, index)
        is_quantity = bool(ends) and not count and _is_a_quantity(column)
        is_priced = is_quantity and headers.names_a_predicted_quantity(column)
        if count or is_priced or (is_quantity and index in (first, last)):
            is_mentioned = headers.mentions_a_label(column)
            merits[index] = (
                not (is_numeric(column) and headers.names_codes(column)),
                bool(count) and headers.is_named_like_a_label(column),
                (is_mentioned or is_priced) and index in (first, last),
                2 * profile(column).filled > len(table.lines),
                not headers.names_the_background(column),
                (index == last and (count == 2 or is_quantity))
                or (index == first and count == 2 and ends_in_counts),
                is_mentioned or is_priced,
                bool(count) and index == first,
                not is_numeric(column),
                count == 2,
                index in (first, last),
                index == last,
                -count,
                -index,
            )
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _is_a_quantity(column: Column) -> bool:
    held = profile(column)
    return held.kind is Kind.MEASURES or (held.kind is Kind.NUMBERS and held.low < held.high)


def _holds_counts(table: Table, index: int) -> bool:
    column = table.columns[index]
    top = top_numbers(column, _TOP_ROWS)
    is_whole = is_numeric(column) and bool((top == np.floor(top)).all())
    return is_whole and not (
        _has_more_numbers_than(column, MOST_CLASSES) or _two_classes(table, index)
    )


def _could_be_meant(column: Column, *, is_first: bool) -> bool:
    """Whether a column of a few values is likelier to hold classes than counts or a design."""
    stands_out = is_first and not headers.names_the_background(column)
    return stands_out or not is_numeric(column) or headers.mentions_a_label(column)


def marked_label(table: Table) -> LabelGuess | None:
    """The column that the file itself marks as the label, if there is just one."""
    marked = [index for index, column in enumerate(table.columns) if column.role == "label"]
    marked = [0] if table.sparse else marked  # in LIBSVM's format, each line starts with it
    return LabelGuess((marked[0],), "The file marks it as the label.") if len(marked) == 1 else None


def _told_label(table: Table, allowed: list[int], named_class: str | None) -> LabelGuess | None:
    """The label, if the file, a header or the user's class points to just one column."""
    columns = table.columns
    if (marked := marked_label(table)) and marked.candidates[0] in allowed:
        return marked
    if (exported := unused.exported_label(table)) in allowed:
        return LabelGuess((exported,), "It was the label when svmdesk exported these points.")
    if len(named := [i for i in allowed if headers.names_the_label(columns[i])]) == 1:
        return LabelGuess((named[0],), "Its name says that it is the label.")
    if named_class and len(holders := _holders(table, allowed, named_class)) == 1:
        return LabelGuess((holders[0],), f"No other column holds the class {quoted(named_class)}.")
    return None


def _holders(table: Table, allowed: list[int], name: str | None) -> list[int]:
    return [i for i in allowed if name and rows_of_class(table.columns[i], name).any()]


def _by_values(
    table: Table,
    allowed: list[int],
    pairs: dict[int, list[str]],
    last: int,
    named_class: str | None,
) -> tuple[int | None, str]:
    """Guess the label from the columns' values. `pairs` has the classes of those with two.

    Returns the column, or None if it is ambiguous, and a reason with {} for the column's position.
    """
    usual = [index for index, names in pairs.items() if _is_usual_pair(names)] or list(pairs)
    if len(usual) == 1:
        return usual[0], "It holds two classes, and stands {}."
    if pairs:
        return (last if last in pairs else None), "It holds two classes, and stands {}."
    repeating = [index for index in allowed if _has_repeating_text(table.columns[index])]
    if len(repeating) == 1 and named_class is None:
        return repeating[0], "It is the only text whose values repeat, and stands {}."
    return last, "It stands {}, as a label usually does."


def _is_fit_to_be_label(table: Table, index: int, allowed: list[int]) -> bool:
    """Whether the column could hold classes.

    An attribute such as sex does not qualify if another column is named like a label, as species
    is.
    """
    column = table.columns[index]
    if _has_more_numbers_than(column, MOST_CLASSES) or profile(column).values > MOST_CLASSES:
        return False
    could_repeat = len(table.lines) > 2 and profile(column).kind is Kind.TEXT
    if could_repeat and unused.has_a_value_for_each_row(column):
        return len(table.lines) <= MOST_NUMBERED_CLASSES and not likely_labels(table, allowed)
    named = (i for i in allowed if headers.is_named_like_a_label(table.columns[i]))
    return not (headers.names_an_attribute(column) and likely_labels(table, named))


def _count_classes(table: Table, index: int) -> int:
    """How many classes the column would give, or 0 if it does not look like classes."""
    column = table.columns[index]
    if column.role == "ignored" or profile(column).values > MOST_CLASSES + 1:
        return 0
    top = top_numbers(column, _TOP_ROWS)
    if (top != np.floor(top)).any() or _has_more_numbers_than(column, MOST_NUMBERED_CLASSES):
        return len(_two_classes(table, index))
    is_unnamed = table.has_header and headers.is_unnamed(column)
    if is_unnamed or why_no_feature(column) or DateKind.recognise(column):
        return 0
    most = MOST_NUMBERED_CLASSES if is_numeric(column) else MOST_CLASSES
    count = len(classes_in(table, index, most + 1))
    return count if 2 <= count <= min(most, max(2, len(table.lines) // 2)) else 0


def _has_repeating_text(column: Column) -> bool:
    held = profile(column)
    is_text = held.kind is Kind.TEXT and 1 < held.values <= MOST_CLASSES
    return is_text and not unused.has_a_value_for_each_row(column)


def _has_more_numbers_than(column: Column, count: int) -> bool:
    """Whether the first rows have over `count` distinct numbers. This avoids sorting them all."""
    for rows in (2 * count + 2, _TOP_ROWS):
        if len({number for number in column.numbers[:rows].tolist() if number == number}) > count:
            return True
    return False


def _two_classes(table: Table, index: int) -> list[str]:
    column = table.columns[index]
    held = profile(column)
    if held.values > MOST_CLASSES or _has_more_numbers_than(column, 3):
        return []
    if not held.words and held.low < held.high:  # a table may have thousands of 0/1 columns
        at_the_ends = np.count_nonzero((column.numbers == held.low) | (column.numbers == held.high))
        if at_the_ends == len(table.lines):
            return [number_text(held.low), number_text(held.high)]
    classes = classes_in(table, index, 3)
    return [each.name for each in classes] if len(classes) == 2 else []


def _is_usual_pair(names: Sequence[str]) -> bool:
    keys = set(map(class_key, names))
    return keys in ({0.0, 1.0}, {-1.0, 1.0}) or any(isinstance(key, str) for key in keys)


def _last_filled(table: Table, among: Sequence[int]) -> int:
    """The last column, not counting empty ones or unnamed ones with a few side remarks."""
    for index in reversed(among):
        column = table.columns[index]
        count = profile(column).filled
        is_in_use = count and (column.header or 2 * count > len(table.lines))
        if is_in_use or has_uncalculated_formulas(column):
            return index
    return among[-1] if among else len(table.columns) - 1
