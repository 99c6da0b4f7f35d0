"""Everything that is bundled has its licence in the notice."""

import pytest
from common.conda import CondaPackage
from common.folders import write
from common.licence_notice import licence_notice
from common.programs import BuildError
from common.targets import LINUX


def test_a_package_without_a_licence_text_stops_the_build(tmp_path):
    packages = [CondaPackage("bzip2", "1.0", tmp_path)]
    with pytest.raises(BuildError, match="bzip2"):
        licence_notice(LINUX, packages, tmp_path)
    (tmp_path / "info/licenses").mkdir(parents=True)
    (tmp_path / "info/licenses/COPYING").write_text("Its own terms.")
    notice = licence_notice(LINUX, packages, tmp_path)
    assert "Its own terms." in notice
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notice
    assert "https://download.qt.io/archive/qt/" in notice
    assert "NSIS" not in notice


def install(site, name, files):
    record = f"{name.replace('-', '_')}-1.0.dist-info"
    files = {f"{record}/METADATA": f"Name: {name}\nVersion: 1.0\n", **files}
    for path, text in (files | {f"{record}/RECORD": "\n".join(files)}).items():
        write(site / path, text)


def test_a_wheel_without_a_licence_text_stops_the_build_unless_one_is_stored(tmp_path):
    install(tmp_path, "arro3-io", {})
    section = licence_notice(LINUX, [], tmp_path).split("=" * 72)[2]
    assert "Apache License" in section
    install(tmp_path, "bare", {})
    with pytest.raises(BuildError, match="bare"):
        licence_notice(LINUX, [], tmp_path)


def test_licences_beside_vendored_code_are_included(tmp_path):
    files = {"lib-1.0.dist-info/LICENSE": "Its own terms.", "lib/hull/COPYING": "Others' terms."}
    install(tmp_path, "lib", files)
    notice = licence_notice(LINUX, [], tmp_path)
    assert notice.count("Its own terms.") == notice.count("Others' terms.") == 1
