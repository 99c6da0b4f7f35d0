"""Every version that goes into an installer is pinned."""

import re
import tomllib

import pytest
from common.checkout import ROOT
from common.pins import PYTHON_SERIES, conda_pins, unpinned
from common.targets import LINUX, MACOS, WINDOWS


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    names = [re.match(r"[\w.-]+", line)[0] for line in project["dependencies"]]
    assert unpinned([*names, "pyside6_essentials", "no-such-wheel"]) == ["no-such-wheel"]


@pytest.mark.parametrize("target", [LINUX, MACOS, WINDOWS], ids=lambda target: target.name)
def test_each_bundled_python_has_the_minor_version_that_compiles_the_bytecode(target):
    assert conda_pins(target.conda_platform)[0].startswith(f"python={PYTHON_SERIES}.")
