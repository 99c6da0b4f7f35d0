"""Runs the programs that a build needs, and names those that are missing."""

import shutil
import subprocess
from pathlib import Path

_WHERE_TO_GET = {
    "appstreamcli": "the Debian package appstream",
    "desktop-file-validate": "the Debian package desktop-file-utils",
    "dpkg-deb": "the Debian package dpkg",
    "makensis": "NSIS 3, the Debian and Chocolatey package nsis",
    "micromamba": "conda-forge's package micromamba",
    "readelf": "the Debian package binutils",
    "strip": "the Debian package binutils",
}


class BuildError(Exception):
    pass


def require(*programs: str) -> None:
    """Raise BuildError if any of the programs is not on PATH."""
    if missing := [
        f"{name} ({_WHERE_TO_GET[name]})" for name in programs if not shutil.which(name)
    ]:
        raise BuildError(f"Install these and put them on PATH: {', '.join(missing)}.")


def run(*command: str | Path) -> str:
    """Run a command and return its standard output, or raise BuildError if it fails."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        raise BuildError(f"{done.stdout}This failed: {' '.join(map(str, command))}")
    return done.stdout
