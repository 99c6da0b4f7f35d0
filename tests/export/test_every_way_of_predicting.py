"""On generated awkward tables, every way of predicting gives the model's class or fails visibly."""

import csv
import io
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from awkward import KINDS, Case, awkward_case
from spreadsheets import check_for_excel, is_error, last_columns, write_table

import svmdesk
from svmdesk.analysis.analysis import Analysis, solved, unsolved
from svmdesk.analysis.prediction import Prediction, predict
from svmdesk.cli.main import main
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.project import Project
from svmdesk.export.libsvm import as_libsvm_model, libsvm_labels
from svmdesk.export.rule.formula import as_formula
from svmdesk.export.rule.python import as_python
from svmdesk.formats.saved.model_file import save_model
from svmdesk.formats.saved.project import save_project
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.voting import tallies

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
    """Raises InputError if the export is refused. LIBSVM's format holds only plain numbers."""
    model, points, out = (trial.path.with_suffix(end) for end in (".model", ".points", ".out"))
    model.write_text(as_libsvm_model(trial.analysis))
    points.write_text("".join(f"0 1:{a!r} 2:{b!r}\n" for a, b in trial.prediction.X.tolist()))
    subprocess.run([program, "-q", points, model, out], check=True)
    prediction = trial.prediction
    classes, scored = prediction.classes, prediction.scored
    name_of = dict(zip(map(str, libsvm_labels(classes)), classes, strict=True))
    answers = np.full(len(prediction.table.lines), NO_CLASS, object)
    answers[scored] = [name_of[label] for label in out.read_text().split()]
    # LIBSVM's format cannot say how to break a tied vote, so those rows are not compared.
    votes, _ = tallies(trial.analysis.trained.predictor.pair_scores(prediction.X), len(classes))
    tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
    answers[scored[tied]] = np.array(classes)[prediction.decisions.predicted[tied]]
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
        try:
            wrong += linear.disagreements("LIBSVM", by_svm_predict(linear, program("svm-predict")))
            libsvm_models += 1
        except InputError:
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
        wrong += found
    assert libsvm_models or ending == ".xlsx"
    assert not wrong, "\n".join(wrong)
