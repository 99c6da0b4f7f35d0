"""The rule as plain text and as LaTeX."""

import re
import subprocess

import pytest
from analyses import analysis_of
from datasets import LI_HANG, XOR, ZAKI, csv_text
from exported import EVERYTHING, TABLES

from svmdesk.data.plan.request import Request
from svmdesk.export.rule.readable import as_latex, as_text
from svmdesk.phrasing import latex


def test_plain_text_has_full_precision():
    analysis = analysis_of(ZAKI, Request(fill=False))
    numbers = re.findall(r"\d\.\d+", as_text(analysis))
    assert list(map(float, numbers)) == [*analysis.machine.w, -analysis.machine.b]


def test_latex_escapes_names_or_falls_back():
    text = as_latex(analysis_of(csv_text(LI_HANG, "身長,a&b,y")))
    assert text.startswith("% x₁ is 身長\n")
    assert r"0.5 \cdot x_{1} + 0.5 \cdot \mbox{a\&b} - 2" in text


@pytest.mark.parametrize(
    ("table", "score"),
    [
        ("a,b,s,y\n1,5,u,no\n3,,u,yes\n", "1 × a - 2"),
        ("a,b,s,y\n-1,5,u,no\n1,,u,yes\n", "1 × a"),
        (csv_text(XOR), "0"),
    ],
)
def test_the_written_rules_leave_out_what_has_no_weight(table, score):
    analysis = analysis_of(table, Request(text=True, fill=True))
    assert as_text(analysis).splitlines()[0] == f"score = {score}"
    assert as_latex(analysis).count(r"\cdot") == score.count("×")
    for rule in (as_text(analysis), as_latex(analysis)):
        assert rule.count("A missing") == score.count("×")
        assert "brackets" not in rule


def test_the_latex_rule_compiles_without_any_package(program, write):
    alphabet = "".join(filter(latex.can_typeset, map(chr, range(0x21, 0x2300))))
    rule = as_latex(analysis_of(csv_text(LI_HANG, "Wałęsa,wzrost,y")))
    boxes = "\n".join(f"${latex.box(character)}$" for character in alphabet)
    article = f"\\documentclass{{article}}\\begin{{document}}\n{rule}{boxes}\\end{{document}}"
    path = write("rule.tex", article)
    command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", path.name]
    assert subprocess.run(command, cwd=path.parent, capture_output=True).returncode == 0
    assert "Wałęsa}" in rule


def test_the_written_rules_spell_out_text_gaps_and_the_vote(program, write):
    analysis = analysis_of(TABLES["three"], EVERYTHING)
    text = as_text(analysis)
    assert (text.count("× [Sex = female]"), text.count("a vote for top")) == (3, 2)
    assert all(words in text for words in ("[Port is missing]", "A missing Age is", "most votes"))
    article = "\\documentclass{article}\\usepackage{amsmath}\\begin{document}\n%s\\end{document}"
    path = write("rule.tex", article % as_latex(analysis))
    command = [program("pdflatex"), "-interaction=batchmode", "-halt-on-error", path.name]
    assert subprocess.run(command, cwd=path.parent, capture_output=True).returncode == 0


def test_regression_is_an_equation_for_the_label():
    plain = analysis_of("x,y\n0,0\n4,3\n", Request(task="regress", fill=False), epsilon=0.5)
    assert as_text(plain) == "y = 0.5 × x + 0.5\n"
    assert r"\hat y = 0.5 \cdot \mbox{x} + 0.5" in as_latex(plain)
    logged = analysis_of(
        "x,y\n0,1\n1,2\n", Request("y", task="regress"), epsilon=0, log_target=True
    )
    assert as_text(logged).startswith("y = exp(0.6931471805599")
    assert r"\ln \hat y = 0.6931471805599" in as_latex(logged)
