"""How often the 95% interval holds the final model's true score.

PYTHONPATH=tests python tests/benchmarks/measure_coverage.py [TABLES]
"""

import sys

from coverage_simulation import Scenario, coverage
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

if __name__ == "__main__":
    tables = int(sys.argv[1]) if sys.argv[1:] else 500
    header("rows × features", "covered", "without the factor")
    for title, scenario in SCENARIOS.items():
        row(title, *(f"{share:.1%}" for share in coverage(scenario, tables)))
