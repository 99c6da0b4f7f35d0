"""Assembles the runtime that every installer holds: a private Python, svmdesk and the licences."""

import os
from importlib.metadata import distributions
from pathlib import Path

from common.checkout import BUILD, ROOT
from common.conda import CondaPackage, download_packages
from common.folders import copy_into, recreate_folder, remove, write
from common.licence_notice import licence_notice
from common.pins import REQUIREMENTS, conda_pins, unpinned
from common.programs import BuildError
from common.targets import OLDEST_MACOS, Target
from common.toolbox import run_python, run_uv
from common.trimming import trim

_WHEEL_SOURCES = ("pyproject.toml", "README.md", "LICENSE", "svmdesk", "resources")


def assemble_runtime(target: Target, folder: Path) -> Path:
    """Build the target's runtime in `folder`, and return the path of its licence notice."""
    site = folder / target.site_packages
    packages = download_packages(target.conda_platform, conda_pins(target.conda_platform))
    _copy_interpreter(target, packages, folder)
    _install_wheels(target, site)
    trim(folder, target)
    licences = site / "svmdesk/resources/licences.txt"
    write(licences, licence_notice(target, packages, site))
    # Installers do not preserve modification times, so timestamp-based bytecode would look stale.
    run_python(
        *("-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash"),
        *("-s", folder, folder / target.standard_library),
    )
    return licences


def _copy_interpreter(target: Target, packages: list[CondaPackage], folder: Path) -> None:
    for name, destination in target.interpreter_files.items():
        sources = [path for package in packages if (path := package.folder / name).exists()]
        if not sources:
            raise BuildError(f"No pinned conda-forge package holds {name}.")
        for source in sources:
            copy_into(source, folder / destination)


def _install_wheels(target: Target, site: Path) -> None:
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS  # uv has no option for it
    run_uv(
        *("pip", "install", _svmdesk_wheel(), "--constraints", REQUIREMENTS, "--target", site),
        *("--python-platform", target.wheel_platform, "--only-binary", ":all:"),
        *("--link-mode", "copy"),
    )
    names = {found.name for found in distributions(path=[str(site)])} - {"svmdesk"}
    if missing_pins := unpinned(names):
        raise BuildError(f"Pin these in {REQUIREMENTS.name}: {', '.join(missing_pins)}.")
    for record in site.glob("svmdesk-*/direct_url.json"):  # it holds a local path
        remove(record)


def _svmdesk_wheel() -> Path:
    """Build the wheel from a clean copy, or setuptools would add an earlier build's files."""
    source = recreate_folder(BUILD / "wheel")
    for name in _WHEEL_SOURCES:
        copy_into(ROOT / name, source)
    run_uv("build", "--wheel", "--no-build-isolation", "--out-dir", source / "dist", source)
    (wheel,) = source.glob("dist/*.whl")
    return wheel
