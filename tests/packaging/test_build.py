"""Each system's builder imports, and the files that the build names are where it looks."""

import re
import subprocess
import sys

import pytest
from common.checkout import PACKAGING, ROOT

NAMED_FILE = r'(?:PACKAGING / |fill_template\()"([^"]+)"'


@pytest.mark.parametrize("script", ["build.py", "smoke.py"])
def test_the_scripts_start_without_the_apps_dependencies(script, tmp_path):
    command = [sys.executable, "-S", PACKAGING / script, "--help"]
    assert b"usage:" in subprocess.check_output(command, cwd=tmp_path)


@pytest.mark.parametrize("folder", ["common", "linux", "windows", "macos"])
def test_the_files_that_a_builder_names_exist(folder):
    source = "".join(path.read_text("utf-8") for path in (PACKAGING / folder).glob("*.py"))
    names = re.findall(NAMED_FILE, source)
    assert names
    assert [name for name in names if not (PACKAGING / name).exists()] == []


@pytest.mark.parametrize("page", ["docs/packaging.md", ".github/workflows/release.yml"])
def test_the_paths_in_the_instructions_exist(page):
    paths = re.findall(r"packaging/[\w/.]*\w", (ROOT / page).read_text("utf-8"))
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
