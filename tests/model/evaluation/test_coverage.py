"""The 95% interval against the true score of the final model, on simulated tables."""

from coverage_simulation import Scenario, coverage


def test_the_interval_covers_93_percent_of_tables_where_wilsons_does_not():
    ours, wilsons = coverage(Scenario(60, 30, 1.5), 100)
    assert wilsons < 0.93 <= ours
