"""Setting up from a checkout says at once when a library has no wheel."""

import os
import sys

import pytest
import run

NO_WHEEL = "ERROR: No matching distribution found for cvxopt>=1.3.2"
OFFLINE = "WARNING: Retrying (Retry(total=4)) after connection broken"


@pytest.mark.skipif(os.name == "nt", reason="a shell script stands in for Python")
@pytest.mark.parametrize(
    ("complaint", "message"),
    [
        (NO_WHEEL, r"no wheel of cvxopt for Python 3\..* with Python 3\.11 to"),
        (f"{OFFLINE}\n{NO_WHEEL}", "the reason is above"),
    ],
)
def test_a_failed_installation_is_explained_and_undone(
    complaint, message, tmp_path, monkeypatch, capsys
):
    python = tmp_path / "python"
    python.write_text(
        f'#!/bin/sh\nif [ "$2" = venv ]; then mkdir "$3"; exit; fi\n'
        f'echo "$* {complaint}" >&2; exit 1\n'
    )
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(run, "PYTHON", python)
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / "venv")
    with pytest.raises(SystemExit, match=message):
        run.install_project([])
    printed = capsys.readouterr().err
    assert complaint in printed
    assert "cvxopt" in printed.partition("--only-binary ")[2].split()[0].split(",")
    assert not (tmp_path / "venv").exists()
