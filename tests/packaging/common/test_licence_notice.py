"""Everything that is bundled has its licence in the notice."""

import pytest
from common.conda import CondaPackage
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
    assert "NSIS" not in notice
