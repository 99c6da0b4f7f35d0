"""The build environment: a Python with the build tools, in build/toolbox.

It has the bundled Python's minor version, so the bytecode that it compiles suits all three systems.
"""

import os
from pathlib import Path

from common.checkout import BUILD
from common.conda import create_environment
from common.pins import PYTHON_SERIES, REQUIREMENTS
from common.programs import run

_PREFIX = BUILD / "toolbox"
_PYTHON = _PREFIX / ("python.exe" if os.name == "nt" else "bin/python")


def prepare_toolbox() -> None:
    """Create the environment, unless it was already made from the current requirements.txt."""
    stamp, wanted = _PREFIX / "installed.txt", REQUIREMENTS.read_bytes()
    if not (stamp.exists() and stamp.read_bytes() == wanted):
        create_environment(_PREFIX, f"python={PYTHON_SERIES}", "pip")
        run_python("-m", "pip", "install", "--quiet", "--no-compile", "-r", REQUIREMENTS)
        stamp.write_bytes(wanted)


def run_python(*arguments: str | Path) -> str:
    return run(_PYTHON, "-I", "-X", "utf8", *arguments)


def run_uv(*arguments: str | Path) -> None:
    run_python("-m", "uv", *arguments, "--quiet", "--python", _PYTHON)


def toolbox_packages() -> Path:
    """The environment's site-packages folder."""
    return Path(run_python("-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip())
