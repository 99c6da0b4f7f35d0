"""Checks the structure of a macOS app bundle. The checks run on any system."""

import plistlib
from collections.abc import Iterator
from pathlib import Path

from common.folders import files_in, starts_with

from macos.macho import THIN_MAGIC, UNIVERSAL_MAGIC, arm64_slice, read_binary

_SYSTEM_FOLDERS = ("/usr/lib/", "/System/Library/")


def binaries_in(folder: Path) -> list[Path]:
    magics = (THIN_MAGIC, UNIVERSAL_MAGIC)
    return [path for path in files_in(folder) if any(starts_with(path, m) for m in magics)]


def bundle_faults(contents: Path) -> Iterator[str]:
    """Yield a message for each missing file, and for each fault of a binary."""
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    for pattern in (
        f"MacOS/{info['CFBundleExecutable']}",
        f"Resources/{info['CFBundleIconFile']}",
        "lib/python*/os.py",
        "lib/**/platforms/libqcocoa.dylib",
        "lib/**/svmdesk/resources/licences.txt",
    ):
        if not any(contents.glob(pattern)):
            yield f"{pattern} is missing"
    declared_minimum = tuple(map(int, info["LSMinimumSystemVersion"].split(".")))
    for path in binaries_in(contents):
        name = path.relative_to(contents).as_posix()
        yield from (f"{name} {fault}" for fault in binary_faults(path, declared_minimum))


def binary_faults(path: Path, oldest_macos: tuple[int, ...]) -> Iterator[str]:
    """Check a binary's architecture, signature, minimum macOS version and libraries."""
    code = arm64_slice(path.read_bytes())
    if code is None:
        yield "has no arm64 code"
        return
    binary = read_binary(code)
    if not binary.is_intact:
        yield "has no valid code signature"
    if binary.oldest_macos > oldest_macos:
        yield "needs macOS {}.{}".format(*binary.oldest_macos)
    for library in binary.libraries:
        candidates = [
            library,
            *(library.replace("@rpath", folder) for folder in binary.search_paths),
        ]
        is_bundled = any(
            Path(candidate.replace("@loader_path", str(path.parent))).is_file()
            for candidate in candidates
            if candidate.startswith("@loader_path/")
        )
        if not (is_bundled or library.startswith(_SYSTEM_FOLDERS)):
            yield f"cannot find {library}"
