"""Check an installed svmdesk against answers worked out on paper.

    python3 packaging/smoke.py svmdesk
    python3 packaging/smoke.py "chroot /some/root svmdesk" --folder /some/root/tmp

Each command is split as a POSIX shell would, so write Windows paths with forward slashes.
"""

import argparse
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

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
_TABLE, _PROJECT, _KERNEL_PROJECT = "mes données.csv", "mon modèle.svmdesk", "noyau.svmdesk"
_FONT = b"/FontFile"  # a PDF that has text has an embedded font
_EXPORTS = [
    (_TABLE, "figure", "figure.png", b"\x89PNG"),
    (_KERNEL_PROJECT, "figure", "figure.svg", b"<svg"),
    (_TABLE, "solution", "solution.pdf", _FONT),
]


class Installation:
    """Runs an installed svmdesk's console command and its window, inside a test folder."""

    def __init__(self, command: str, window: str, folder: Path) -> None:
        self._command, self._window, self.folder = command, window, folder

    def output(self, *arguments: str) -> str:
        return self._run(self._command, arguments, {})

    def fit(self, *arguments: str) -> Any:
        return json.loads(self.output("fit", *arguments, "--json"))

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
    _check_search_and_exercise(installation)
    _check_exports(installation)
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


def _check_search_and_exercise(installation: Installation) -> None:
    installation.write("clusters.csv", CLUSTERS)
    best = json.loads(installation.output("best", "clusters.csv", "--json"))
    _expect("the best model", (best["kernel"], best["auc"]) == ("rbf", 1), best)
    installation.output("export", "clusters.csv", "--as", "report", "-o", "report.pdf")
    installation.output("exercise", "-o", ".", "--hard")
    for name in ("report.pdf", "01-question.pdf"):
        content = (installation.folder / name).read_bytes()
        _expect(f"export of {name}", _FONT in content, content[:40])


def _check_exports(installation: Installation) -> None:
    for source, kind, name, expected_bytes in _EXPORTS:
        installation.output("export", source, "--as", kind, "-o", name)
        content = (installation.folder / name).read_bytes()
        _expect(f"export of {name}", expected_bytes in content, content[:40])


def _check_window(installation: Installation) -> None:
    for name in (_TABLE, _PROJECT, "points.mat"):
        report = installation.window_report(name)
        is_right = report[1:] == [_EQUATION] and report[0].startswith(Path(name).stem)
        _expect(f"the window on {Path(name).suffix}", is_right, report)
    report = installation.window_report(_KERNEL_PROJECT)
    _expect("the window on a kernel", len(report) == 2 and report[0].startswith("noyau"), report)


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
