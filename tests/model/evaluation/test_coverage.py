"""The intervals against the truth about the final model, on simulated tables."""

import pytest
from coverage_simulation import RegressionScenario, Scenario, coverage


def test_the_interval_covers_93_percent_of_tables_where_wilsons_does_not():
    ours, wilsons = coverage(Scenario(60, 30, 1.5), 100)
    assert wilsons < 0.93 <= ours


@pytest.mark.parametrize("has_log", [False, True])
def test_regressions_intervals_cover_the_true_r_squared_and_90_percent_of_new_rows(has_log):
    scenario = RegressionScenario(100, 3, 1.5, is_skewed=has_log, settings={"log_target": has_log})
    tables, new_rows = scenario.coverage(30)
    assert tables >= 0.93
    assert 0.87 <= new_rows <= 0.93
