"""A LIBSVM model, given a test file with a feature that the model lacks."""

import csv
import io
import subprocess
from functools import partial

import numpy as np
import pytest

from svmdesk.cli.main import main


def libsvm_text(seed, first_index=1):
    X = np.random.default_rng(seed).normal(size=(120, 3)).round(3) * [1, 1, 30]
    rows = (" ".join(f"{j}:{v:g}" for j, v in enumerate(x, first_index)) for x in X.tolist())
    labels = (X[:, 0] ** 2 + X[:, 1] > 1).astype(int)
    return "".join(f"{label} {row}\n" for label, row in zip(labels, rows, strict=True))


@pytest.fixture
def compare(write, program, tmp_path, capsys):
    return partial(check_agreement, write, program, tmp_path, capsys)


def check_agreement(write, program, tmp_path, capsys, test_text, *options, first_index=1):
    train, test = (
        write("train.libsvm", libsvm_text(0, first_index)),
        write("test.libsvm", test_text),
    )
    words = [str(train), *options]
    project, model, out = (tmp_path / name for name in ("p.svmdesk", "m.model", "out"))
    assert main(["fit", *words, "--save", str(project)]) == 0
    assert main(["export", *words, "--as", "libsvm", "-o", str(model)]) == 0
    capsys.readouterr()
    assert main(["predict", str(project), str(test)]) == 0
    expected = [row["predicted"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))]
    for ranges in tmp_path.glob("*.range"):
        scale = [program("svm-scale"), "-r", ranges, test]
        test = write("scaled", subprocess.run(scale, capture_output=True, text=True).stdout)
    subprocess.run([program("svm-predict"), "-q", test, model, out], check=True)
    answers = out.read_text().split()
    if "regress" in options:  # svm-scale keeps six digits
        tolerance = 1e-4 if any(tmp_path.glob("*.range")) else 1e-10
        assert np.array(answers, float) == pytest.approx(np.array(expected, float), abs=tolerance)
    else:
        assert answers == [{"usual": "1", "unusual": "-1"}.get(each, each) for each in expected]
    return model.read_text()


@pytest.mark.parametrize("left_out", ["1", "3"])
@pytest.mark.parametrize(
    "options", ["linear", "poly", "poly --standardize", "rbf", "rbf --standardize"]
)
def test_svm_predict_ignores_a_left_out_feature_too(options, left_out, compare):
    compare(libsvm_text(1), "--exclude", left_out, "--kernel", *options.split())


@pytest.mark.parametrize("options", ["linear", "poly", "rbf", "rbf --standardize"])
def test_svm_predict_ignores_a_feature_that_training_never_had(options, compare):
    compare(libsvm_text(1).replace("\n", " 7:90\n"), "--kernel", *options.split())


def test_the_ranges_of_an_earlier_model_do_not_outlive_it(compare):
    compare(libsvm_text(1), "--kernel", "rbf", "--standardize")
    compare(libsvm_text(1), "--kernel", "linear")


@pytest.mark.parametrize("left_out", ["0", "2"])
def test_a_file_that_counts_from_0_can_leave_a_feature_out(left_out, compare):
    compare(libsvm_text(1, 0), "--exclude", left_out, "--kernel", "rbf", first_index=0)


def test_rows_on_the_threshold_keep_their_class_despite_the_rounding_of_svm_scale(compare):
    compare(libsvm_text(0), "--kernel", "rbf", "--standardize", "--threshold", "1")


@pytest.mark.parametrize("options", ["linear --standardize", "poly", "rbf", "poly --weigh-columns"])
def test_regression_predicts_the_same_numbers(options, compare):
    compare(libsvm_text(1), "--task", "regress", "--exclude", "3", "--kernel", *options.split())


def test_a_tube_that_holds_every_row_gives_a_model_without_vectors(compare):
    assert "total_sv 0" in compare(
        libsvm_text(1), "--task", "regress", "--kernel", "rbf", "--epsilon", "9"
    )


@pytest.mark.parametrize("scaling", ["--standardize", "--no-standardize"])
@pytest.mark.parametrize("nu", [0.001, 0.25])
def test_one_class_flags_the_same_rows_and_none_on_the_boundary(nu, scaling, compare):
    model = compare(libsvm_text(0) + libsvm_text(1), "--task", "outliers", "--nu", str(nu), scaling)
    alphas = [float(line.split()[0]) for line in model.split("SV\n")[1].splitlines()]
    assert sum(alphas) == pytest.approx(nu * 120)  # as svm-train scales them


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--kernel rbf --standardize", "index 0"),
        ("--task regress --label 1 --features label,2", "label as a feature"),
        ("--kernel laplace", "Laplace"),
        ("--task regress --log-target", "logarithm"),
    ],
)
def test_what_libsvm_would_get_wrong_is_refused(options, cause, write, capsys):
    train = write("train.libsvm", libsvm_text(0, first_index=0))
    model = train.with_suffix(".model")
    words = [str(train), *options.split(), "--as", "libsvm", "-o", str(model)]
    assert main(["export", *words]) == 2
    assert cause in capsys.readouterr().err
    assert not model.exists()
