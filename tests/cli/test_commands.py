"""The commands' public contract: options, JSON and exit statuses."""

import os
import subprocess
import sys

import pytest
from datasets import ISLR, LI_HANG, XOR, ZAKI, csv_text

import svmdesk


@pytest.fixture
def zaki(write):
    return write("zaki.csv", csv_text(ZAKI))


def test_fit_json(run, write):
    path = write("t.csv", "a,b,kind\n3,3,yes\n4,oops,yes\n4,3,yes\n1,1,no\n")
    answer = run("fit", path, "--hard", "--no-fill", "--json").json
    assert "line 3" in answer.pop("notes")[0]
    assert answer == {
        "task": "classify",
        "mode": "hard",
        "C": None,
        "label": "kind",
        "positive": "yes",
        "negative": "no",
        "kernel": "linear",
        "threshold": 0,
        "gamma": None,
        "degree": None,
        "coef0": None,
        "classes": ["no", "yes"],
        "features": ["a", "b"],
        "n_points": 3,
        "skipped_lines": [3],
        "w": [0.5, 0.5],
        "b": -2,
        "b_range": [-2, -2],
        "margin": pytest.approx(8**0.5),
        "objective": 0.25,
        "duality_gap": 0,
        "total_slack": 0,
        "misclassified": 0,
        "nonseparable": 0,
        "alpha": [0.25, 0, 0.25],
        "slack": [0, 0, 0],
    }


def test_infinities_are_null(run, zaki):
    answer = run("fit", zaki, "-C", "0", "--json").json
    assert (answer["margin"], answer["b_range"], answer["b"]) == (None, [None, None], 0)


def test_the_report(run, zaki):
    report = run("fit", zaki).out
    for words in ("(5/6)·x1 + (1/3)·x2 − 10/3 = 0", "2 misclassified", "Proved optimal", "88.9%"):
        assert words in report


def test_overlap_has_status_3_and_a_witness(run, write):
    result = run("fit", write("xor.csv", csv_text(XOR)), "--hard", "--json")
    witness = {"points": [0, 1, 2, 3], "lines": [2, 3, 4, 5], "weights": pytest.approx([0.5] * 4)}
    assert (result.status, result.json) == (
        3,
        {"task": "classify", "separable": False, "witness": witness},
    )
    assert "(2, 2)" in result.err


@pytest.mark.parametrize(
    ("words", "mention"),
    [
        (["fit", "-C", "-1"], "0 or more"),
        (["fit", "-C", "big"], "“big”"),
        (["fit", "-C", "1", "--hard"], "not allowed"),
        (["fit", "--label", "z"], "zaki.csv"),
        (["fit", "--frobnicate"], "--help"),
        (["check", "--w", "1", "--b", "0"], "2 numbers"),
        (["tune", "--folds", "1"], "2 or more"),
        (["export", "-o", "figure.gif"], ".png, .svg, .pdf or .tex"),
        (["export", "-o", "no/such/folder.csv", "--as", "points"], "could not be written"),
    ],
)
def test_bad_usage_has_status_2_and_one_line(run, zaki, words, mention):
    result = run(words[0], zaki, *words[1:])
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert mention in result.err


@pytest.mark.parametrize(("name", "candidates"), [("u.csv", "s, x or t"), ("T.csv", "t, s or x")])
def test_a_command_refuses_to_guess_and_names_the_files_subject_first(run, write, name, candidates):
    result = run("fit", write(name, "s,t,x\na,u,1\nb,v,2\na,v,3\n"))
    assert (result.status, candidates in result.err, "--label" in result.err) == (2, True, True)


def test_check_takes_fractions_and_minus_signs(run, write, zaki):
    islr = write("islr.csv", csv_text(ISLR))
    assert (
        run("check", zaki, "--w", "5/6,1/3", "--b", "-10/3", "--json").json["verdict"] == "optimal"
    )
    answer = run("check", islr, "--hard", "--w", "-1,1", "--b", "1/2", "--json").json
    assert (answer["verdict"], answer["failing_lines"]) == ("rescaled", [3, 4, 6, 7])
    assert "signs flipped" in run("check", islr, "--hard", "--w", "2,-2", "--b", "-1").out


def test_tune(run, zaki):
    answer = run("tune", zaki, "--folds", "3", "--json").json
    arrays = ("C", "accuracy", "balanced_accuracy", "margin", "total_slack")
    assert len({len(answer[key]) for key in arrays}) == 1
    assert answer["best_C"] in answer["C"]
    assert answer["total_slack"][answer["C"].index(1)] == pytest.approx(17 / 3)
    assert "always guessing the larger class: 55.6%" in run("tune", zaki).out


def test_a_saved_project_fits_predicts_and_takes_overrides(run, write, tmp_path):
    project = tmp_path / "rule.svmdesk"
    first = run("fit", write("t.csv", csv_text(LI_HANG)), "--hard", "--save", project, "--json")
    assert run("fit", project, "--json").json == first.json
    changed = run("fit", project, "-C", "5", "--positive", "-1", "--json").json
    assert (changed["mode"], changed["w"]) == ("soft", [-0.5, -0.5])
    result = run("predict", project, write("new.csv", "x2,x1,y\n4,4,1\n"))
    assert result.out == "x2,x1,y,score,predicted,warning\n4,4,1,2,1,\n"
    assert "100.0%" in result.err


@pytest.mark.parametrize("words", [["fit", "--save"], ["export", "--as", "points", "-o"]])
def test_the_source_is_never_written_to(run, zaki, words):
    assert run(words[0], zaki, *words[1:], zaki).status == 2
    assert zaki.read_text() == csv_text(ZAKI)


def test_a_projects_source_table_is_never_overwritten(run, zaki, tmp_path):
    run("fit", zaki, "--save", tmp_path / "p.svmdesk")
    assert run("export", tmp_path / "p.svmdesk", "--as", "points", "-o", zaki).status == 2


def test_commands_need_no_display_and_only_drawing_imports_qt(zaki, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in hidden}

    def imports_qt(*words):
        command = [sys.executable, "-X", "importtime", "-m", "svmdesk", *words]
        done = subprocess.run(command, env=bare, capture_output=True, check=True, cwd=tmp_path)
        return b"PySide6" in done.stderr

    assert not imports_qt("fit", zaki)
    assert not imports_qt("export", zaki, "--as", "solution", "-o", "s.tex")
    assert imports_qt("export", zaki, "-o", "f.png")
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")


def test_version(run, capsys):
    with pytest.raises(SystemExit):
        run("--version")
    assert capsys.readouterr().out == f"svmdesk {svmdesk.__version__}\n"
