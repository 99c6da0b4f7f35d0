"""No test needs a display, and none touches the user's own settings."""

import gc
import os
import shutil

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# On the tests' small matrices, more threads only spin and take the other test workers' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    """Spare each garbage collection a walk through the imported libraries."""
    gc.freeze()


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
