"""The programs that a build needs."""

import pytest
from common.programs import BuildError, require


def test_a_missing_program_is_named_with_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match=r"makensis .*nsis"):
        require("makensis")
