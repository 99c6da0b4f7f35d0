"""`svmdesk mark`: a class's gradebook as CSV, with a summary on standard error."""

import sys
from argparse import Namespace

from svmdesk.cli.progress_bar import progress_bar
from svmdesk.data.wording import counted
from svmdesk.formats.atomic import write_text
from svmdesk.formats.overwriting import check_target
from svmdesk.homework.marking.gradebook import GRADEBOOK, mark_class
from svmdesk.model.errors import InputError


def run_mark(arguments: Namespace) -> int:
    output = arguments.output
    if output is not None:
        if output.suffix.lower() != ".csv":
            raise InputError(f"{output.name}: a gradebook is CSV, so the name must end in .csv.")
        check_target(output, GRADEBOOK, [arguments.responses])
    with progress_bar("Marking") as progress:
        gradebook = mark_class(arguments.folder, arguments.responses, progress)
    if output is None:
        sys.stdout.write(gradebook.as_csv())
    else:
        write_text(output, [gradebook.as_csv()], for_excel=True)
    lines = [gradebook.summary, *gradebook.notes]
    if mistakes := gradebook.commonest_mistakes:
        lines.append("The commonest mistakes:")
        lines += [f"{counted(count, 'student'):>14}  {words}" for words, count in mistakes]
    print(*lines, sep="\n", file=sys.stderr)
    return 0
