"""Numbers at the ends of double precision give an answer or a refusal, in every command."""

import json

import pytest

from svmdesk.cli.main import main

ROWS = ((1, 2, 1), (2, 1, 1), (4, 4, -1), (5, 3, -1))
COMMANDS = (
    ["fit"],
    ["tune"],
    ["check", "--w", "1e-300,1e-300", "--b", "1"],
    ["export", "--as", "solution", "-o", "s.tex"],
    ["export", "--as", "question", "-o", "q.tex"],
)


@pytest.fixture
def scaled(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def table(unit):
        rows = (f"{a * unit!r},{b * unit!r},{y}\n" for a, b, y in ROWS)
        return str(write("t.csv", "a,b,class\n" + "".join(rows)))

    return table


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_no_command_meets_an_unexpected_error(scaled, capsys, command):
    name, *options = command
    assert main([name, scaled(1e-160), *options]) == 0
    assert name == "tune" or main([name, scaled(1), "-C", "1e-300", *options]) == 0
    for unit, words in ((1e200, "beyond 1e100"), (3.4e307, "beyond 1e100"), (1e-160, "too little")):
        assert main([name, scaled(unit), "--standardize", *options]) == 2
        assert words in capsys.readouterr().err


@pytest.mark.parametrize("unit", [1e120, 1e-120])
def test_standardising_makes_the_unit_irrelevant(scaled, capsys, unit):
    objectives = []
    for each in (1, unit):
        assert main(["fit", scaled(each), "--standardize", "--json"]) == 0
        objectives.append(json.loads(capsys.readouterr().out)["objective"])
    assert objectives[1] == pytest.approx(objectives[0], rel=1e-12)


def test_a_constant_column_may_be_huge(write, capsys):
    path = write("t.csv", "a,b,class\n1e200,1,-1\n1e200,3,1\n")
    assert main(["fit", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["w"] == [0, 1]
