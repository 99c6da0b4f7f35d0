"""Where a command's output goes: a file for Excel, or a pipe whose reader may have gone."""

import errno
import subprocess
import sys
from codecs import BOM_UTF8

import pytest

TABLE = "größe,b,class\n0,0,否\n1,0,否\n3,3,是\n4,3,是\n"

CLOSED_PIPE_ON_WINDOWS = """
import errno, io, sys
from svmdesk.cli.main import main

class Pipe(io.FileIO):
    def write(self, data):
        try:
            return super().write(data)
        except BrokenPipeError:
            raise OSError(errno.EINVAL, "Invalid argument") from None

sys.stdout = io.TextIOWrapper(io.BufferedWriter(Pipe(1, "w", closefd=False)))
sys.stdin.read()
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def predict(run, write, tmp_path):
    table, project = write("table.csv", TABLE), tmp_path / "work.svmdesk"
    run("fit", table, "--save", project)
    return lambda *options: run("predict", project, table, *options)


def test_predictions_go_to_a_file_that_excel_reads_as_utf8(predict, tmp_path):
    result = predict("-o", tmp_path / "OUT.CSV")
    assert (result.status, result.out) == (0, "")
    assert "4 rows" in result.err
    content = (tmp_path / "OUT.CSV").read_bytes()
    assert content == BOM_UTF8 + predict().out.encode()
    assert [line.split(",")[-2] for line in content.decode().splitlines()[1:]] == list("否否是是")


@pytest.mark.parametrize("name", ["out.xls", "out"])
def test_predictions_need_a_known_ending(predict, tmp_path, name):
    result = predict("-o", tmp_path / name)
    assert (result.status, (tmp_path / name).exists()) == (2, False)
    assert "must end in .csv" in result.err


def test_a_closed_pipe_that_raises_einval_ends_the_command_quietly(write):
    command = [sys.executable, "-c", CLOSED_PIPE_ON_WINDOWS, "fit", write("table.csv", TABLE)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_an_einval_from_anywhere_else_is_reported(run, monkeypatch):
    def fail(arguments):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("svmdesk.cli.commands.run_command", fail)
    assert "Invalid argument" in run("fit", "table.csv").err
