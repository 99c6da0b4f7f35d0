"""On generated awkward tables, every way of predicting gives the model's class or fails visibly."""

import csv
import io
import subprocess
from dataclasses import dataclass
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
from svmdesk.model.settings import Settings

NO_CLASS = ""
# A seed takes two kinds. Workbooks are slow, so they get each kind only once.
SEEDS = {".csv": range(len(KINDS)), ".xlsx": range(len(KINDS), 2 * len(KINDS), 2)}


@dataclass
class Trial:
    case: Case
    path: Path  # of the new rows
    analysis: Analysis
    prediction: Prediction

    def disagreements(self, way, answers, may_refuse=False):
        """The rows that get another class, or get none although they are ordinary."""
        prediction, rows = self.prediction, [*self.case.ordinary, *self.case.strange]
        expected = np.full(len(rows), NO_CLASS, object)
        expected[prediction.scored] = np.array(prediction.classes)[prediction.decisions.predicted]
        assert len(set(expected) - {NO_CLASS}) > 1
        needed = len(self.case.ordinary) if may_refuse else len(rows)
        return [
            f"{way}, {self.path.name}: {row[:-1]} is {wanted!r}, not {answer!r}"
            for index, (row, wanted, answer) in enumerate(zip(rows, expected, answers, strict=True))
            if answer != wanted and (answer != NO_CLASS or index < needed)
        ]


def trials_of(seed, folder, ending):
    """A linear and a kernel model. Each kind of column is tried with and without filling."""
    names = list(KINDS)
    kinds = [names[seed % len(names)], names[(seed + 1) % len(names)]]
    case = awkward_case(seed, kinds, has_gaps=seed % 3 > 0)
    table = read_table(write_table(folder / f"train{ending}", [case.header, *case.training]))
    path = folder / f"{'-'.join(kinds)}-{seed}{ending}"
    write_table(path, [case.header, *case.ordinary, *case.strange])
    new = read_table(path, verbatim=True)
    fill = (seed if ending == ".csv" else seed // 2) % 2 == 0
    plan = guess_plan(table, Request("class", features="1,2", fill=fill)).plan
    threshold = 0.0 if plan.has_several_classes else 0.3 * (seed % 2)
    for kernel in ("linear", ("rbf", "poly")[seed % 2]):
        settings = Settings(C=10, standardize=True, kernel=kernel, threshold=threshold)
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
        except ValueError:
            yield NO_CLASS


def by_saved_project(trial, capsys):
    save_project(project := trial.path.with_suffix(".svmdesk"), Project(trial.analysis.document))
    assert main(["predict", str(project), str(trial.path)]) == 0
    return [row["predicted"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))]


def by_model_file(trial):
    path = trial.path.with_suffix(".json")
    save_model(path, trial.analysis.trained, trial.analysis.classifier)
    return [
        NO_CLASS if name is None else str(name) for name in svmdesk.load(path).predict(trial.path)
    ]


def by_svm_predict(trial, program):
    """LIBSVM's format holds only plain numbers."""
    model, points, out = (trial.path.with_suffix(end) for end in (".model", ".points", ".out"))
    model.write_text(as_libsvm_model(trial.analysis))
    points.write_text("".join(f"0 1:{a!r} 2:{b!r}\n" for a, b in trial.prediction.X.tolist()))
    subprocess.run([program, "-q", points, model, out], check=True)
    prediction = trial.prediction
    classes, scored = prediction.classes, prediction.scored
    name_of = dict(zip(map(str, libsvm_labels(classes)), classes, strict=True))
    answers = np.full(len(prediction.table.lines), NO_CLASS, object)
    answers[scored] = [name_of[label] for label in out.read_text().split()]
    return answers


@pytest.mark.filterwarnings("ignore::UserWarning")  # a loaded model warns of typos and new values
@pytest.mark.parametrize("ending", SEEDS)
def test_every_way_agrees_with_the_model_or_fails_visibly(ending, tmp_path, program, capsys):
    wrong, sheets, libsvm_models = [], {}, 0
    for seed in SEEDS[ending]:
        linear, curved = trials_of(seed, tmp_path, ending)
        for trial in (linear, curved):
            wrong += trial.disagreements("Python", by_python_rule(trial), may_refuse=True)
        if ending == ".csv":  # these read a table with the model's own code
            trial = (linear, curved)[seed // 2 % 2]
            wrong += trial.disagreements("project", by_saved_project(trial, capsys))
            wrong += trial.disagreements("model file", by_model_file(trial))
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
        answers = [NO_CLASS if is_error(cell) else cell for cell in cells]
        found = trial.disagreements("formula", answers, may_refuse=True)
        if ending == ".csv" and "day first" in trial.path.name:
            # An American spreadsheet swaps day and month as it opens them, so they must be refused.
            found = [each for each in found if not each.endswith(repr(NO_CLASS))]
        if ending == ".csv":  # LibreOffice makes a 5 of 5+, so neither can have a class
            found = [
                each for each in found if not ("'5+'" in each and each.endswith(repr(NO_CLASS)))
            ]
        wrong += found
    assert libsvm_models or ending == ".xlsx"
    assert not wrong, "\n".join(wrong)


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
