"""No test needs a display, and none touches the user's own settings."""

import os
import shutil

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.write_text(text, "utf-8")
        return path

    return write_file


@pytest.fixture
def program():
    """An outside program that checks an export. Its absence fails the test only under CI."""

    def find(name):
        if not shutil.which(name) and not os.environ.get("CI"):
            pytest.skip(f"{name} is not installed")
        return name

    return find
