"""`svmdesk exercise`: a set of different problems, with their sheets and an answer key."""

from argparse import Namespace

from svmdesk.cli.progress_bar import progress_bar
from svmdesk.data.sheet_options import SheetOptions, SheetTask
from svmdesk.data.wording import listed, quoted
from svmdesk.homework.sets.folder import TEX, write_exercises
from svmdesk.homework.sets.request import ExerciseRequest
from svmdesk.homework.sets.roster import read_roster
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import parse_cost


def run_exercise(arguments: Namespace) -> int:
    C = 1.0 if arguments.C is None else parse_cost(arguments.C)
    settings = Settings(hard=arguments.hard, C=C, kernel=arguments.kernel)
    brief = SheetOptions(arguments.title, _tasks(arguments.tasks), arguments.hint)
    roster = None if arguments.roster is None else read_roster(arguments.roster)
    usual_count = len(roster.students) if roster else 1
    count = usual_count if arguments.count is None else arguments.count
    order = ExerciseRequest(count, arguments.seed, arguments.points, settings, brief, roster)
    sheets = TEX
    if arguments.format != "tex":
        from svmdesk.view.painting.pages import start_without_window
        from svmdesk.view.painting.sheet_formats import MOODLE, PDF

        start_without_window()
        sheets = PDF if arguments.format == "pdf" else MOODLE
    with progress_bar("Writing exercises") as progress:
        message = write_exercises(arguments.output, order, sheets, progress)
    print(message)
    return 0


def _tasks(text: str | None) -> frozenset[SheetTask]:
    if text is None:
        return frozenset(SheetTask)
    known = {task.value: task for task in SheetTask}
    names = text.lower().replace(",", " ").split()
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"{quoted(unknown[0])} is no task. They are {listed(list(known))}.")
    return frozenset(known[name] for name in names)
