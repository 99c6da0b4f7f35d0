"""The report, as HTML and as PDF."""

import re
import shlex
import subprocess
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from analyses import document_of
from datasets import csv_text, passengers

from svmdesk.data.project import Project
from svmdesk.formats.saved.project import save_project

MARKUP = "<script>alert(1)</script> & <b>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.sources = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_the_html_stands_alone_keeps_text_as_text_and_its_command_gives_its_score(
    qapp, run, write, tmp_path, monkeypatch
):
    first, rest = passengers(("no", "<i>yes")).split(",", 1)
    path = write("t.csv", f"{first},{MARKUP}{rest}")
    options = "--text", "--fill", "--kernel", "rbf", "--standardize", "--folds", 4
    assert run("export", path, *options, "--as", "report", "-o", tmp_path / "r.html").status == 0
    page = Page(tmp_path / "r.html")
    text = "\n".join(page.texts)
    assert not page.tags & {"script", "i", "link"} and MARKUP in text and "<i>yes" in text
    for words in ("Proved optimal", "Filled", "baseline", "precision"):
        assert words in text
    charts = [source.removeprefix("data:image/svg+xml;base64,") for source in page.sources]
    words = [" ".join(ElementTree.fromstring(b64decode(chart)).itertext()) for chart in charts]
    assert "<script>" in " ".join(words) and "AUC" in " ".join(words)
    assert sum("Effect of" in each for each in words) == 4
    assert re.search(r"\nName\nunused\n.*\n.+\n", text) and text.count("baseline ") == 2
    monkeypatch.chdir(tmp_path)
    (command,) = (line for line in page.texts if line.startswith("svmdesk evaluate"))
    answer = run(*shlex.split(command)[1:], "--json").json
    assert f"{answer['summary']}\n\n\nAccuracy {answer['accuracy']:.1%}" in text
    assert run(*shlex.split(command)[1:]).out.startswith(answer["summary"])


@pytest.mark.parametrize("classes", [2, 30])
def test_the_pdf_has_at_most_two_pages_whatever_the_table(
    qapp, run, write, tmp_path, program, classes
):
    rng, long = np.random.default_rng(0), "a rather long name, " * 4
    rows = [
        (*rng.normal(size=60), f"the class with the number {row % classes}") for row in range(90)
    ]
    header = ",".join([*(f'"{long}{column}"' for column in range(60)), "class"])
    path, report = write("t.csv", csv_text(rows, header)), tmp_path / "r.pdf"
    assert run("export", path, "--as", "report", "-o", report).status == 0
    text = subprocess.run(
        [program("pdftotext"), report, "-"], capture_output=True, text=True
    ).stdout
    assert text.count("\f") <= 2
    assert (
        re.search(r"On new rows [^.]*better\sthan\sguessing", text)
        and "svmdesk evaluate t.csv" in text
    )


def test_the_report_says_what_a_threshold_saves(qapp, run, write, tmp_path):
    path, options = write("t.csv", passengers()), ("--text", "--fill", "--standardize")
    run("export", path, *options, "--threshold=-1.1", "--as", "report", "-o", tmp_path / "r.html")
    text = "\n".join(Page(tmp_path / "r.html").texts)
    ratio = float(re.search(r"costs ([\d.]+) times", text)[1])
    costs = re.search(r"cost (\d+), against (\d+) for calling every .* and (\d+) at", text).groups()
    for cost, threshold in zip(costs, (-1.1, -99, 0), strict=True):
        answer = run("evaluate", path, *options, f"--threshold={threshold}", "--json").json
        (_, false_alarms), (misses, _) = answer["confusion"]
        assert int(cost) == pytest.approx(ratio * misses + false_alarms, abs=0.6)


def test_the_report_counts_edited_points_beside_the_score(qapp, run, tmp_path):
    document = document_of([(row % 7, row % 3, 1 if row % 7 > 3 else -1) for row in range(30)])
    document = document.with_coordinates(np.array([0, 1, 2]), np.array([[9, 9], [1, 5], [2, 2.0]]))
    document = document.with_class(np.array([3, 4, 7]), "1")  # row 4 has that class already
    document = document.with_point([5, 5], "1").with_point([6, 6], "1")
    document = document.without_rows(np.array([7, 8, 9, 31]))
    save_project(project := tmp_path / "p.svmdesk", Project(document))
    assert run("export", project, "--as", "report", "-o", tmp_path / "r.html").status == 0
    texts = [text.strip() for text in Page(tmp_path / "r.html").texts if text.strip()]
    score = next(index for index, text in enumerate(texts) if text.startswith("Accuracy "))
    counts = "2 points moved, 1 point relabelled, 3 points deleted and 1 point added."
    assert texts[score + 2].endswith(counts)
