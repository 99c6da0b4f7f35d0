"""Figures that are drawn from all the pairs, on classes whose answers follow by hand."""

import csv
import io
from dataclasses import replace

import pytest
from analyses import analysis_of, document_of, swept

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.export.points import points_csv
from svmdesk.model.settings import Settings

# The classes are 1, 4 and 6 apart. Across a gap d, both α are 2/d².
IN_A_ROW = "x,class\n-1,a\n0,a\n1,b\n2,b\n6,c\n7,c\n"


def test_a_sweep_follows_the_narrowest_pair():
    result = swept(analysis_of(IN_A_ROW).dataset, Settings())
    assert result.hard_from == pytest.approx(2)
    assert result.trials[-1].margin == pytest.approx(1)


def test_a_point_has_its_largest_slack_in_any_pair():
    # Between a and b, both α stop at C = 1, so w = 1 and the two slacks sum to 1.
    slack, _ = analysis_of(IN_A_ROW).classifier.largest
    assert slack[1] + slack[2] == pytest.approx(1)


def test_the_duality_gap_is_the_worst_pairs():
    classifier = analysis_of(IN_A_ROW).classifier
    machines = tuple(
        replace(machine, solution=replace(machine.solution, duality_gap=gap))
        for machine, gap in zip(classifier.machines, (1e-14, -1e-10, 1e-12), strict=True)
    )
    assert replace(classifier, machines=machines).duality_gap == -1e-10


def test_a_pairs_points_are_copied_with_their_own_cells():
    analysis = solved(unsolved(document_of(IN_A_ROW)).with_pair(("b", "c")))
    rows = csv.DictReader(io.StringIO("".join(points_csv(analysis))))
    assert [float(row["x"]) for row in rows] == [1, 2, 6, 7]
