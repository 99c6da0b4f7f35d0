"""Setting up from a checkout: when it installs, what it asks, and how it fails."""

import os
import sys
from types import SimpleNamespace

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


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """An empty checkout, in which a virtual environment is made but pip's calls are only logged."""
    root, environment, calls = tmp_path / "checkout", tmp_path / "venv", []
    root.mkdir()
    (root / "pyproject.toml").touch()

    def start(command, **_):
        if command[2] == "venv":
            environment.mkdir()
            (environment / "python").touch()
        else:
            calls.append(command)
        return SimpleNamespace(returncode=0, stderr="")

    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "ENVIRONMENT", environment)
    monkeypatch.setattr(run, "PYTHON", environment / "python")
    monkeypatch.setattr(run.subprocess, "run", start)
    return calls


def test_it_installs_again_only_after_a_change(checkout, tmp_path, monkeypatch):
    run.install_project([])
    run.install_project([])
    assert len(checkout) == 1
    monkeypatch.setattr(run, "ROOT", run.ROOT.rename(tmp_path / "moved"))
    run.install_project([])
    assert len(checkout) == 2
    run.PYTHON.unlink()
    run.install_project([])
    assert len(checkout) == 3


@pytest.mark.parametrize("was_there", [False, True])
def test_an_interrupted_installation_removes_only_its_own_environment(
    was_there, checkout, monkeypatch
):
    def interrupt_pip(command, **options):
        if "pip" in command:
            raise KeyboardInterrupt
        return start(command, **options)

    start = run.subprocess.run
    if was_there:
        run.install_project([])
    monkeypatch.setattr(run.subprocess, "run", interrupt_pip)
    with pytest.raises(KeyboardInterrupt):
        run.install_project(["test"])
    assert run.ENVIRONMENT.exists() == was_there


@pytest.mark.skipif(os.name == "nt", reason="system packages are for Linux")
@pytest.mark.parametrize(
    ("apt", "answer", "is_asked", "steps"),
    [("apt-get", "y\n", True, 2), ("apt-get", "", True, 0), (None, "y\n", False, 0)],
)
def test_it_asks_only_if_it_can_install_and_keeps_the_question_off_stdout(
    apt, answer, is_asked, steps, checkout, monkeypatch, capsys
):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(run.shutil, "which", lambda _: apt)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=lambda: answer))
    run.install_system_packages(["libegl1"])
    out, err = capsys.readouterr()
    assert (out, "[y/N]" in err, len(checkout)) == ("", is_asked, steps)
