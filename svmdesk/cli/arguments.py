"""Defines and parses the command-line arguments."""

import argparse
import os
import re
from pathlib import Path
from typing import NoReturn

import svmdesk
from svmdesk.data.wording import listed, quoted
from svmdesk.model.errors import InputError
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.kernels.registry import KERNEL_CLASSES
from svmdesk.model.settings import HIGHEST_DEGREE, KERNELS

COMMANDS = {
    "describe": "show what is predicted, each column's role and kind, and the folds",
    "fit": "find the exact SVM of a table",
    "check": "check your own w and b, or α, against the optimum",
    "evaluate": "evaluate a model on rows that it has not seen",
    "tune": "choose C, and a kernel's γ, by cross-validation",
    "best": "find the best model, and its honest score",
    "predict": "score a table with a project or a model file, as CSV or .xlsx",
    "export": "write a figure, a question, its solution, the points, a report, a model or a lesson",
    "exercise": "write different problems to solve by hand, their solutions and a key",
    "mark": "mark a class's answers to a set of exercises, as CSV",
}

_COST_HELP = "soft margin with this cost (default: 1; in regression, the label's deviation)"
_MAY_START_WITH_MINUS = (
    "--w",
    "--b",
    "--alpha",
    "-C",
    "--positive",
    "--negative",
    "--label",
    "--features",
    "--exclude",
    "--kind",
    "--missing",
    "--group",
    "--time",
    "--gamma",
    "--coef0",
    "--degree",
    "--threshold",
    "--epsilon",
    "--nu",
    "--at-least",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


def parse(words: list[str]) -> argparse.Namespace:
    """In the result, `command` is None if the window should open. Raises InputError."""
    if words and words[0] == "exercise":
        return _exercise_parser().parse_args(_attach_negative_values(words[1:]))
    if words and words[0] == "mark":
        return _mark_parser().parse_args(words[1:])
    if words and words[0] in COMMANDS:
        return _command_parser(words[0]).parse_args(_attach_negative_values(words[1:]))
    listing = "".join(f"  {name:10}{summary}\n" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="svmdesk",
        usage="svmdesk [FILE]\n       svmdesk COMMAND ...",
        description=svmdesk.__doc__,
        epilog=f"commands:\n{listing}\n“svmdesk COMMAND --help” lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="open it in the window")
    parser.add_argument("--version", action="version", version=f"svmdesk {svmdesk.__version__}")
    parser.set_defaults(command=None)
    known, extra = parser.parse_known_args(words)
    if extra and known.file is not None and not os.path.lexists(known.file):
        parser.error(f"{quoted(str(known.file))} is not a command")
    return parser.parse_args(words)


def _attach_negative_values(words: list[str]) -> list[str]:
    """Rewrite “--b -10/3” as “--b=-10/3”, because argparse would take “-10/3” for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in _MAY_START_WITH_MINUS and re.match(r"-[^-]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _command_parser(command: str) -> _Parser:
    parser = _Parser(prog=f"svmdesk {command}", description=COMMANDS[command], allow_abbrev=False)
    parser.set_defaults(command=command, json=False, save=None)
    parser.set_defaults(test=None, folds=None)
    add = parser.add_argument
    if command == "predict":
        add("project", type=Path, metavar="PROJECT|MODEL", help="saved or exported earlier")
        add("file", type=Path, metavar="FILE", help="the table to score")
        add("-o", "--output", type=Path, metavar="OUT", help=".csv or .xlsx (default: print CSV)")
        add("--probability", action="store_true", help="add the classes' probabilities")
        add(
            "--explain",
            action="store_true",
            help="add the three columns that moved each score most",
        )
    else:
        add("file", type=Path, metavar="FILE", help="a table or a project")
        add("--scene", type=int, metavar="N", help="use this scene of a project, counted from 1")
    if command in ("fit", "tune", "best"):
        add("--save", type=Path, metavar="PROJECT.svmdesk", help="also save a project")
    elif command == "check":
        add("--w", metavar="W1,W2", help="your weights; 5/6 and 1/sqrt(2) work")
        add("--b", metavar="B", help="your bias")
        add("--alpha", metavar="A1,A2,…", help="your multipliers, one for each point")
    elif command == "export":
        from svmdesk.export.registry import EXPORTS  # late, so that other commands start sooner

        add(
            "-o",
            "--output",
            required=True,
            type=Path,
            metavar="OUT",
            help="its extension chooses the format",
        )
        kinds = [*EXPORTS, "lesson"]  # the others are about one model, and a lesson has many
        add("--as", dest="kind", choices=kinds, default="figure", help="default: figure")
        add("--size", metavar="12x9", help="of a figure, in centimetres")
        for part in ("title", "legend"):
            add(
                f"--no-{part}",
                action="store_const",
                const=True,
                help=f"a figure without its {part}",
            )
    if command in ("describe", "fit", "check", "evaluate", "tune", "best"):
        add("--json", action="store_true", help="print one JSON object")
    if command in ("evaluate", "tune", "best", "export"):
        _add_evaluation_options(parser, command)
    if command not in ("predict", "describe"):
        _add_model_options(parser)
    if command != "predict":
        _add_plan_options(parser)
    _add_reading_options(parser)
    return parser


def _add_evaluation_options(parser: _Parser, command: str) -> None:
    group = parser.add_argument_group("holding rows out")
    if command != "tune":
        group.add_argument("--test", type=Path, metavar="FILE", help="evaluate on this table")
    leaves_one_out = ", or loo to leave one out" if command in ("evaluate", "export") else ""
    group.add_argument("--folds", metavar="K", help=f"how many{leaves_one_out} (default: 5)")


def _add_model_options(parser: _Parser) -> None:
    group = parser.add_argument_group("the model")
    margin, add = group.add_mutually_exclusive_group(), group.add_argument
    margin.add_argument("--hard", action="store_true", help="hard margin")
    margin.add_argument("-C", metavar="VALUE", help=_COST_HELP)
    add("--kernel", type=str.lower, choices=KERNELS, help="default: linear; for outliers, rbf")
    defaults = (
        f"{kernel.default_gamma_text} for {name}" for name, kernel in KERNEL_CLASSES.items()
    )
    add("--gamma", metavar="VALUE", help=f"default: {', '.join(defaults)}")
    add("--degree", type=int, metavar="D", help=f"of poly, 1 to {HIGHEST_DEGREE} (default: 2)")
    add("--coef0", metavar="VALUE", help="poly's constant (default: 1)")
    scales = "solve on (x − mean)/standard deviation (default: only for outliers, and in best)"
    add("--standardize", action=argparse.BooleanOptionalAction, help=scales)
    weighs = "learn how much each column counts; it standardises too (default: best tries both)"
    add("--weigh-columns", action=argparse.BooleanOptionalAction, help=weighs)
    balances = "give all classes the same total cost (default: only in best, for a rare class)"
    add("--balanced", action=argparse.BooleanOptionalAction, help=balances)
    add("--threshold", metavar="T", help="predict +1 where the score is at least T")
    tube = "regression: errors up to E cost nothing (default: a tenth of the label's deviation)"
    add("--epsilon", metavar="E", help=tube)
    add("--log-target", action=argparse.BooleanOptionalAction, help="regression: fit ln(label)")
    add("--nu", metavar="V", help="outliers: the largest share of unusual rows (default: 0.1)")


def _add_plan_options(parser: _Parser) -> None:
    from svmdesk.data.kinds.registry import KIND_SPELLINGS  # late, so the window starts sooner
    from svmdesk.model.tasks.registry import TASKS

    group = parser.add_argument_group("the plan, which “svmdesk describe” shows")
    add, either_way = group.add_argument, argparse.BooleanOptionalAction
    tasks = "predict a class, predict a number, or find unusual rows (default: by the label)"
    add("--task", type=str.lower, choices=TASKS, help=tasks)
    add("--label", metavar="COLUMN", help="the column to predict, by name or position")
    add("--at-least", metavar="V", help="split a label of numbers: +1 from V up, −1 below")
    add("--positive", metavar="CLASS", help="the +1 class; alone, all the rest are −1")
    add("--negative", metavar="CLASS", help="the −1 class")
    add("--features", metavar="A,B,3-7", help="names, positions or ranges of positions")
    add("--exclude", metavar="A,B,3-7", help="leave these columns out")
    add("--text", action=either_way, help="whether text and dates are features (default: yes)")
    add("--fill", action=either_way, help="fill gaps, or skip their rows (default: fill)")
    kinds = f"read a column as {listed(KIND_SPELLINGS, last='or')}; may be repeated"
    add("--kind", dest="kinds", action="append", default=[], metavar="COLUMN=KIND", help=kinds)
    gaps = 'a code for a gap, or "" for none; may be repeated (default: detected)'
    add("--missing", action="append", metavar="VALUE", help=gaps)
    add("--keep-case", action="store_true", help="letter case tells values and classes apart")
    for name, meaning in (
        ("group", "keep rows with the same value in one fold"),
        ("time", "predict rows from earlier ones"),
    ):
        one_of = group.add_mutually_exclusive_group().add_argument
        one_of(f"--{name}", metavar="COLUMN", help=f"{meaning} (default: detected)")
        one_of(f"--no-{name}", dest=name, action="store_const", const=False, help=f"use no {name}")
    copies = "whether copies and near copies share a fold (default: detected)"
    add("--group-copies", action=either_way, help=copies)
    one_of = group.add_mutually_exclusive_group().add_argument
    selects = "keep the N most useful columns, chosen again in each fold"
    one_of("--select", type=int, metavar="N", help=selects)
    one_of("--no-select", dest="select", action="store_const", const=False, help="keep them all")


def _exercise_parser() -> _Parser:
    parser = _Parser(prog="svmdesk exercise", description=COMMANDS["exercise"], allow_abbrev=False)
    parser.set_defaults(command="exercise")
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="created if necessary")
    add("--count", type=int, metavar="N", help="how many exercises (default: 1)")
    add("--roster", type=Path, metavar="FILE", help="one for each student in its first column")
    add("--seed", type=int, default=1, metavar="S", help="the random seed (default: 1)")
    add("--points", type=int, default=6, metavar="N", help="per exercise, 3 to 30 (default: 6)")
    margin = parser.add_mutually_exclusive_group().add_argument
    margin("--hard", action="store_true", help="hard margin")
    margin("-C", metavar="VALUE", help="soft margin with this cost (default: 1)")
    kernels = ("linear", PolynomialKernel.name)
    add("--kernel", type=str.lower, choices=kernels, default="linear", help="poly is (x·z + 1)²")
    formats, formats_help = ("pdf", "tex", "moodle"), "moodle is pdf and a quiz (default: pdf)"
    add("--format", type=str.lower, choices=formats, default="pdf", help=formats_help)
    add("--title", default="", metavar="TEXT", help="the heading of every sheet")
    tasks = "any of problem, alpha, boundary, slack, duality and classify (default: all)"
    add("--tasks", metavar="A,B", help=tasks)
    add("--hint", action="store_true", help="say which points are on the margin, or have slack")
    return parser


def _mark_parser() -> _Parser:
    parser = _Parser(prog="svmdesk mark", description=COMMANDS["mark"], allow_abbrev=False)
    parser.set_defaults(command="mark")
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the set, as `exercise` wrote it")
    add("responses", type=Path, metavar="RESPONSES", help="a table like the set's responses.csv")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a .csv or .xlsx file (default: CSV on standard output)",
    )
    return parser


def _add_reading_options(parser: _Parser) -> None:
    add = parser.add_argument_group("reading the table").add_argument
    add("--sheet", metavar="NAME", help="a sheet, a .mat file's matrix or a zip's table")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1251 (default: detected)")
    add("--transpose", action="store_true", help="each column of the file is a point")
