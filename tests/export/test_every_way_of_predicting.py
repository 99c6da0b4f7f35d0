"""On generated awkward tables, every way of predicting agrees with the model or fails visibly."""

import csv
import io
import math
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from analyses import analysis_of, table_text
from awkward import KINDS, Case, awkward_case
from datasets import gaussians
from exported import predicted
from sklearn.svm import SVC
from spreadsheets import check_for_excel, is_error, last_columns, write_table

import svmdesk
from svmdesk.analysis.analysis import Analysis, solved, unsolved
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.cli.main import main
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.project import Project
from svmdesk.export.libsvm.model import as_libsvm_model, libsvm_labels
from svmdesk.export.registry import EXPORTS
from svmdesk.export.rule.formula import as_formula
from svmdesk.export.rule.python import as_python
from svmdesk.formats.saved.model_file import save_model
from svmdesk.formats.saved.project import save_project
from svmdesk.formats.tables.registry import read_table

NO_ANSWER = ""
# A seed takes two kinds. Workbooks are slow, so they get each kind only once.
SEEDS = {".csv": range(len(KINDS)), ".xlsx": range(len(KINDS), 2 * len(KINDS), 2)}
OTHER_TASKS = [  # each with its request, and the settings of its two models
    ({"task": "regress"}, {"kernel": "linear"}, {"kernel": "poly"}),
    ({"task": "regress"}, {"log_target": True}, {"kernel": "laplace", "log_target": True}),
    ({"task": "regress"}, {"weigh_columns": True}, {"kernel": "rbf", "weigh_columns": True}),
    ({"task": "outliers"}, {"kernel": "rbf", "nu": 0.3}, {"kernel": "laplace"}),
    ({"at_least": 5.0}, {"kernel": "linear"}, {"kernel": "rbf"}),
]


def is_same(answer, wanted):
    if isinstance(wanted, str) or answer == NO_ANSWER:
        return answer == wanted
    return math.isclose(float(answer), wanted, rel_tol=1e-9, abs_tol=1e-9)


@dataclass
class Trial:
    case: Case
    path: Path  # of the new rows
    analysis: Analysis
    prediction: Prediction

    def disagreements(self, way, answers, may_refuse=False):
        """The rows that get another answer, or get none although they are ordinary."""
        prediction, rows = self.prediction, [*self.case.ordinary, *self.case.strange]
        expected = np.full(len(rows), NO_ANSWER, object)
        classes, values = np.array(prediction.classes), prediction.decisions.predicted
        expected[prediction.scored] = classes[values] if len(classes) else values
        assert len(set(expected) - {NO_ANSWER}) > 1
        needed = len(self.case.ordinary) if may_refuse else len(rows)
        return [
            f"{way}, {self.path.name}: {row[:-1]} is {wanted!r}, not {answer!r}"
            for index, (row, wanted, answer) in enumerate(zip(rows, expected, answers, strict=True))
            if not is_same(answer, wanted) and (answer != NO_ANSWER or index < needed)
        ]


def trials_of(seed, folder, ending, task=None, has_words=False):
    """Two models of a task. Each kind of column is tried with and without filling."""
    names = list(KINDS)
    kinds = [names[seed % len(names)], names[(seed + 1) % len(names)]]
    kinds[0] = "free text" if has_words else kinds[0]
    case = awkward_case(seed, kinds, has_gaps=seed % 3 > 0, has_numeric_label=bool(task))
    table = read_table(write_table(folder / f"train{ending}", [case.header, *case.training]))
    path = folder / f"{'-'.join(kinds)}-{seed}{ending}"
    write_table(path, [case.header, *case.ordinary, *case.strange])
    new = read_table(path, verbatim=True)
    fill = (seed if ending == ".csv" else seed // 2) % 2 == 0
    asked, *models = task or ({}, {}, {"kernel": ("rbf", "poly")[seed % 2]})
    label = None if asked.get("task") == "outliers" else "class"
    asked = asked | ({"kinds": ("1=words",)} if has_words else {})
    plan = guess_plan(table, Request(label, features="1,2", fill=fill, **asked)).plan
    for choices in models:
        settings = replace(plan.task_type.DEFAULTS, standardize=True, **choices)
        if plan.classes:
            threshold = 0.0 if plan.has_several_classes else 0.3 * (seed % 2)
            settings = replace(settings, C=10, threshold=threshold)
        analysis = solved(unsolved(Document(table, plan, settings)))
        yield Trial(case, path, analysis, predict(analysis.trained, new))


def by_python_rule(trial):
    exec(as_python(trial.analysis), rule := {})
    if trial.path.suffix == ".csv":
        rows = csv.DictReader(io.StringIO(trial.path.read_text("utf-8")))
    else:
        header, *cells = openpyxl.load_workbook(trial.path).active.values
        rows = (dict(zip(header, row, strict=True)) for row in cells)
    for row in rows:
        try:
            yield rule["predict"](row)
        except (ValueError, OverflowError):
            yield NO_ANSWER


def by_saved_project(trial, capsys):
    save_project(project := trial.path.with_suffix(".svmdesk"), Project(trial.analysis.document))
    assert main(["predict", str(project), str(trial.path)]) == 0
    return [row["predicted"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))]


def by_model_file(trial):
    path = trial.path.with_suffix(".json")
    save_model(path, trial.analysis.trained, trial.analysis.model)
    return [
        NO_ANSWER if name is None or name != name else str(name)
        for name in svmdesk.load(path).predict(trial.path)
    ]


def by_svm_predict(trial, program):
    """LIBSVM's format holds only plain numbers."""
    model, points, out = (trial.path.with_suffix(end) for end in (".model", ".points", ".out"))
    model.write_text(as_libsvm_model(trial.analysis))
    points.write_text("".join(f"0 1:{a!r} 2:{b!r}\n" for a, b in trial.prediction.X.tolist()))
    subprocess.run([program, "-q", points, model, out], check=True)
    prediction = trial.prediction
    classes, scored, labels = prediction.classes, prediction.scored, out.read_text().split()
    answers = np.full(len(prediction.table.lines), NO_ANSWER, object)
    name_of = dict(zip(map(str, libsvm_labels(classes)), classes, strict=True))
    answers[scored] = [name_of[label] for label in labels] if classes else labels
    return answers


@pytest.mark.filterwarnings("ignore::UserWarning")  # a loaded model warns of typos and new values
@pytest.mark.parametrize("ending", SEEDS)
def test_every_way_agrees_with_the_model_or_fails_visibly(ending, tmp_path, program, capsys):
    wrong, sheets, libsvm_models = [], {}, 0
    cases = [(seed, None) for seed in SEEDS[ending]]
    if ending == ".csv":  # the seed 38 gives plain numbers, which LIBSVM can read
        cases += zip((38, 42, 52, 57, 47), OTHER_TASKS, strict=True)
    for seed, task in cases:
        linear, curved = trials_of(seed, tmp_path, ending, task)
        for trial in (linear, curved):
            wrong += trial.disagreements("Python", by_python_rule(trial), may_refuse=True)
        if ending == ".csv":  # these read a table with the model's own code
            trial = (linear, curved)[seed // 2 % 2]
            wrong += trial.disagreements("project", by_saved_project(trial, capsys))
            wrong += trial.disagreements("model file", by_model_file(trial))
        if linear.analysis.model.kernel:  # outliers have no formula
            continue
        if not EXPORTS["libsvm"].refusal(linear.analysis):
            wrong += linear.disagreements("LIBSVM", by_svm_predict(linear, program("svm-predict")))
            libsvm_models += 1
        else:
            dataset = linear.analysis.dataset
            assert dataset.has_text or dataset.gaps.any() or "missing codes" in linear.path.name
        check_for_excel(formula := as_formula(linear.analysis))
        rows = [linear.case.header, *linear.case.ordinary, *linear.case.strange]
        sheets[write_table(linear.path, rows, formula)] = linear
    columns = last_columns(program("soffice"), list(sheets), tmp_path)
    for trial, cells in zip(sheets.values(), columns, strict=True):
        answers = [NO_ANSWER if is_error(cell) else cell for cell in cells]
        found = trial.disagreements("formula", answers, may_refuse=True)
        if ending == ".csv" and "day first" in trial.path.name:
            # An American spreadsheet swaps day and month as it opens them, so they must be refused.
            found = [each for each in found if not each.endswith(repr(NO_ANSWER))]
        if ending == ".csv":  # LibreOffice makes a 5 of 5+, so neither can have a class
            found = [
                each for each in found if not ("'5+'" in each and each.endswith(repr(NO_ANSWER)))
            ]
        wrong += found
    assert libsvm_models or ending == ".xlsx"
    assert not wrong, "\n".join(wrong)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("seed", "task"), [(4, None), (5, None), (38, OTHER_TASKS[0])])
def test_saved_models_read_awkward_free_text_as_training_did(seed, task, tmp_path, capsys):
    for trial in trials_of(seed, tmp_path, ".csv", task, has_words=True):
        assert trial.analysis.encoder.has_words
        assert not trial.disagreements("project", by_saved_project(trial, capsys))
        assert not trial.disagreements("model file", by_model_file(trial))


@pytest.mark.parametrize("threshold", [-1, -0.4, 0.6, 1])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_every_predictor_heeds_the_threshold_even_where_a_whole_margin_ties(
    kernel, threshold, write, program
):
    X, y = gaussians(np.random.default_rng(4), 60, 3, 1.5)
    analysis = analysis_of(table_text(X, y), kernel=kernel, gamma=0.5, threshold=threshold)
    peer = SVC(kernel=kernel, gamma=0.5, degree=2, coef0=1, tol=1e-9).fit(X, y)
    scores = peer.decision_function(X).round(4)  # so that those of the margins are ±1
    assert (scores == threshold).any() == (abs(threshold) == 1)
    expected = np.where(scores >= threshold, "1", "-1").tolist()
    assert predicted(analysis) == expected
    assert (analysis.classifier.decide(X).predicted == (scores >= threshold)).all()
    exec(as_python(analysis), scope := {})
    assert [scope["predict"]({"x1": a, "x2": b, "x3": c}) for a, b, c in X] == expected
    points = "".join(f"0 1:{a!r} 2:{b!r} 3:{c!r}\n" for a, b, c in X.tolist())
    paths = write("points", points), write("model", as_libsvm_model(analysis)), write("out", "")
    subprocess.run([program("svm-predict"), "-q", *paths], check=True)
    assert paths[2].read_text().split() == expected
