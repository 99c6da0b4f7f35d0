"""Trimming keeps all that the app loads."""

import encodings
import pkgutil
import re
import subprocess
import sys

import pytest
from common.checkout import ROOT
from common.folders import write
from common.targets import LINUX, MACOS, WINDOWS
from common.trimming import is_needed_of_qt, trim


def app_source():
    return "".join(path.read_text("utf-8") for path in (ROOT / "svmdesk").rglob("*.py"))


def test_trimming_keeps_every_qt_module_that_the_app_imports():
    modules = set(re.findall(r"PySide6\.Qt(\w+)", app_source()))
    assert "Svg" in modules
    for module in modules:
        assert is_needed_of_qt(f"Qt{module}.pyd")
        assert is_needed_of_qt(f"Qt/lib/libQt6{module}.so.6")
    assert not is_needed_of_qt("Qt/lib/libQt6Quick.so.6")


def lost_in_trimming(runtime, target, names):
    for name in names:
        write(runtime / name, "")
    trim(runtime, target)
    return [name for name in names if not (runtime / name).exists()]


@pytest.mark.parametrize("target", [LINUX, MACOS, WINDOWS], ids=lambda target: target.name)
def test_trimming_keeps_the_decompressors_and_the_text_codecs(tmp_path, target):
    library = target.standard_library
    modules = ["bz2", "_compression", "gzip", "lzma", "zipfile/__init__"]
    modules += [f"encodings/{codec.name}" for codec in pkgutil.iter_modules(encodings.__path__)]
    extensions = ["binascii", "_bz2", "_lzma", "_multibytecodec", "unicodedata", "zlib"]
    extensions += [f"_codecs_{family}" for family in ("cn", "hk", "iso2022", "jp", "kr", "tw")]
    pattern = "DLLs/{}.pyd" if target is WINDOWS else library + "/lib-dynload/{}.cpython-312.so"
    needed = [*(f"{library}/{name}.py" for name in modules), *map(pattern.format, extensions)]
    unused = pattern.format("_tkinter")
    assert lost_in_trimming(tmp_path, target, [*needed, unused]) == [unused]


def test_trimming_keeps_the_scipy_and_numpy_modules_that_get_imported(tmp_path):
    modules = set(re.findall(r"from (scipy[\w.]*) import", app_source()))
    script = (
        f"import sys, {', '.join(modules)}\n"
        "for module in list(sys.modules.values()): print(getattr(module, '__file__', ''))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).replace("\\", "/")
    names = re.findall(r"-packages/((?:numpy|scipy)/.+)", loaded)
    assert "scipy/linalg/__init__.py" in names
    paths = [f"{LINUX.site_packages}/{name}" for name in names]
    assert lost_in_trimming(tmp_path, LINUX, paths) == []
