"""Guesses the role of every column but the label."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.date import DateKind
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.plan import headers, unused
from svmdesk.data.plan.checks import features_over_the_limits
from svmdesk.data.plan.groups import find_group, why_a_second_group, why_no_feature
from svmdesk.data.plan.plan import Plan
from svmdesk.data.plan.reason import IDENTIFIER, Reason
from svmdesk.data.plan.time_order import find_time
from svmdesk.data.plan.validation import Validation
from svmdesk.data.sparse import without_plain
from svmdesk.data.table import Table

FEATURES_OF_A_PLANE = 2

_ORDINARY = Reason("", "")  # the reason for its kind says all there is to say
_SUSPECT = Reason(IDENTIFIER, "It may be an identifier, but the table is too small to tell.")
_TOO_WIDE = Reason(
    "too many values", "With a feature for each of its values, the table would be past the limits."
)
_NAMED_AS_A_LABEL = Reason(
    "named as a label", "It is named as a label, and a search for outliers never learns from one."
)
_A_DATE = Reason(
    "dates",
    "Dates are by default no feature in a search for outliers, or a row would be flagged for its "
    "day alone.",
)
_CHOSEN_GROUP = Reason("the groups", "You chose it for the groups.", is_guess=False)
_CHOSEN_TIME = Reason("the time", "You chose it as the time.", is_guess=False)


@dataclass(frozen=True)
class Roles:
    features: set[int]
    reasons: dict[int, Reason]  # for every column but the label
    validation: Validation
    # For a time that is not among the features: the kind that gives its month and weekday, if any.
    calendar: ColumnKind | None


def guess_roles(table: Table, plan: Plan, open_columns: Collection[int] = ()) -> Roles:
    """Guess each column's role, given the plan's label and kinds.

    The plan's group and time columns are kept. A missing one is looked for among `open_columns`.
    """
    kinds, reasons = plan.kinds, unused.barred_columns(table)
    examined = without_plain(table, kinds)
    for index in examined:
        column = table.columns[index]
        if index not in reasons and (why := unused.why_unreadable(column, kinds[index])):
            reasons[index] = why
    usable = [index for index in examined if index not in reasons and index != plan.label]
    plain = set(range(len(kinds))).difference(examined, reasons, {plan.label})
    # Dates can put the rows in order even while it is unsettled whether the day comes first.
    unsettled = [i for i, why in reasons.items() if why == unused.UNSETTLED and i != plan.label]
    among = [index for index in usable + unsettled if index in open_columns]
    validation = _with_group_and_time(table, plan, among, reasons)
    group, time = validation.group, validation.time
    barred_dates = set() if plan.task_type.NEEDS_LABEL else set(date_columns(plan))
    for index in barred_dates.intersection(usable) - {group, time}:
        reasons[index] = _A_DATE
    usable = [index for index in usable if index not in barred_dates]
    plain_features = plain - {group, time}
    dispensable = {i: why for i, why in unused.zero_views(table).items() if i in plain_features}
    plain_features -= dispensable.keys()
    for index in usable:
        if index not in (group, time):
            column = table.columns[index]
            is_text = isinstance(kinds[index], WordsKind)
            why = None if is_text else why_no_feature(column, has_groups=group is not None)
            if group is not None and not why:
                why = why_a_second_group(table, plan.label, index, kinds[index])
            if plan.label is None and headers.names_the_label(column):
                why = _NAMED_AS_A_LABEL
            if why := unused.why_useless(table, index, kinds[index]) or why:
                reasons[index] = why
            elif why := unused.why_dispensable(table, index):
                dispensable[index] = why
    features = {index for index in usable if index not in reasons and index not in dispensable}
    reasons |= {
        index: _SUSPECT if unused.is_a_possible_identifier(table, index) else _ORDINARY
        for index in features
    }
    reasons |= dict.fromkeys(plain_features, _ORDINARY)
    features |= plain_features
    has_a_plane = len(features) >= FEATURES_OF_A_PLANE
    for index, why in dispensable.items():
        reasons[index] = why if has_a_plane else _kept(why)
    if not has_a_plane:
        features |= dispensable.keys()
        if time is not None and time in usable:
            features.add(time)
            reasons[time] = _kept(reasons[time])
    if not features and group is not None and group in usable:
        features.add(group)
        reasons[group] = _kept(reasons[group])
    calendar = None
    if time is not None and time in barred_dates:
        sentence = f"{reasons[time].sentence} {_A_DATE.sentence}"
        reasons[time] = replace(reasons[time], sentence=sentence)
    elif time is not None and time not in features and time not in unsettled:
        calendar = kinds[time].as_time_only()
    for index in features_over_the_limits(table, plan, features, time if calendar else None):
        features.discard(index)
        if index == time:
            calendar = None
        else:
            reasons[index] = _TOO_WIDE
    if calendar and time is not None:
        sentence = f"{reasons[time].sentence} Its month and weekday are still features."
        reasons[time] = replace(reasons[time], sentence=sentence)
    reasons = {index: reason for index, reason in reasons.items() if index != plan.label}
    return Roles(features, reasons, validation, calendar)


def date_columns(plan: Plan) -> list[int]:
    kinds = enumerate(plan.kinds)
    return [index for index, kind in kinds if isinstance(kind, DateKind) and index != plan.label]


def _with_group_and_time(
    table: Table, plan: Plan, among: list[int], reasons: dict[int, Reason]
) -> Validation:
    """Complete the plan's validation, and enter the reasons for its group and its time."""
    group, time = plan.validation.group, plan.validation.time
    among = [index for index in among if index not in (group, time)]
    if time is not None:
        reasons[time] = _CHOSEN_TIME
    elif found := find_time(table, plan.kinds, among):
        time, reasons[found[0]] = found
    if group is not None:
        reasons[group] = _CHOSEN_GROUP
    elif found := find_group(table, plan.label, plan.kinds, (i for i in among if i != time)):
        group, reasons[found[0]] = found
    return replace(plan.validation, group=group, time=time)


def _kept(reason: Reason) -> Reason:
    return replace(reason, sentence=f"{reason.sentence} It is a feature, as there are few others.")
