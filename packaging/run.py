"""Start svmdesk, or test it, from a checkout on a machine that has only Python.

    python3 packaging/run.py [ARGUMENTS]        the app or one of its commands
    python3 packaging/run.py test [ARGUMENTS]   the tests
    python3 packaging/run.py setup EXTRA...     only install, with pyproject.toml's extras

The first run makes .venv and installs into it. On Debian and Ubuntu it also installs the system
libraries that Qt lacks, after asking unless it is run by root.
"""

from __future__ import annotations  # so that Python 3.8 reaches the version check

import ctypes.util
import hashlib
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The systems on which every dependency has a wheel. cvxopt is the limiting one.
WORKING_SYSTEMS = (
    "Python 3.11 to 3.14 on Linux for x86-64 (glibc 2.28 or later) or Arm (2.39), on Windows for "
    "x86-64 and on macOS 15 or later, and Python 3.11 or 3.12 on macOS 14"
)
FAILED = "The installation failed; the reason is above."
# Installed from wheels only: building them needs compilers and libraries that few machines have.
COMPILED = "arro3-core,arro3-io,contourpy,cvxopt,numpy,psutil,pyreadstat,python-calamine,scipy"

# Library → Debian package. The tests need only the first group, as they open no display.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "glib-2.0": "libglib2.0-0",
    "xkbcommon": "libxkbcommon0",
}
DISPLAY_LIBRARIES = {
    "X11-xcb": "libx11-xcb1",
    "wayland-cursor": "libwayland-cursor0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-image": "libxcb-image0",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-render-util": "libxcb-render-util0",
    "xcb-shape": "libxcb-shape0",
    "xcb-xkb": "libxcb-xkb1",
    "xkbcommon-x11": "libxkbcommon-x11-0",
}


def missing_packages(libraries: dict[str, str]) -> list[str]:
    missing = [name for library, name in libraries.items() if not ctypes.util.find_library(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing.append("fonts-dejavu-core")
    if importlib.util.find_spec("ensurepip") is None:
        missing.append("python3-venv")
    return missing


def _confirm(question: str) -> bool:
    """Ask a yes/no question on stderr, as stdout may be redirected. No terminal means no."""
    if not sys.stdin.isatty():
        return False
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().lower().startswith("y")


def install_system_packages(packages: list[str]) -> None:
    names, is_root = " ".join(packages), os.geteuid() == 0
    question = f"svmdesk needs these system packages: {names}\nInstall them with sudo? [y/N] "
    if not (shutil.which("apt-get") and (is_root or _confirm(question))):
        print(
            f"Qt may not start without these packages, as Debian names them: {names}",
            file=sys.stderr,
        )
        return
    apt = [
        *([] if is_root else ["sudo"]),
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
    ]
    for step in (["update"], ["install", "-y", "--no-install-recommends", *packages]):
        subprocess.run([*apt, *step], check=True, stdout=sys.stderr)


def install_project(extras: list[str]) -> None:
    """Install into .venv, unless these extras are installed and nothing has changed since."""
    stamps = [ENVIRONMENT / f"installed-{name}" for name in ("svmdesk", *extras)]
    if all(stamp.exists() and stamp.read_text() == _installation_digest() for stamp in stamps):
        return
    print(f"Installing into {ENVIRONMENT}; this takes a minute.", file=sys.stderr)
    is_new = not ENVIRONMENT.exists()
    try:
        if not stamps[0].exists():
            subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        _run_pip(extras)
    except BaseException:
        if is_new:  # a half-made environment would tie the next attempt to this Python
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        else:
            print(f"To start afresh, delete {ENVIRONMENT}.", file=sys.stderr)
        raise
    for stamp in stamps:
        stamp.write_text(_installation_digest())


def _installation_digest() -> str:
    """A hash that changes if the checkout moves, or its Python or pyproject.toml changes."""
    paths = os.fsencode(f"{ROOT}\n{PYTHON.resolve()}\n{PYTHON.exists()}\n")
    return hashlib.sha256(paths + (ROOT / "pyproject.toml").read_bytes()).hexdigest()


def _run_pip(extras: list[str]) -> None:
    project = f".[{','.join(extras)}]" if extras else "."
    wheels = ("--prefer-binary", "--only-binary", COMPILED)
    command = [str(PYTHON), "-m", "pip", "install", "-q", *wheels, "-e", project]
    done = subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, errors="replace", check=False)
    print(done.stderr, end="", file=sys.stderr)
    if done.returncode:
        sys.exit(explain_failure(done.stderr))


def explain_failure(pip_errors: str) -> str:
    """The message for a failed pip install, which names a missing wheel if that is the cause.

    pip also reports a missing wheel when it cannot reach its index; its retries reveal that case.
    """
    missing = re.search(r"No matching distribution found for ([\w.-]+)", pip_errors)
    if missing is None or "Retrying (" in pip_errors:
        return FAILED
    system = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    return (
        f"There is no wheel of {missing[1]} for {system}. svmdesk installs with {WORKING_SYSTEMS}. "
        "Run this script again with such a Python, or use an installer."
    )


def main(arguments: list[str]) -> int:
    if sys.hexversion < 0x030B0000:
        sys.exit(f"svmdesk installs with {WORKING_SYSTEMS}.")
    task = arguments[0] if arguments[:1] in (["test"], ["setup"]) else None
    libraries = QT_LIBRARIES if task else QT_LIBRARIES | DISPLAY_LIBRARIES
    try:
        if sys.platform == "linux" and (packages := missing_packages(libraries)):
            install_system_packages(packages)
        install_project({"test": ["test"], "setup": arguments[1:], None: []}[task])
    except subprocess.CalledProcessError:
        sys.exit(FAILED)
    except OSError as error:
        sys.exit(f"The installation failed: {error}")
    if task == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return 0 if task else subprocess.call([PYTHON, "-m", "svmdesk", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(1)
