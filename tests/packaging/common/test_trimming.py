"""Trimming keeps all that the app loads."""

import re

from common.checkout import ROOT
from common.trimming import is_needed_of_qt


def test_trimming_keeps_every_qt_module_that_the_app_imports():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "svmdesk").rglob("*.py"))
    modules = set(re.findall(r"PySide6\.Qt(\w+)", source))
    assert "Svg" in modules
    for module in modules:
        assert is_needed_of_qt(f"Qt{module}.pyd")
        assert is_needed_of_qt(f"Qt/lib/libQt6{module}.so.6")
    assert not is_needed_of_qt("Qt/lib/libQt6Quick.so.6")
