"""`svmdesk export --as lesson`."""

import sys
from argparse import Namespace

from svmdesk.cli.loading import has_model_options, load_planned
from svmdesk.cli.progress_bar import progress_bar
from svmdesk.formats.overwriting import check_target, kind_of_ending
from svmdesk.formats.saved.project import is_project
from svmdesk.model.errors import InputError
from svmdesk.workspace.lesson_page import write_lesson_page
from svmdesk.workspace.slides import export_remark


def export_lesson(arguments: Namespace) -> int:
    source, path = arguments.file, arguments.output
    if path.suffix.lower() != ".html":
        raise InputError(f"{path.name}: the name of a lesson must end in .html.")
    if not is_project(source) or not (lesson := load_planned(arguments).lesson).scenes:
        raise InputError(
            f"{source.name} has no scenes. Add them in the window, with Lecture > Add a scene, "
            "and save the project."
        )
    if arguments.scene is not None or has_model_options(arguments):
        raise InputError(
            "A lesson shows all its scenes as they were stored. "
            "Leave out --scene and the options of the model and the columns."
        )
    tables = (scene.document.table.name for scene in lesson.scenes)
    check_target(path, kind_of_ending(path), [source, *tables])
    with progress_bar("Solving the scenes") as progress:
        write_lesson_page(path, lesson, source.stem, progress)
    if remark := export_remark(lesson):
        print(remark, file=sys.stderr)
    return 0
