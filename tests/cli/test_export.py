"""Figures and sheets, read back by programs that are not Qt."""

import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from analyses import MARKUP, table_text
from datasets import XOR, ZAKI, csv_text, gaussians
from PySide6.QtGui import QColor, QImage

from svmdesk.drawing.shapes.page_size import parse_size
from svmdesk.drawing.shapes.style import LIGHT
from svmdesk.phrasing import latex

pytestmark = pytest.mark.usefixtures("qapp")

NAMES = ("height <cm>", "=SUM(A1:A2)", "<b>yes</b>", "50%_off & $5")


def cloud(count, features):
    return table_text(*gaussians(np.random.default_rng(0), count, features))


@pytest.fixture
def export(run, write, tmp_path):
    def export_to(name, text, *options, status=0):
        result = run("export", write("table.csv", text), "-o", tmp_path / name, *options)
        assert result.status == status, result.err
        return tmp_path / name

    return export_to


@pytest.fixture
def text_of(program):
    def read(path):
        if path.suffix == ".tex":
            command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", path.name]
            subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
            assert b"Overfull \\hbox" not in path.with_suffix(".log").read_bytes()
        command = [program("pdftotext"), path.with_suffix(".pdf"), "-"]
        return " ".join(
            subprocess.check_output(command, encoding="utf-8").replace("\u2060", "").split()
        )

    return read


def test_svg_is_vectors_on_white_with_names_as_typed(export, program):
    path = export("figure.svg", MARKUP)
    root = ElementTree.parse(path).getroot()
    assert all(name in "".join(root.itertext()) for name in NAMES)
    assert not root.findall(".//{*}image")
    image = QImage.fromData(subprocess.check_output([program("rsvg-convert"), path]))
    assert image.pixelColor(1, 1) == QColor("white")
    colours = {image.pixelColor(x, y).name() for x in range(0, 640, 2) for y in range(0, 430, 2)}
    assert {LIGHT.positive, LIGHT.negative} <= colours


def test_pdf_is_vectors_with_names_as_typed(export, text_of):
    path = export("figure.pdf", MARKUP)
    assert all(name in text_of(path) for name in NAMES)
    assert b"/Subtype /Image" not in path.read_bytes()


def test_large_data_is_embedded_as_an_image(export):
    path = export("figure.svg", cloud(30_000, 2))
    assert len(ElementTree.parse(path).findall(".//{*}image")) == 2
    assert path.stat().st_size < 200_000


def test_the_solution_works_the_textbook_example_in_fractions(export, text_of):
    text = text_of(export("s.pdf", csv_text(ZAKI), "--as", "solution"))
    for words in ("(5/6, 1/3)", "−10/3", "17/3", "is not unique", "They are equal"):
        assert words in text
    assert text.count("437/72") == 2  # the primal and the dual


@pytest.mark.parametrize("ending", [".pdf", ".tex"])
def test_the_question_gives_nothing_away(export, text_of, ending):
    text = text_of(export("q" + ending, csv_text(ZAKI), "--as", "question"))
    assert "4.25" in text
    assert not any(words in text for words in ("5/6", "2.228", "misclassified 2", "10/3"))


@pytest.mark.parametrize("ending", [".pdf", ".tex"])
@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (MARKUP, ["--hard"], NAMES),
        (csv_text(XOR), [], ["is not unique", "no boundary"]),
        (csv_text(XOR), ["--hard"], ["It has no solution"]),
        (csv_text(ZAKI), ["-C", "0"], ["no support vector"]),
        (csv_text(ZAKI), ["--standardize", "--balanced"], ["Back to the original units"]),
        (cloud(7, 4), ["-C", "0.01"], ["the guess was right"]),
        (cloud(1500, 12), ["-C", "1e-5"], ["the 10 points"]),
    ],
    ids=["markup", "w is 0", "overlap", "C is 0", "standardised", "long numbers", "large"],
)
def test_solutions(export, text_of, ending, table, options, words):
    status = 3 if "It has no solution" in words else 0
    text = text_of(export("s" + ending, table, "--as", "solution", *options, status=status))
    assert [word for word in words if word not in text] == []


def test_a_name_that_pdflatex_cannot_set_falls_back(export, text_of):
    path = export("s.tex", "身長,Größe,label\n3,3,да\n1,1,\\end{document}\n", "--as", "solution")
    assert "% x₁ is 身長" in path.read_text("utf-8")
    assert "They are equal" in text_of(path)


def test_every_character_that_is_called_settable_compiles(export, text_of):
    alphabet = "".join(filter(latex.can_typeset, map(chr, range(0x21, 0x2300))))
    path = export("s.tex", csv_text(ZAKI), "--as", "question")
    path.write_text(
        path.read_text("utf-8").replace("Tasks}", "Tasks}" + latex.text(" ".join(alphabet))),
        "utf-8",
    )
    assert "uvwxyz" in text_of(path).replace(" ", "")


def test_a_figure_as_tikz_is_one_page_with_only_the_parts_that_were_asked_for(export, text_of):
    table = "50% & $x_1,高さ,class\n0,0,<a>\n1,0,<a>\n3,3,b\n2,4,b\n"
    whole = text_of(path := export("whole.tex", table))
    assert b"(1 page," in path.with_suffix(".log").read_bytes()
    assert all(part in whole for part in ("Soft margin", "<a> (−1)", "50% & $x_1", "[1]"))
    bare = text_of(export("bare.tex", table, "--no-title", "--no-legend"))
    assert "margin" not in bare
    assert "50%" in bare


def test_tikz_text_shrinks_in_proportion_and_keeps_a_units_symbols(export, text_of, program):
    def width_of_a_word(*options):
        path = export("figure.tex", "Δt,σ m⁻¹,class\n0,0,a\n3,3,b\n", *options)
        assert "[1]" not in text_of(path)
        boxes = subprocess.check_output(
            [program("pdftotext"), "-bbox", path.with_suffix(".pdf"), "-"], encoding="utf-8"
        )
        left, right = re.search(r'xMin="(\S+)".* xMax="(\S+)".*>boundary<', boxes).groups()
        return float(right) - float(left)

    shrinking = width_of_a_word("--size", "7x7") / width_of_a_word()
    assert shrinking == pytest.approx(parse_size("7x7").zoom, rel=0.02)
