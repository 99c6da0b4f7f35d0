"""What differs between the three systems' bundled Pythons."""

from dataclasses import dataclass

from common.pins import PYTHON_SERIES

OLDEST_GLIBC = "2.28"
OLDEST_MACOS = "14.0"  # the libraries inside cvxopt's wheel need this version


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    wheel_platform: str
    standard_library: str
    # Maps a file or folder in the conda packages to the runtime's folder that it is copied into.
    interpreter_files: dict[str, str]

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"


def _unix_files(executable_folder: str, libraries: str) -> dict[str, str]:
    python = f"python{PYTHON_SERIES}"
    shared = {f"lib/{name}": "lib" for name in libraries.split()}
    return {f"bin/{python}": executable_folder, f"lib/{python}": "lib", **shared}


LINUX = Target(
    "linux",
    "linux-64",
    f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}",
    f"lib/python{PYTHON_SERIES}",
    _unix_files("bin", "libbz2.so.1.0 libexpat.so.1 libffi.so.8 liblzma.so.5 libz.so.1"),
)
MACOS = Target(
    "macos",
    "osx-arm64",
    "aarch64-apple-darwin",
    f"lib/python{PYTHON_SERIES}",
    # macOS finds a process's bundle, and so its name and icon, from the executable's path.
    _unix_files(
        "MacOS", "libbz2.dylib libexpat.1.dylib libffi.8.dylib liblzma.5.dylib libz.1.dylib"
    ),
)
WINDOWS = Target(
    "windows",
    "win-64",
    "x86_64-pc-windows-msvc",
    "Lib",
    dict.fromkeys(
        [
            "DLLs",
            "Lib",
            "python.exe",
            "pythonw.exe",
            "python3.dll",
            f"python{PYTHON_SERIES.replace('.', '')}.dll",
            "vcruntime140.dll",
            "vcruntime140_1.dll",
            "Library/bin/ffi-8.dll",
            "Library/bin/libbz2.dll",
            "Library/bin/libexpat.dll",
            "Library/bin/liblzma.dll",
            "Library/bin/zlib.dll",
        ],
        ".",
    ),
)
