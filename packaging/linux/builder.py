"""Builds the Debian package."""

from datetime import date
from pathlib import Path

from common.checkout import BUILD, DIST, PACKAGING, fill_template, version
from common.folders import copy_into, files_in, kibibytes, recreate_folder, starts_with, write
from common.icon_files import ICON_SOURCE, render_pngs
from common.pins import PYTHON_SERIES
from common.programs import require, run
from common.runtime import assemble_runtime
from common.targets import LINUX

from linux.depends import system_packages

_ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)


def build_deb() -> Path:
    require("appstreamcli", "desktop-file-validate", "dpkg-deb", "readelf", "strip")
    tree = recreate_folder(BUILD / "linux")
    runtime = tree / "usr/lib/svmdesk"
    licences = assemble_runtime(LINUX, runtime)
    python = runtime / f"bin/python{PYTHON_SERIES}"
    run("strip", python, *runtime.glob("lib/*/lib-dynload/*.so"))
    write(tree / "usr/share/doc/svmdesk/copyright", licences.read_bytes())
    command = tree / "usr/bin/svmdesk"
    write(command, fill_template("linux/svmdesk.sh", python=python.relative_to(tree)))
    _add_desktop_files(tree / "usr/share")
    depends = system_packages([path for path in files_in(tree) if starts_with(path, b"\x7fELF")])
    control = fill_template("linux/control", depends=", ".join(depends), size=kibibytes(tree))
    write(tree / "DEBIAN/control", control)
    for path in (tree, *tree.rglob("*")):  # so that the builder's umask has no effect
        path.chmod(0o755 if path.is_dir() or path in (python, command) else 0o644)
    package = DIST / f"svmdesk_{version()}_amd64.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, package)
    return package


def _add_desktop_files(share: Path) -> None:
    entry = share / "applications/svmdesk.desktop"
    write(entry, fill_template("linux/svmdesk.desktop"))
    run("desktop-file-validate", entry)
    metainfo = share / "metainfo/app.svmdesk.svmdesk.metainfo.xml"
    write(metainfo, fill_template("linux/metainfo.xml", date=date.today()))
    _validate_metainfo(metainfo)
    copy_into(PACKAGING / "linux/svmdesk.xml", share / "mime/packages")
    write(share / "icons/hicolor/scalable/apps/svmdesk.svg", ICON_SOURCE.read_bytes())
    for size, png in render_pngs(_ICON_SIZES).items():
        write(share / f"icons/hicolor/{size}x{size}/apps/svmdesk.png", png)


def _validate_metainfo(metainfo: Path) -> None:
    # The project has no home page. AppStream 1 demands one unless that check is overridden, and
    # AppStream 0.16 does not know the override's name.
    is_old = "version: 0." in run("appstreamcli", "--version")
    overrides = [] if is_old else ["--override=url-homepage-missing=info"]
    run("appstreamcli", "validate", "--no-net", *overrides, metainfo)
