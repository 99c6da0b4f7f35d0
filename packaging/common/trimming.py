"""Removes the files that svmdesk never loads from a runtime."""

from fnmatch import fnmatchcase
from pathlib import Path

from common.folders import files_in, remove
from common.targets import WINDOWS, Target

_UNUSED_STANDARD_LIBRARY = """
    config-* curses dbm ensurepip idlelib lib2to3 pydoc_data sqlite3 test tkinter turtle* venv
    *.orig
"""
# Without _hashlib, which needs OpenSSL, hashlib uses Python's own digests.
_UNUSED_EXTENSIONS = """
    _crypt.* _curses* _dbm.* _hashlib.* _msi.* _sqlite3.* _ssl.* _tkinter.* _uuid.* *_test.*
    _test* _xx* nis.* readline.* xx* *.ico
"""
# numpy/f2py stays: SciPy imports every name of NumPy.
_UNUSED_IN_PACKAGES = """
    bin Scripts .lock **/*.pyi **/*.lib **/*.a numpy/**/tests numpy/_core/include scipy/**/tests
    pyreadstat/*.c pyqtgraph/examples pyqtgraph/opengl pyqtgraph/colors/maps
    cvxopt/dsdp.* cvxopt/fftw.* cvxopt/glpk.* cvxopt/gsl.* cvxopt/umfpack.*
    shiboken6/vcamp* shiboken6/vccorlib* shiboken6/vcomp* shiboken6/concrt*
"""
_UNUSED_CVXOPT_LIBRARIES = "libdsdp* libfftw* libglpk* libgmp* libgsl* libumfpack*"

# pyqtgraph imports OpenGL, OpenGLWidgets and Test.
_QT_MODULES = "Core Gui OpenGL OpenGLWidgets Svg Test Widgets"
_QT_SUPPORT = "DBus WaylandClient XcbQpa"
_QT_PLUGINS = """
    iconengines/* imageformats/*qico.* imageformats/*qsvg.* platforminputcontexts/*compose*
    platforminputcontexts/*ibus* platforms/*qcocoa.* platforms/*qoffscreen.*
    platforms/*qwayland-generic.* platforms/qwindows.* platforms/*qxcb.* platformthemes/* styles/*
    wayland-decoration-client/* wayland-shell-integration/*xdg-shell.*
"""
_PYSIDE_CORE_FILES = "_*.py support/* *pyside6.abi3.* msvcp140* Qt/lib/libicu*"


def trim(runtime: Path, target: Target) -> None:
    library, site = runtime / target.standard_library, runtime / target.site_packages
    _remove_matches(library, _UNUSED_STANDARD_LIBRARY)
    extensions = runtime / "DLLs" if target is WINDOWS else library / "lib-dynload"
    _remove_matches(extensions, _UNUSED_EXTENSIONS)
    _remove_matches(site, _UNUSED_IN_PACKAGES)
    for folder in ("cvxopt.libs", "cvxopt/.dylibs"):
        _remove_matches(site / folder, _UNUSED_CVXOPT_LIBRARIES)
    for path in files_in(site / "PySide6"):
        if not is_needed_of_qt(path.relative_to(site / "PySide6").as_posix()):
            path.unlink()
    for path in sorted(site.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def is_needed_of_qt(name: str) -> bool:
    """Whether to keep a file, given its path inside PySide6 on any of the three systems."""
    patterns = _PYSIDE_CORE_FILES.split()
    patterns += [f"*plugins/{plugin}" for plugin in _QT_PLUGINS.split()]
    for module in _QT_MODULES.split():
        patterns += [f"Qt{module}.abi3.so", f"Qt{module}.pyd", f"Qt6{module}.dll"]
    for module in (*_QT_MODULES.split(), *_QT_SUPPORT.split()):
        patterns += [f"Qt/lib/libQt6{module}.so.*", f"Qt/lib/Qt{module}.framework/*"]
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _remove_matches(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        for path in list(folder.glob(pattern)):
            remove(path)
