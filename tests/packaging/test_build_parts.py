"""The parts of the installers' build that need no download and no other program."""

import re
import tomllib

import pytest
from checkout import PACKAGING, ROOT, version
from conda import CondaPackage
from icon_files import icns, ico
from licence_notice import licence_notice
from linux_depends import package_of
from pins import PYTHON_SERIES, conda_pins, unpinned
from programs import BuildError, require
from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImage, QImageReader
from targets import LINUX, MACOS, WINDOWS
from trimming import is_needed_of_qt
from user_path import edited

import svmdesk


def test_the_version_is_the_packages():
    assert version() == svmdesk.__version__


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    names = [re.match(r"[\w.-]+", line)[0] for line in project["dependencies"]]
    assert unpinned([*names, "pyside6_essentials", "no-such-wheel"]) == ["no-such-wheel"]


@pytest.mark.parametrize("target", [LINUX, MACOS, WINDOWS], ids=lambda target: target.name)
def test_each_python_is_of_the_series_that_compiles_the_bytecode(target):
    assert conda_pins(target.conda_platform)[0].startswith(f"python={PYTHON_SERIES}.")


def test_trimming_keeps_every_qt_module_that_the_app_imports():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "svmdesk").rglob("*.py"))
    modules = set(re.findall(r"PySide6\.Qt(\w+)", source))
    assert "Svg" in modules
    for module in modules:
        assert is_needed_of_qt(f"Qt{module}.pyd")
        assert is_needed_of_qt(f"Qt/lib/libQt6{module}.so.6")
    assert not is_needed_of_qt("Qt/lib/libQt6Quick.so.6")


def test_the_app_and_its_shortcuts_agree_on_its_identity():
    app = (ROOT / "svmdesk/view/app.py").read_text("utf-8")
    (identity,) = re.findall(r'AppUserModelID\("(.+)"\)', app)
    assert f'APP_ID "{identity}"' in (PACKAGING / "windows/setup.nsi").read_text("utf-8")
    (entry,) = re.findall(r'setDesktopFileName\("(.+)"\)', app)
    assert (PACKAGING / f"linux/{entry}.desktop").is_file()


@pytest.mark.parametrize(("kind", "pack"), [(b"ico", ico), (b"icns", icns)])
def test_qt_reads_the_icon_files(qapp, tmp_path, kind, pack):
    images = {}
    for size in (128, 256):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill("orange")
        image.save(str(tmp_path / "icon.png"))
        images[size] = (tmp_path / "icon.png").read_bytes()
    buffer = QBuffer()
    buffer.setData(QByteArray(pack(images)))
    reader = QImageReader(buffer, kind)
    assert reader.imageCount() == 2
    assert [reader.jumpToImage(place) and reader.read().width() for place in (0, 1)] == [128, 256]


def test_a_library_without_a_known_package_stops_the_build():
    assert package_of("libxcb-cursor.so.0") == "libxcb-cursor0"
    with pytest.raises(BuildError, match="libssl"):
        package_of("libssl.so.3")


def test_a_missing_program_is_named_with_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match=r"makensis .*nsis"):
        require("makensis")


def test_a_package_without_a_licence_text_stops_the_build(tmp_path):
    packages = [CondaPackage("bzip2", "1.0", tmp_path)]
    with pytest.raises(BuildError, match="bzip2"):
        licence_notice(LINUX, packages, tmp_path)
    (tmp_path / "info/licenses").mkdir(parents=True)
    (tmp_path / "info/licenses/COPYING").write_text("Its own terms.")
    notice = licence_notice(LINUX, packages, tmp_path)
    assert "Its own terms." in notice
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notice
    assert "NSIS" not in notice


@pytest.mark.parametrize("path", ["", r"C:\a", r"%HOME%\a;;C:\b;"])
def test_the_users_path_gains_the_folder_once_and_is_restored(path):
    added = edited(path, r"C:\Apps\bin", True)
    assert added.split(";")[-1] == r"C:\Apps\bin"
    assert edited(added, r"c:\apps\BIN", True) == added
    assert edited(added, r"C:\Apps\bin", False) == path
