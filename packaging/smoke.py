"""Check an installed svmdesk against an answer worked out on paper.

    python3 packaging/smoke.py svmdesk
    python3 packaging/smoke.py "chroot /some/root svmdesk" --folder /some/root/tmp

Each command is split as a POSIX shell would, so write Windows paths with forward slashes.
"""

import argparse
import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from common.checkout import version

# The nearest opposite points are (3, 3) and (1, 1), so w = (½, ½) and b = −2.
_ROWS = [("x", "y", "class"), (3, 3, 1), (4, 3, 1), (1, 1, -1), (0, 1, -1)]
_ANSWER = (0.5, 0.5, -2.0)
_EQUATION = "(1/2)·x + (1/2)·y − 2 = 0"
_TABLE, _WORKBOOK, _PROJECT = "mes données.csv", "mes données.ods", "mon modèle.svmdesk"
_EXPORTS = [
    ("figure", "figure.png", b"\x89PNG"),
    ("figure", "figure.svg", b"<svg"),
    ("solution", "solution.pdf", b"/FontFile"),  # text needs a font, which is embedded
]


class Installation:
    def __init__(self, command: str, window: str, folder: Path) -> None:
        self._command, self._window, self.folder = command, window, folder

    def output(self, *words: str) -> str:
        return self._run(self._command, words, {})

    def window_report(self, name: str) -> list[str]:
        report = self.folder / "report.txt"
        report.unlink(missing_ok=True)
        self._run(self._window, (name,), {"SVMDESK_REPORT_AND_QUIT": report.name})
        return report.read_text("utf-8").splitlines() if report.exists() else []

    def _run(self, command: str, words: tuple[str, ...], variables: dict[str, str]) -> str:
        done = subprocess.run(
            [*shlex.split(command), *words],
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
    folder = installation.folder
    (folder / _TABLE).write_text("".join(f"{x},{y},{label}\n" for x, y, label in _ROWS), "utf-8")
    _write_workbook(folder / _WORKBOOK)
    stated = installation.output("--version").strip()
    _expect("the version", stated == f"svmdesk {version()}", stated)
    for name in (_TABLE, _WORKBOOK):
        fit = json.loads(installation.output("fit", name, "--json", "--save", _PROJECT))
        found = (*fit["w"], fit["b"])
        is_right = all(math.isclose(a, b) for a, b in zip(found, _ANSWER, strict=True))
        _expect(f"fit of {Path(name).suffix}", is_right, found)
    for kind, name, mark in _EXPORTS:
        installation.output("export", _TABLE, "--as", kind, "-o", name)
        content = (folder / name).read_bytes()
        _expect(f"export of {name}", mark in content, content[:40])
    for name in (_TABLE, _PROJECT):
        report = installation.window_report(name)
        is_right = report[1:] == [_EQUATION] and report[0].startswith(Path(name).stem)
        _expect(f"the window on {Path(name).suffix}", is_right, report)


def _expect(what: str, is_right: bool, found: object) -> None:
    if not is_right:
        sys.exit(f"FAILED: {what}: {found!a}")
    print(f"ok: {what}", flush=True)


def _write_workbook(path: Path) -> None:
    def cell(value: object) -> str:
        kind = "string" if isinstance(value, str) else "float"
        attribute = "string-value" if isinstance(value, str) else "value"
        return f'<table:table-cell office:value-type="{kind}" office:{attribute}="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in _ROWS)
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f'<manifest xmlns="{urn}:manifest:1.0"/>')
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{urn}:office:1.0" '
            f'xmlns:table="{urn}:table:1.0"><office:body><office:spreadsheet>'
            f'<table:table table:name="Points">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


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
