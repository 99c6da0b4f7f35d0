"""`svmdesk mark`: a class's gradebook, with a summary on standard error."""

import sys
from argparse import Namespace

from svmdesk.cli.progress_bar import progress_bar
from svmdesk.data.wording import counted
from svmdesk.export.gradebook import gradebook_csv, gradebook_kind, write_gradebook
from svmdesk.formats.overwriting import check_target
from svmdesk.homework.marking.gradebook import mark_class


def run_mark(arguments: Namespace) -> int:
    output = arguments.output
    if output is not None:
        check_target(output, gradebook_kind(output), [arguments.responses])
    with progress_bar("Marking") as progress:
        gradebook = mark_class(arguments.folder, arguments.responses, progress)
    if output is None:
        sys.stdout.write(gradebook_csv(gradebook))
    else:
        write_gradebook(output, gradebook)
    lines = [gradebook.summary, *gradebook.notes]
    if mistakes := gradebook.commonest_mistakes:
        lines.append("The commonest mistakes:")
        lines += [f"{counted(count, 'student'):>14}  {words}" for words, count in mistakes]
    print(*lines, sep="\n", file=sys.stderr)
    return 0
