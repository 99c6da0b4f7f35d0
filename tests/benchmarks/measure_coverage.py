"""How often the 95% interval holds the final model's true score, and the 90% one a new row.

PYTHONPATH=tests python tests/benchmarks/measure_coverage.py [TABLES]
"""

import sys

from coverage_simulation import RegressionScenario, Scenario, coverage
from measuring import header, row

SCENARIOS = {
    "40 × 20, random labels": Scenario(40, 20, 0),
    "60 × 30, weak signal": Scenario(60, 30, 1.5),
    "200 × 5, strong signal": Scenario(200, 5, 3),
    "100 × 5, RBF": Scenario(100, 5, 1.5, settings={"kernel": "rbf"}),
    "100 × 10, a 20% class, balanced": Scenario(100, 10, 1.5, 0.2, settings={"balanced": True}),
    "100 × 10, in 25 groups": Scenario(100, 10, 1.5, group_size=4),
    "20 × 10, leave-one-out": Scenario(20, 10, 1.5, folds=None),
}
REGRESSION_SCENARIOS = {
    "40 × 20, random labels": RegressionScenario(40, 20, 0),
    "60 × 30, weak signal": RegressionScenario(60, 30, 1.5),
    "200 × 5, strong signal": RegressionScenario(200, 5, 3),
    "100 × 2, RBF on a sine": RegressionScenario(100, 2, 3, settings={"kernel": "rbf"}),
    "100 × 5, Student's noise (3 degrees)": RegressionScenario(100, 5, 2.5, tails=3),
    "200 × 5, a skewed label, with a log": RegressionScenario(
        200, 5, 1.5, is_skewed=True, settings={"log_target": True}
    ),
    "100 × 10, in 25 groups": RegressionScenario(100, 10, 1.5, group_size=4),
}

if __name__ == "__main__":
    tables = int(sys.argv[1]) if sys.argv[1:] else 500
    header("rows × features", "covered", "without the factor")
    for title, scenario in SCENARIOS.items():
        row(title, *(f"{share:.1%}" for share in coverage(scenario, tables)))
    print()
    header("regression", "R² covered", "new rows covered")
    for title, regression in REGRESSION_SCENARIOS.items():
        row(title, *(f"{share:.1%}" for share in regression.coverage(tables)))
