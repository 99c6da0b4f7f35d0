"""The Debian package's dependencies."""

import pytest
from common.programs import BuildError
from linux.depends import package_of


def test_a_library_without_a_known_package_stops_the_build():
    assert package_of("libxcb-cursor.so.0") == "libxcb-cursor0"
    with pytest.raises(BuildError, match="libssl"):
        package_of("libssl.so.3")
