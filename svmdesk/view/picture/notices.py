"""The notices and hints that the banner above the plot shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.table import Doubt
from svmdesk.data.wording import counted
from svmdesk.model.errors import InputError, Remedy
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.remarks import no_hard_margin, overlapping_classes, unproved_note
from svmdesk.view.picture.canvas.gestures import ADDING_TOOLS, Tool, tool_applies
from svmdesk.view.shell.reading_choices import reading_choices
from svmdesk.view.shell.remedies import SHOW_DATA, button_title, single_remedies
from svmdesk.workspace.suggestions import suggestion_for
from svmdesk.workspace.workspace import Workspace

_MOST_ANSWERS = 8


@dataclass(frozen=True)
class Offer:
    """A button beside a notice."""

    title: str
    action: Remedy | str  # a str is a command's id
    is_current_choice: bool = False  # the current choice, shown with a tick


@dataclass(frozen=True)
class Notice:
    text: str
    offers: tuple[Offer, ...] = ()
    quiet: bool = False  # faint text, without the warning colour


_ANOTHER_TASK = Offer("Another task…", "data")
_FIRST_STEPS = Offer("Learn step by step", "unit"), Offer("Open a table…", "open")


def offers_of(remedies: Iterable[Remedy], workspace: Workspace) -> tuple[Offer, ...]:
    """A button for each remedy."""
    return tuple(
        Offer("Find best model", "find_best")
        if remedy.setting == "search"
        else Offer(button_title(remedy, workspace), remedy)
        for offered in remedies
        for remedy in single_remedies(offered)
        if remedy.setting != workspace.document.plan.task
    )


def for_the_banner(workspace: Workspace, tool: Tool) -> list[Notice]:
    """The decisions, the most urgent first, and then quiet notes.

    The hint stands alone, except that an untouched example keeps its suggestion at the end.
    """
    found = sorted(_notices(workspace), key=lambda notice: notice.quiet)
    if workspace.document.is_blank and found:
        text = tool.value if tool in ADDING_TOOLS else found[0].text
        return [Notice(text, (_ANOTHER_TASK,), quiet=True)]
    if tool is not Tool.SELECT:
        found.insert(sum(not notice.quiet for notice in found), Notice(tool.value, quiet=True))
    elif not found or (suggestion_for(workspace) and not workspace.history.canUndo()):
        found.append(_hint(workspace))
    return found


def _notices(workspace: Workspace) -> Iterator[Notice]:
    figure = workspace.figure

    def of_note(note: Note, *, is_pressing: bool = True) -> Notice:
        """Without an offer there is nothing to decide, however pressing the note is."""
        offers = offers_of(note.remedies, workspace)
        return Notice(note.brief or note.text, offers, quiet=not (offers and is_pressing))

    yield from stopped_notice(workspace)
    if figure.analysis.document.is_blank and not workspace.document.is_blank:
        yield Notice("The points appear once they are solved.", quiet=True)
        return
    for doubt in workspace.document.doubts:
        yield doubt_question(doubt, workspace)
    if (obstacle := obstacle_to(figure.analysis)) is not None:
        yield of_note(obstacle)
    yield from (of_note(note) for note in figure.remarks if note.urgent)
    yield from (of_note(note) for note in figure.table_notes if asks_the_user(note))
    for note in figure.remarks:  # those without a remedy are in the side panel
        if note.brief and note.remedies and not note.urgent:
            yield of_note(note, is_pressing=False)
    facts = [note for note in figure.table_notes if note.brief and not asks_the_user(note)]
    if facts and figure.analysis.document.plan.is_a_plane:  # any other table has opened on Data
        more = f" And {counted(len(facts) - 1, 'more note')}." if facts[1:] else ""
        yield Notice(facts[0].brief + more, (Offer(SHOW_DATA, "data"),), quiet=True)


def stopped_notice(workspace: Workspace) -> Iterator[Notice]:
    if not workspace.trainer.is_current and not workspace.trainer.runner.busy:
        text = "Solving was stopped, so the result is not current."
        yield Notice(text, (Offer("Solve", "solve"),))


def asks_the_user(note: Note) -> bool:
    """Whether a note on the table needs a decision. The others only state facts."""
    return note.urgent or any(len(single_remedies(remedy)) > 1 for remedy in note.remedies)


def doubt_question(doubt: Doubt, workspace: Workspace) -> Notice:
    """The doubt with a button for each answer. The one in use has a tick, and confirms it."""
    if doubt.topic == "label":
        return label_question(doubt, workspace.figure.analysis)
    answers, in_use, _ = reading_choices(workspace)[doubt.topic]
    offers = (Offer(t, Remedy(doubt.topic, (t,)), value == in_use) for t, value in answers.items())
    return Notice(doubt.problem, tuple(islice(offers, _MOST_ANSWERS)))


def _hint(workspace: Workspace) -> Notice:
    """What to try with an example, or else what the picture shows and how to use it."""
    figure, analysis = workspace.figure, workspace.figure.analysis
    data = analysis.points
    size = f"{counted(data.count, 'point')}, {counted(len(data.features), 'feature')}."
    if analysis.pair is not None and analysis.has_several_classes:
        negative, positive = data.classification.classes
        text = f"{size} Only {positive} against {negative} is shown."
        return Notice(text, (Offer("All classes", "all_classes"),), quiet=True)
    if suggestion := suggestion_for(workspace):
        return Notice(suggestion, _FIRST_STEPS, quiet=True)
    if workspace.is_practising:
        text = "The answer is hidden. Type yours under the tasks, and press Check."
    elif analysis.has_several_classes:
        text = "Click two classes in the legend to inspect that pair."
    elif figure.can_move_points:
        text = Tool.SELECT.value
    else:
        text = "Edit in the Points table. Scroll to zoom; right-drag to pan."
    return Notice(f"{size} {text}", quiet=True)


def label_question(doubt: Doubt, analysis: Analysis) -> Notice:
    """Ask which column is the label, with a button for each candidate."""
    offers = [
        Offer(name, Remedy("label", (name,)), name == analysis.dataset.task.label)
        for name in doubt.remedy.values
    ]
    return Notice("Which column is the label?", (*offers, Offer("Another…", Remedy("label"))))


def obstacle_to(analysis: Analysis) -> Note | None:
    """A note that explains why there is no solution, or None if nothing prevents one."""
    data, outcome = analysis.points, analysis.outcome
    adding = "Circle or Square" if tool_applies(analysis.document.plan, Tool.CIRCLE) else "Add"
    if not data.count and not len(analysis.selection.skipped):
        return Note(
            f"No points yet. Choose {adding} in the toolbar and click, or type them (Ctrl+T)."
        )
    if data.count and analysis.has_classes and not all(data.classification.sizes):
        if len(analysis.selection.skipped):
            return Note("The rows that are not skipped are all of one class.", Remedy("fill"))
        if analysis.document.plan.has_several_classes:
            return Note("All points are of one class so far. Add another's to get a boundary.")
        have, need = (
            ("circles", "square (−1)")
            if data.classification.sizes[1]
            else ("squares", "circle (+1)")
        )
        return Note(f"There are only {have} so far. Add a {need} to get a boundary.")
    if analysis.overlap is not None:
        count, pair = len(analysis.overlap.points), ""
        if analysis.pair is None:
            pair = f" for {' and '.join(overlapping_classes(data, analysis.overlap))}"
        kernel = analysis.document.settings.kernel_class
        if kernel is None:
            reason = f"the hulls of the {count} ringed points meet, so no line separates them"
        elif kernel.is_strictly_definite:
            reason = "the ringed point has both classes"
        else:
            reason = f"the hulls of the {count} ringed points meet after the lift"
        return no_hard_margin(analysis, f"No hard margin{pair}: {reason}.")
    if isinstance(outcome, InputError):
        return Note(str(outcome), outcome.remedy)
    if isinstance(outcome, ArithmeticError):
        return unproved_note(analysis.document)
    return None
