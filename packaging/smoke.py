"""Check an installed svmdesk against answers worked out on paper.

    python3 packaging/smoke.py svmdesk
    python3 packaging/smoke.py "chroot /some/root svmdesk" --folder /some/root/tmp

Each command is split as a POSIX shell would, so write Windows paths with forward slashes.
"""

import argparse
import csv
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from common.checkout import PACKAGING, version

# Each file of samples/ holds these rows. The nearest opposite points are (3, 3) and (1, 1), so
# w = (½, ½) and b = −2.
ROWS = [("x1", "x2", "y"), (3, 3, 1), (4, 3, 1), (1, 1, -1), (0, 1, -1)]
SAMPLES = PACKAGING / "samples"
_ANSWER = (0.5, 0.5, -2.0)
_EQUATION = "(1/2)·x1 + (1/2)·x2 − 2 = 0"
# By symmetry, all four points have the same α = 1 / Σⱼ yᵢyⱼK(xᵢ, xⱼ).
_XOR = [(1, 1, 1), (-1, -1, 1), (1, -1, -1), (-1, 1, -1)]
_XOR_ALPHAS = {"poly": 1 / 8, "rbf": 1 / (1 - 2 * math.exp(-4) + math.exp(-8))}
# Clusters at XOR's corners, which only a kernel separates. There are enough rows to make the
# search start its worker processes.
CLUSTERS = [(x + step / 1000, y, side) for step in range(200) for x, y, side in _XOR]
# With one point in each class, a pair's margin is the distance between its two points.
_THREE_CLASSES = [(0, 0, "a"), (3, 0, "b"), (0, 4, "c")]
_THREE_MARGINS = (3.0, 4.0, 5.0)
# The label rises by 12 from x = 0 to 6. The flattest line within ε = 1.5 of it rises by 12 − 2ε,
# so w = 1.5 and b = 0.25 + ε.
_LINE = [(step / 2, step + 0.25) for step in (3, 0, 7, 12, 1, 9, 4, 11, 6, 2, 10, 5, 8)]
# A class's texts have the same words, and the classes share none. So the texts are two orthogonal
# unit vectors, √2 apart.
_WORDS = {"spam": "win free prize money today", "ham": "café lunch after our meeting"}
TEXTS = [("message", "class")] + [
    (" ".join(order), name)
    for name, words in _WORDS.items()
    for order in list(permutations(words.split()))[:10]
]
# Of XOR's points without their classes, each has α = ¼, and ρ is the mean of its kernel values.
_XOR_RHO = (1 + 2 * math.exp(-4) + math.exp(-8)) / 4
_LESSON = "lesson.svmdesk"  # its caption has a formula for the margin's width, 2√2
_TYPESET = re.compile(r'<use [^>]+></svg><span class="tex">d = [^<]+ = 2\.83<')
_TABLE, _PROJECT, _KERNEL_PROJECT = "mes données.csv", "mon modèle.svmdesk", "noyau.svmdesk"
_FONT = b"/FontFile"  # a PDF that has text has an embedded font
_EXPORTS = [
    (_TABLE, "figure", "figure.png", b"\x89PNG"),
    (_KERNEL_PROJECT, "figure", "figure.svg", b"<svg"),
    (_TABLE, "solution", "solution.pdf", _FONT),
    ("clusters.csv", "report", "report.pdf", _FONT),
]


class Installation:
    """Runs an installed svmdesk's console command and its window, inside a test folder."""

    def __init__(self, command: str, window: str, folder: Path) -> None:
        self._command, self._window, self.folder = command, window, folder

    def output(self, *arguments: str) -> str:
        return self._run(self._command, arguments, {})

    def fit(self, *arguments: str) -> Any:
        return json.loads(self.output("fit", *arguments, "--json"))

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8-sig")

    def write(self, name: str, rows: Sequence[Sequence[object]]) -> None:
        lines = (",".join(map(str, row)) + "\n" for row in rows)
        (self.folder / name).write_text("".join(lines), "utf-8")

    def window_report(self, name: str) -> list[str]:
        """Open a file in the window, and return the document's name and the result's headline."""
        report = self.folder / "report.txt"
        report.unlink(missing_ok=True)
        self._run(self._window, (name,), {"SVMDESK_REPORT_AND_QUIT": report.name})
        return report.read_text("utf-8").splitlines() if report.exists() else []

    def _run(self, command: str, arguments: tuple[str, ...], variables: dict[str, str]) -> str:
        done = subprocess.run(
            [*shlex.split(command), *arguments],
            cwd=self.folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=120,
            check=True,
        )
        return done.stdout


def check(installation: Installation) -> None:
    stated = installation.output("--version").strip()
    _expect("the version", stated == f"svmdesk {version()}", stated)
    _check_formats(installation)
    _check_kernels(installation)
    _check_several_classes(installation)
    _check_regression(installation)
    _check_words_and_outliers(installation)
    _check_search(installation)
    _check_homework(installation)
    _check_exports(installation)
    _check_lesson(installation)
    _check_window(installation)


def _check_formats(installation: Installation) -> None:
    installation.write(_TABLE, ROWS)
    copies = [Path(shutil.copy(path, installation.folder)) for path in sorted(SAMPLES.iterdir())]
    for name in (*(copy.name for copy in copies), _TABLE):
        fit = installation.fit(name, "--save", _PROJECT)
        _expect_numbers(f"fit of {Path(name).suffix}", (*fit["w"], fit["b"]), _ANSWER)


def _check_kernels(installation: Installation) -> None:
    installation.write("xor.csv", _XOR)
    for kernel, alpha in _XOR_ALPHAS.items():
        options = ("--hard", "--kernel", kernel, "--gamma", "1", "--save", _KERNEL_PROJECT)
        fit = installation.fit("xor.csv", *options)
        _expect_numbers(f"the {kernel} kernel", fit["alpha"], [alpha] * len(_XOR))


def _check_several_classes(installation: Installation) -> None:
    installation.write("three.csv", [("x1", "x2", "class"), *_THREE_CLASSES])
    pairs = installation.fit("three.csv", "--hard")["pairs"]
    _expect_numbers("three classes", [pair["margin"] for pair in pairs], _THREE_MARGINS)


def _check_regression(installation: Installation) -> None:
    installation.write("line.csv", [("dose", "response"), *_LINE])
    fit = installation.fit("line.csv", "--epsilon", "1.5", "-C", "100", "--save", "line.svmdesk")
    _expect_numbers("regression", (*fit["w"], fit["b"]), (1.5, 1.75))
    installation.write("doses.csv", [("dose",), (1,), (4,)])
    installation.output("predict", "line.svmdesk", "doses.csv", "-o", "doses.xlsx")
    with ZipFile(installation.folder / "doses.xlsx") as workbook:
        sheet = ElementTree.fromstring(workbook.read("xl/worksheets/sheet1.xml"))
    predicted = [float(sheet.findtext(f".//*[@r='{cell}']/{{*}}v", "nan")) for cell in ("B2", "B3")]
    _expect_numbers("predictions as .xlsx", predicted, (3.25, 7.75))


def _check_words_and_outliers(installation: Installation) -> None:
    installation.write("texts.csv", TEXTS)
    fit = installation.fit("texts.csv", "--hard")
    _expect_numbers("free text", (len(fit["w"]), fit["margin"]), (10, math.sqrt(2)))
    installation.write("corners.csv", [("x1", "x2"), *(row[:2] for row in _XOR)])
    fit = installation.fit("corners.csv", "--task", "outliers", "--gamma", "1")
    _expect_numbers("outliers", (*fit["alpha"], fit["rho"]), (*[1 / 4] * len(_XOR), _XOR_RHO))


def _check_search(installation: Installation) -> None:
    installation.write("clusters.csv", CLUSTERS)
    best = json.loads(installation.output("best", "clusters.csv", "--json"))
    _expect("the best model", (best["kernel"], best["auc"]) == ("rbf", 1), best)


def _check_homework(installation: Installation) -> None:
    installation.output("exercise", "-o", ".", "--hard", "--count", "3")
    content = (installation.folder / "01-question.pdf").read_bytes()
    _expect("an exercise", _FONT in content, content[:40])
    key, columns = csv.DictReader(installation.read("answers.csv").splitlines()), ("w1", "w2", "b")
    # The right line, the same line at another scale, and no line.
    responses = [
        (row["exercise"], *(scale * float(row[column]) for column in columns))
        for row, scale in zip(key, (1, 2, 0), strict=True)
    ]
    installation.write("form.csv", [("exercise", *columns), *responses])
    gradebook = csv.DictReader(installation.output("mark", ".", "form.csv").splitlines())
    _expect_numbers("marking", [float(row["mark b"]) for row in gradebook], (1, 0.5, 0))
    # A square's corners have many optimal α. It takes a linear program to accept this one.
    installation.write("square.csv", [("x1", "x2", "y"), *((x1, x2, x2) for x1, x2, _ in _XOR)])
    verdict = installation.output("check", "square.csv", "--alpha", "0.1,0.4,0.1,0.4", "--json")
    _expect("an optimal alpha", json.loads(verdict)["alpha_verdict"] == "optimal", verdict)


def _check_exports(installation: Installation) -> None:
    for source, kind, name, expected_bytes in _EXPORTS:
        installation.output("export", source, "--as", kind, "-o", name)
        content = (installation.folder / name).read_bytes()
        _expect(f"export of {name}", expected_bytes in content, content[:40])


def _check_lesson(installation: Installation) -> None:
    installation.output("export", _LESSON, "--as", "lesson", "-o", "lesson.html")
    page = installation.read("lesson.html")
    _expect("a web page with a typeset formula", bool(_TYPESET.search(page)), page[-400:])


def _check_window(installation: Installation) -> None:
    for name in (_TABLE, _PROJECT, "points.mat"):
        report = installation.window_report(name)
        is_right = report[1:] == [_EQUATION] and report[0].startswith(Path(name).stem)
        _expect(f"the window on {Path(name).suffix}", is_right, report)
    for name in (_KERNEL_PROJECT, "line.csv", "texts.csv"):
        report = installation.window_report(name)
        is_right = len(report) == 2 and report[0].startswith(Path(name).stem) and report[1] != ""
        _expect(f"the window on {name}", is_right, report)


def _expect_numbers(what: str, found: Sequence[float], expected: Sequence[float]) -> None:
    _expect(what, len(found) == len(expected) and all(map(math.isclose, found, expected)), found)


def _expect(what: str, is_right: bool, found: object) -> None:
    if not is_right:
        sys.exit(f"FAILED: {what}: {found!a}")
    print(f"ok: {what}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", help="what runs the installed console command")
    parser.add_argument("--window", help="what opens the window, if that is another command")
    parser.add_argument("--folder", type=Path, help="where to make the folder of test files")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="svmdesk é ", dir=arguments.folder) as name:
        Path(name).chmod(0o777)  # the command may run as another user
        check(Installation(arguments.command, arguments.window or arguments.command, Path(name)))


if __name__ == "__main__":
    main()
