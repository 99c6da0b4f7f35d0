"""The report's account of the plan: what is predicted, from which columns, and why."""

from collections import defaultdict
from collections.abc import Iterator

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.plan.plan import Role
from svmdesk.data.wording import counted, listed, shortened
from svmdesk.export.report.parts import Block, Paragraph, TableBlock

_ORDER = Role.LABEL, Role.GROUP, Role.TIME, Role.FEATURE, Role.UNUSED
_MOST_LINES = 12
_MOST_LETTERS, _LONGEST_NAME = 260, 60  # of the names in one line, and of each


def column_roles(analysis: Analysis) -> Iterator[Block]:
    """Columns that have the same role and kind, for the same reason, share a line."""
    plan, groups = analysis.document.plan, defaultdict[tuple[Role, str, str], list[str]](list)
    for index, column in enumerate(analysis.table.columns):
        groups[plan.role(index), plan.kinds[index].name, plan.reason(index)].append(column.name)
    keys = sorted(groups, key=lambda key: _ORDER.index(key[0]))
    rows = [(_named(groups[key]), *key) for key in keys[:_MOST_LINES]]
    yield TableBlock(("columns", "role", "kind", "why"), rows, range(0), widths=(36, 9, 11, 44))
    if rest := sum(len(groups[key]) for key in keys[_MOST_LINES:]):
        yield Paragraph(
            f"And {counted(rest, 'more column')}; “svmdesk describe” lists all.", "faint"
        )


def _named(names: list[str]) -> str:
    shown = list[str]()
    for name in names:
        if sum(len(each) + 2 for each in shown) + min(len(name), _LONGEST_NAME) > _MOST_LETTERS:
            break
        shown.append(shortened(name, _LONGEST_NAME))
    return listed(shown, len(names))
