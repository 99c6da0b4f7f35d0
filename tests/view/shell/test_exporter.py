"""Predicting and exporting from the window."""

import csv
from codecs import BOM_UTF8

import numpy as np
import pytest
from analyses import table_text
from datasets import LI_HANG, blobs, blobs_csv, csv_text, gaussians
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from svmdesk.export.rule.formula import as_formula


def test_a_model_of_a_rare_class_is_balanced_and_scores_a_file(user, write, tmp_path):
    X, y = gaussians(np.random.default_rng(0), 400, 2, 1.2, positive_share=0.05)
    user.drop(write("train.csv", table_text(X, y)))
    user.press(user.banner("Every point").button)
    user.press(user.data().fill_gaps)  # so that the row with a gap gets no prediction
    user.will_answer(write("new.csv", "x2,x1\n4,4\n,1\n-4,-4\n"))
    user.do("Predict a table")
    assert user.workspace.figure.predicted.membership.tolist() == [1, 0]
    user.will_answer(tmp_path / "scored.csv")
    user.press(user.predictions().list.save)
    lines = (tmp_path / "scored.csv").read_text("utf-8-sig").splitlines()
    assert [row["predicted"] for row in csv.DictReader(lines)] == ["1", "", "-1"]


def test_a_table_without_a_needed_column_is_refused(user, write):
    user.will_answer(write("new.csv", "x₁,z\n1,2\n"))
    user.do("Predict a table")
    assert "“x₂”" in user.message()


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("Figure", "f.svg", b"<?xml"),
        ("Figure", "f.png", b"\x89PNG"),
        ("Question", "q.pdf", b"%PDF"),
        ("Solution", "s.tex", b"\\documentclass"),
        ("Points as CSV", "p.csv", BOM_UTF8 + b"line,"),
        ("LIBSVM model", "m.model", b"svm_type"),
    ],
)
def test_exports(user, tmp_path, command, name, start):
    user.will_answer(tmp_path / name)
    user.do(command)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_source_cannot_be_exported_over(user, write):
    source = write("source.csv", csv_text(LI_HANG))
    user.drop(source)
    user.will_answer(source, "Yes")
    user.do("Points as CSV")
    assert "never written to" in user.message()
    assert source.read_text() == csv_text(LI_HANG)


def test_copies_of_the_rule_and_of_the_figure_on_white(user):
    user.drop(csv_text(LI_HANG))
    user.do("Dark")
    user.do("Spreadsheet formula")
    assert QApplication.clipboard().text() == as_formula(user.settle())
    user.do("Copy figure")
    assert QApplication.clipboard().image().pixelColor(2, 2) == QColor("white")


@pytest.mark.parametrize(("width", "is_shortened"), [(2, False), (30, True)])
def test_copying_says_when_the_formula_was_shortened(user, width, is_shortened):
    user.drop(blobs_csv(*blobs(np.random.default_rng(0), 20, width, 2)))
    said = []
    user.workspace.said.connect(said.append)
    user.do("Spreadsheet formula")
    assert ("shortened to fit Excel" in said[-1]) == is_shortened


def test_the_menu_says_why_an_export_does_not_apply(user, write):
    user.drop(write("t.csv", "a,colour,class\n1,red,no\n2,red,no\n3,blue,yes\n5,blue,yes\n"))
    assert not user.find("LIBSVM model").isVisible()
    assert user.find("Points as CSV").isEnabled()
