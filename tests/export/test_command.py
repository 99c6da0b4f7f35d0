"""Quoting for the shells of Windows."""

import shlex
from dataclasses import replace

import numpy as np
import pytest
from datasets import blobs, blobs_csv, csv_text
from exported import TABLES

from svmdesk.cli.arguments import parse
from svmdesk.cli.loading import load_input
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.data.table import ReadOptions
from svmdesk.export.command import command_line, model_arguments, table_arguments
from svmdesk.formats.tables.registry import read_table
from svmdesk.model.settings import Settings

NUMBERS = csv_text([(k * k % 17 / 3 - 2, k * 5 % 7, 1 + k % 3) for k in range(20)], "a,b,y")


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\data\größe.csv", r"C:\data\größe.csv"),
        ("--threshold=-0.5", "--threshold=-0.5"),
        *(
            (word, f'"{word}"')
            for word in (">50K", "<=50K", "R&D", "a|b", "a,b", "a b", "it's", "")
        ),
        ("price ($)", '"price ($)"'),
        (">$50K", '">`$50K"'),
        ("$(calc)", '"`$(calc)"'),
        ("“a”", '"`“a`”"'),
        ('5" & up', '"5"" & up"'),
        ("a b\\", '"a b\\\\"'),
        ("two\r\nlines", '"two lines"'),
    ],
)
def test_windows_shells_take_a_name_as_text(word, quoted):
    assert command_line(["svmdesk", word], windows=True) == f"svmdesk {quoted}"


@pytest.mark.parametrize(
    ("text", "asked", "settings"),
    [
        (
            TABLES["three"],
            Request(text=True, fill=True, exclude="Port"),
            Settings(C=0.3, balanced=True),
        ),
        (TABLES["three"], Request(positive="top", features="Fare,Age"), Settings(hard=True)),
        (
            TABLES["two"],
            Request(label="Sex", features="Port", fill=True),
            Settings(standardize=True),
        ),
        (
            csv_text([(1, 2, -1), (2, 1, 1)], '"a, b",it\'s,-y'),
            Request(positive="-1", features="a, b"),
            Settings(),
        ),
        (
            blobs_csv(*blobs(np.random.default_rng(0), 12, 400, 3)),
            Request(features="1-90,200-300"),
            Settings(),
        ),
        (NUMBERS, Request(label="a"), Settings(C=None)),
        (NUMBERS, Request(task="regress"), Settings(C=2, epsilon=0, log_target=True)),
        (
            NUMBERS,
            Request(label="a", at_least=-0.5),
            Settings(weigh_columns=True, standardize=True),
        ),
        (NUMBERS, Request(task="outliers"), Settings(kernel="laplace", nu=0.3)),
    ],
    ids=[
        "excluding",
        "the rest",
        "another label",
        "odd names",
        "wide",
        "number",
        "log",
        "split",
        "outliers",
    ],
)
def test_the_command_makes_the_same_document(write, text, asked, settings):
    path = write("my table.csv", text)
    table = read_table(path)
    document = Document(table, guess_plan(table, asked).plan, settings)
    line = command_line(
        [
            "svmdesk",
            "fit",
            str(path),
            *table_arguments(document, ReadOptions()),
            *model_arguments(document),
        ]
    )
    again = load_input(parse(shlex.split(line)[1:])).document
    assert (again.plan, again.settings) == (document.plan, settings)
    assert len(line) < len(str(path)) + 150
    edited = replace(document, edits=document.edits.without_rows(np.array([0])))
    assert table_arguments(edited, ReadOptions()) is None
