"""`svmdesk best` against a scikit-learn grid search, on rows that neither has seen.

    python tests/benchmarks/compare_best.py FILE:LABEL[:COLUMN,COLUMN to leave out] ...

A file is a CSV with a header. Each third of its rows is held out in turn.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas
from measuring import header, row
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

import svmdesk

COSTS = [0.1, 1, 10, 100]
GAMMAS = [0.003, 0.01, 0.03, 0.1, 0.3]


def by_svmdesk(training, test, label):
    """The accuracy that it claims, and its predictions."""
    with tempfile.TemporaryDirectory() as folder:
        table, project = Path(folder) / "training.csv", Path(folder) / "best.svmdesk"
        training.to_csv(table, index=False)
        words = ["best", table, "--label", label, "--save", project, "--json"]
        command = [sys.executable, "-m", "svmdesk", *map(str, words)]
        answer = subprocess.run(command, check=True, capture_output=True).stdout
        model = svmdesk.load(project)
    predicted = model.predict(test)
    if not isinstance(model.classes[0], str):  # it predicts numbers, but the labels here are text
        spellings = {float(text): text for text in training[label]}
        predicted = [spellings.get(number) for number in predicted]
    return json.loads(answer)["accuracy"], predicted


def by_grid_search(training, test, label):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=text
    )
    grid = [
        {"svm": [LinearSVC()], "svm__C": COSTS},
        {"svm": [SVC()], "svm__C": COSTS, "svm__gamma": GAMMAS},
    ]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    model = Pipeline([("encoder", encoder), ("svm", SVC())])
    search = GridSearchCV(model, grid, cv=folds, n_jobs=2)
    search.fit(training.drop(columns=label), training[label])
    return search.best_score_, search.predict(test.drop(columns=label))


def measured(method, table, label):
    """The true accuracy and the claimed one, each as a mean over the thirds."""
    results = []
    for kept, held in StratifiedKFold(3, shuffle=True, random_state=0).split(table, table[label]):
        test = table.iloc[held]
        claimed, predicted = method(table.iloc[kept], test, label)
        results.append((claimed, np.mean(test[label] == predicted)))
    claimed, found = np.mean(results, axis=0)
    return f"{found:.1%}", f"{claimed:.1%}"


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peer's own, that it has not converged
    header("table", "rows", "best", "its estimate", "grid search", "its estimate")
    for argument in sys.argv[1:]:
        path, label, *left_out = argument.split(":")
        table = pandas.read_csv(path, dtype={label: str}, na_values=" ")
        table = table.drop(columns=left_out[0].split(",") if left_out else [])
        ours, theirs = (measured(each, table, label) for each in (by_svmdesk, by_grid_search))
        row(Path(path).stem, f"{len(table):,}", *ours, *theirs)
