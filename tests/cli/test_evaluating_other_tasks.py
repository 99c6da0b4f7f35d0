"""`evaluate` and the report, for regression and outliers."""

import re

import numpy as np
import pytest
from datasets import csv_text
from sklearn.metrics import mean_absolute_error, r2_score, roc_auc_score, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR, OneClassSVM

from svmdesk.model.evaluation.folds import assign_folds
from svmdesk.model.tasks.regression import Regression

rng = np.random.default_rng(0)
X = rng.normal(size=(80, 3)).round(3)
y = np.exp(1 + X[:, 0] / 2 + rng.normal(0, 0.1, 80)).round(3)
IS_STRAY = np.arange(80) % 10 == 0
CLOUD = X + IS_STRAY[:, None] * rng.choice([-2.0, 2.0], X.shape)
OUTLIERS = "--task", "outliers", "--gamma", 0.2


def table(*columns, header="a,b,c,price"):
    return csv_text(np.column_stack(columns).tolist(), header)


def svr(X, y):
    return SVR(kernel="linear", C=y.std(), epsilon=y.std() / 10, tol=1e-9).fit(X, y)


def one_class(X):
    return make_pipeline(StandardScaler(), OneClassSVM(nu=0.1, gamma=0.2, tol=1e-9)).fit(X)


def figures(truth, predicted, means):
    return {
        "r2": r2_score(truth, predicted),
        "rmse": root_mean_squared_error(truth, predicted),
        "mae": mean_absolute_error(truth, predicted),
        "baseline_rmse": root_mean_squared_error(truth, means),
    }


@pytest.mark.parametrize("has_log", [False, True])
def test_the_figures_of_regression_are_scikit_learns_in_the_labels_units(run, write, has_log):
    folds, (predicted, means) = assign_folds(Regression("", y).strata, 5), np.empty((2, 80))
    for held in folds == np.arange(5)[:, None]:
        scores = svr(X[~held], (np.log(y) if has_log else y)[~held]).predict(X[held])
        predicted[held], means[held] = np.exp(scores) if has_log else scores, y[~held].mean()
    path = write("t.csv", table(X, y))
    found = run("evaluate", path, "--json", *["--log-target"] * has_log).json
    expected = figures(y, predicted, means)
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-4)
    assert found["r2_interval"][0] < found["r2"] < found["r2_interval"][1] < 1
    assert (found["task"], "accuracy" in found) == ("regress", False)


def test_each_fold_takes_its_default_c_epsilon_and_gamma_from_its_own_rows(run, write):
    """One far row makes the defaults of the fold without it unlike those of the whole table."""
    rows, labels = np.vstack([X[:29], [9, 9, 9]]), np.append(y[:29], 100)
    predicted = np.empty(30)
    for held in assign_folds(Regression("", labels).strata, 5) == np.arange(5)[:, None]:
        s, gamma = labels[~held].std(), 1 / rows[~held].var(axis=0).sum()
        model = SVR(C=s, epsilon=s / 10, gamma=gamma, tol=1e-9).fit(rows[~held], labels[~held])
        predicted[held] = model.predict(rows[held])
    found = run("evaluate", write("t.csv", table(rows, labels)), "--kernel", "rbf", "--json").json
    assert found["mae"] == pytest.approx(mean_absolute_error(labels, predicted), rel=1e-5)


def test_the_interval_of_r2_reaches_higher_for_a_model_that_overfits(run, write):
    options = "--kernel", "rbf", "--gamma", 1, "-C", 100, "--epsilon", 0, "--json"
    found = run("evaluate", write("t.csv", table(X, y)), *options).json
    # The jackknife interval is symmetric in ln(1 − R²), and a fold has 0.8 of the rows.
    error, (largest, least) = 1 - found["r2"], 1 - np.array(found["r2_interval"])
    assert least == pytest.approx(0.8**2 * error**2 / largest, rel=1e-3)


def test_the_one_class_coefficients_for_libsvm_add_up_to_nu_times_the_rows(run, write, tmp_path):
    path, model = write("t.csv", table(X, header="a,b,c")), tmp_path / "t.model"
    run("export", path, *OUTLIERS, "--as", "libsvm", "-o", model)
    lines = model.read_text().partition("SV\n")[2].strip().splitlines()
    assert sum(float(line.split()[0]) for line in lines) == pytest.approx(0.1 * 80)


def test_the_errors_of_a_chosen_model_are_corrected_as_its_r2_is(run, write):
    path, noise = write("t.csv", table(X[:40], X[40:, 0])), X[40:, 0]
    chosen = run("best", path, "--kernel", "rbf", "--no-weigh-columns", "--json").json
    plain = run("evaluate", path, *chosen["options"], "--json").json
    assert chosen["r2"] < plain["r2"] - 0.01
    assert chosen["rmse"] == pytest.approx(noise.std() * np.sqrt(1 - chosen["r2"]))
    assert chosen["mae"] / plain["mae"] == pytest.approx(chosen["rmse"] / plain["rmse"])


def test_a_test_file_is_scored_without_its_rows_that_lack_a_number(run, write):
    paths = (
        write("t.csv", table(X[:50], y[:50])),
        write("u.csv", table(X[50:], y[50:]) + "1,2,3,\n"),
    )
    found = run("evaluate", paths[0], "--test", paths[1], "--json").json
    expected = figures(y[50:], svr(X[:50], y[:50]).predict(X[50:]), np.full(30, y[:50].mean()))
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-4)
    assert "Not evaluated: 1 test row" in " ".join(found["notes"])
    refused = run("evaluate", paths[0], "--test", write("v.csv", table(X, header="a,b,c")))
    assert refused.status and "has a number in a column “price”" in refused.err


def test_the_worst_row_is_listed_first_with_its_identifier(run, write):
    wrong = y + 50 * (np.arange(80) == 6)
    path = write("t.csv", table(np.arange(7001, 7081), X, wrong, header="id,a,b,c,price"))
    lines = run("evaluate", path).out.splitlines()
    assert lines[lines.index("The worst rows:") + 2].startswith("line 8 ")
    assert "7007" in lines[lines.index("The worst rows:") + 2]


def test_a_total_names_its_parts_and_noise_is_no_better_than_guessing(run, write):
    notes = run("evaluate", write("t.csv", table(X, X[:, 0] + X[:, 2])), "--json").json["notes"]
    assert any("“a” and “c” give “price” away, as it equals a + c." in note for note in notes)
    noise = run("evaluate", write("u.csv", table(X, y[::-1])), "--json").json
    assert "better than guessing" in noise["notes"][0]


def test_the_flagged_share_and_the_auc_are_scikit_learns_and_the_label_is_not_learned(run, write):
    scores = np.empty(80)
    for held in assign_folds(np.zeros(80), 5) == np.arange(5)[:, None]:
        scores[held] = one_class(CLOUD[~held]).decision_function(CLOUD[held])
    labelled = write("t.csv", table(CLOUD, IS_STRAY, header="a,b,c,stray"))
    found = run("evaluate", labelled, *OUTLIERS, "--label", "stray", "--json").json
    assert found["flagged"] == np.mean(scores < 0) > 0.1 >= found["training_flagged"]
    assert found["auc"] == pytest.approx(roc_auc_score(IS_STRAY, -scores))
    plain = run("evaluate", write("u.csv", table(CLOUD, header="a,b,c")), *OUTLIERS, "--json").json
    assert (plain["flagged"], "auc" in plain) == (found["flagged"], False)


def test_a_test_file_ranks_its_own_rows_with_the_column_that_makes_each_unusual(run, write):
    new = X[:20] / 2
    new[4, 1] = 9
    paths = write("t.csv", table(X, header="a,b,c")), write("u.csv", table(new, header="a,b,c"))
    lines = run("evaluate", paths[0], *OUTLIERS, "--test", paths[1]).out.splitlines()
    first = lines[lines.index("The most unusual rows:") + 2].split()
    assert (first[1], first[2], first[4]) == ("6", "unusual", "b")
    found = run("evaluate", paths[0], *OUTLIERS, "--test", paths[1], "--json").json
    assert found["flagged"] == np.mean(one_class(X).predict(new) < 0)


def test_a_test_file_that_spells_its_outliers_differently_gets_no_auc(run, write):
    path = write("t.csv", table(CLOUD, IS_STRAY, header="a,b,c,stray"))
    other = write("u.csv", table(CLOUD, IS_STRAY * (1 + (X[:, 0] > 0)), header="a,b,c,stray"))
    found = run("evaluate", path, *OUTLIERS, "--label", "stray", "--test", other, "--json").json
    assert "auc" not in found and "training had no label “2”" in " ".join(found["notes"])
    assert "80 of the 80" in " ".join(found["notes"])  # they are copies, whatever their labels


def test_a_boundary_that_hugs_the_rows_is_warned_of(run, write):
    path = write("t.csv", table(X, header="a,b,c"))
    assert "Far more than ν" in run("evaluate", path, "--task", "outliers", "--gamma", 5).out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--kernel", "rbf"), ("it misses “price”", "The worst rows", "Residuals", "What matters")),
        (OUTLIERS, ("Unusual rows in t.csv", "The most unusual rows", 'alt="Scores"')),
    ],
)
def test_the_report_speaks_of_its_own_task(qapp, run, write, tmp_path, options, words):
    path = write("t.csv", table(X, y, header="<b>a,b,c,price"))
    assert run("export", path, *options, "--as", "report", "-o", tmp_path / "r.html").status == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    assert all(each in page for each in (*words, "Proved optimal", "&lt;b&gt;a"))
    assert "accuracy" not in page and "<b>a" not in page


def test_lone_rows_come_first_with_their_columns_and_the_offered_nu_flags_them(run, write):
    """The row in line 3 is too early to be held out."""
    cloud = X.copy()
    cloud[1, 0], cloud[50, 2] = 25, -12
    rows = [(f"2026-03-{1 + k // 24:02} {k % 24:02}:00", *x) for k, x in enumerate(cloud.tolist())]
    options = write("t.csv", csv_text(rows, "time,a,b,c")), "--task", "outliers", "--nu"
    for command in ("fit", "evaluate"):
        out = run(command, *options, 0.01).out
        listed = [line.split() for line in out.splitlines() if line.startswith("line ")]
        assert {(row[1], re.search(r" ([abc]) \d+%", " ".join(row))[1]) for row in listed[:2]} == {
            ("3", "a"),
            ("52", "c"),
        }
        note = re.search(
            r"too small to flag them: (.*?)\. Pass --nu (\S+)\.", " ".join(out.split())
        )
        assert "point 2 (line 3)" in note[1] and "point 51 (line 52)" in note[1]
    assert run("fit", *options, 0.01, "--json").json["unusual"] == 0
    scores = run("fit", *options, note[2], "--json").json["score"]
    assert scores[1] < 0 and scores[50] < 0


def test_only_an_evaluation_says_how_rows_are_held_out(run, write):
    rows = [(f"2026-03-{1 + k // 24:02} {k % 24:02}:00", *x) for k, x in enumerate(X.tolist())]
    options = write("t.csv", csv_text(rows, "time,a,b,c")), *OUTLIERS
    fitted, evaluated = run("fit", *options).out, run("evaluate", *options).out
    assert "“time” is no feature" in fitted and "earlier rows" not in fitted
    assert "a model of earlier rows" in evaluated and "predict" not in evaluated


@pytest.mark.parametrize(("far", "has_log"), [(9, True), (9, False), (1, True)])
def test_the_log_is_blamed_where_it_magnifies_an_extrapolation(run, write, far, has_log):
    path = write("t.csv", table(np.vstack([X, [far, 0, 0]]), np.append(y, 5)))
    out = " ".join(run("evaluate", path, *["--log-target"] * has_log).out.split())
    is_blamed = bool(re.search(r"logarithm.* point 81 .*Pass --no-log-target", out))
    assert is_blamed == (has_log and far == 9)
    assert "baseline RMSE" in out and "∞" not in out
