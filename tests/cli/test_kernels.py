"""Kernels from the command line, against scikit-learn, LIBSVM and the textbook."""

import csv
import io
import subprocess

import numpy as np
import pytest
from analyses import table_text
from sklearn.datasets import make_moons
from sklearn.preprocessing import scale
from sklearn.svm import SVC

X, y = make_moons(60, noise=0.3, random_state=0)
X = X * [10, 1] + [100, 0]
XOR = "x1,x2,y\n1,1,-1\n-1,-1,-1\n1,-1,1\n-1,1,1\n"
KERNELS = {
    "rbf": (["--kernel", "rbf", "--gamma", 0.7], {"kernel": "rbf", "gamma": 0.7}),
    "poly": (["--kernel", "poly", "--degree", 3], {"kernel": "poly", "gamma": 1, "coef0": 1}),
}


@pytest.fixture(params=KERNELS)
def moons(request, write):
    options, parameters = KERNELS[request.param]
    scores = SVC(tol=1e-9, **parameters).fit(scale(X), y).decision_function(scale(X))
    return [write("moons.csv", table_text(X, y)), "--standardize", *options], scores


def test_xor_has_the_textbook_answer(run, write):
    answer = run("fit", write("xor.csv", XOR), "--hard", "--kernel", "poly", "--json").json
    assert answer["alpha"] == pytest.approx([1 / 8] * 4)
    assert (answer["w"], answer["degree"], answer["b"]) == (None, 2, pytest.approx(0))


def test_a_saved_project_scores_as_scikit_learn_does(run, moons, tmp_path):
    arguments, scores = moons
    assert run("fit", *arguments, "--save", tmp_path / "moons.svmdesk").status == 0
    rows = csv.DictReader(io.StringIO(run("predict", tmp_path / "moons.svmdesk", arguments[0]).out))
    assert [float(row["score"]) for row in rows] == pytest.approx(scores, abs=1e-4)


def test_svm_scale_and_svm_predict_give_the_same_classes(run, moons, write, program, tmp_path):
    arguments, scores = moons
    model, out = tmp_path / "moons.model", tmp_path / "out"
    assert run("export", *arguments, "--as", "libsvm", "-o", model).status == 0
    raw = write("raw", "".join(f"0 1:{a!r} 2:{b!r}\n" for a, b in X.tolist()))
    (ranges,) = tmp_path.glob("*.range")
    scaled = subprocess.check_output([program("svm-scale"), "-r", ranges, raw], text=True)
    subprocess.run([program("svm-predict"), "-q", write("scaled", scaled), model, out], check=True)
    assert (np.array(out.read_text().split(), float) == (scores > 0)).all()


@pytest.mark.parametrize("kind", ["question", "solution"])
def test_the_latex_exports_compile(run, moons, program, tmp_path, kind):
    path = tmp_path / "sheet.tex"
    assert run("export", *moons[0], "--as", kind, "-o", path).status == 0
    command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", path.name]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
