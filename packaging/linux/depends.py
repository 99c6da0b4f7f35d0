"""Derives the Debian package's dependencies from the shared libraries that its binaries need."""

import re
from pathlib import Path

from common.programs import BuildError, run
from common.targets import OLDEST_GLIBC

_GLIBC = f"libc6 (>= {OLDEST_GLIBC})"
# Debian 12's names, which later releases and Ubuntu provide too. Asking dpkg would give the
# builder's names, which older systems may lack.
_PACKAGES = {
    **dict.fromkeys(["ld-linux-x86-64", "libc", "libdl", "libm", "libpthread", "librt"], _GLIBC),
    "libutil": _GLIBC,
    "libEGL": "libegl1",
    "libGL": "libgl1",
    "libX11": "libx11-6",
    "libX11-xcb": "libx11-xcb1",
    "libdbus-1": "libdbus-1-3",
    "libfontconfig": "libfontconfig1",
    "libfreetype": "libfreetype6",
    "libgcc_s": "libgcc-s1",
    "libglib-2.0": "libglib2.0-0",
    "libgthread-2.0": "libglib2.0-0",
    "libstdc++": "libstdc++6",
    "libwayland-client": "libwayland-client0",
    "libwayland-cursor": "libwayland-cursor0",
    "libxkbcommon": "libxkbcommon0",
    "libxkbcommon-x11": "libxkbcommon-x11-0",
    "libzstd": "libzstd1",
}
_OPTIONAL_PLUGIN = "libqgtk3.so"  # Qt skips it where GTK is absent


def system_packages(binaries: list[Path]) -> list[str]:
    """The Debian packages of the libraries that the binaries need but do not bundle."""
    listing = run("readelf", "-d", *(path for path in binaries if path.name != _OPTIONAL_PLUGIN))
    needed = set(re.findall(r"\(NEEDED\).*\[(.+)\]", listing)) - {path.name for path in binaries}
    return sorted(set(map(package_of, needed)))


def package_of(library: str) -> str:
    name, _, major = library.partition(".so.")
    if name.startswith("libxcb"):
        return name + major
    if name not in _PACKAGES:
        raise BuildError(f"{library} is neither bundled nor listed in {Path(__file__).name}.")
    return _PACKAGES[name]
