"""Builds the per-user Windows installer."""

import io
from pathlib import Path
from zipfile import ZipFile

from common.checkout import BUILD, DIST, PACKAGING, summary, version
from common.folders import copy_into, kibibytes, recreate_folder, write
from common.icon_files import ICO_SIZES, ico, render_pngs
from common.pins import PYTHON_SERIES
from common.programs import require, run
from common.runtime import assemble_runtime
from common.targets import WINDOWS
from common.toolbox import toolbox_packages


def build_setup() -> Path:
    require("makensis")
    tree = recreate_folder(BUILD / "windows")
    runtime = tree / "runtime"
    licences = assemble_runtime(WINDOWS, runtime)
    # With a ._pth file, Python ignores the registry and the environment variables that other
    # installations have set.
    write(
        runtime / f"python{PYTHON_SERIES.replace('.', '')}._pth", "DLLs\nLib\nLib/site-packages\n"
    )
    for script in ("open_window.py", "user_path.py"):
        copy_into(PACKAGING / "windows" / script, runtime)
    write(runtime / "svmdesk.ico", ico(render_pngs(ICO_SIZES)))
    write(tree / "licences.txt", licences.read_bytes())
    write(tree / "svmdesk.exe", _console_command(runtime / WINDOWS.site_packages))
    setup = DIST / f"svmdesk-{version()}-setup.exe"
    defines = {
        "VERSION": version(),
        "SUMMARY": summary(),
        "TREE": tree,
        "KIBIBYTES": kibibytes(tree),
        "OUTPUT": setup,
    }
    options = [f"-D{name}={value}" for name, value in defines.items()]
    run("makensis", "-V2", "-WX", *options, PACKAGING / "windows/setup.nsi")
    return setup


def _console_command(site: Path) -> bytes:
    """An .exe like those that pip makes for scripts, which finds Python by a relative path."""
    script = io.BytesIO()
    with ZipFile(script, "w") as archive:
        archive.write(site / "svmdesk/__main__.py", "__main__.py")
    launcher = (toolbox_packages() / "distlib/t64.exe").read_bytes()
    return launcher + b"#!<launcher_dir>\\..\\runtime\\python.exe -I -B\r\n" + script.getvalue()
