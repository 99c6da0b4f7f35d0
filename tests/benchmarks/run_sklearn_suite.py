"""Run scikit-learn's own SVM tests, from the installed package, with our estimators swapped in.

python tests/benchmarks/run_sklearn_suite.py [PYTEST OPTIONS]
python tests/benchmarks/run_sklearn_suite.py checks

Only the tests that use one of the three estimators are counted, and the failures are listed.
`checks` runs `check_estimator` instead, for each estimator and kernel.
"""

import os
import sys
import warnings
from collections import Counter
from functools import wraps

import pytest
from sklearn import svm
from sklearn.utils.estimator_checks import check_estimator

import svmdesk
from svmdesk.api.estimators.base import Estimator
from svmdesk.model.settings import KERNELS

MODULES = "sklearn.svm.tests.test_svm", "sklearn.svm.tests.test_sparse"


class Tally:
    """A pytest plugin. A test uses an estimator if it fits one, or asks whether one is fitted."""

    def __init__(self):
        self.is_used, self.passed, self.failures = False, 0, Counter()

    def watch(self, name):
        method = getattr(Estimator, name)

        def watched(*arguments, **options):
            self.is_used = True
            return method(*arguments, **options)

        setattr(Estimator, name, wraps(method)(watched))

    def pytest_runtest_setup(self):
        self.is_used = False

    def pytest_runtest_logreport(self, report):
        if report.when != "call" or not self.is_used:
            return
        self.passed += report.passed
        if report.failed:
            name = report.nodeid.split("::")[-1].split("[")[0]
            self.failures[name, report.longrepr.reprcrash.message.splitlines()[0][:90]] += 1


def run_checks():
    warnings.simplefilter("ignore")
    for estimator in (svmdesk.SVC, svmdesk.SVR, svmdesk.OneClassSVM):
        for kernel in (*KERNELS, "precomputed"):
            results = check_estimator(estimator(kernel=kernel), on_fail=None)
            failed = [result for result in results if result["status"] == "failed"]
            print(f"{estimator.__name__}, {kernel}: {len(failed)} of {len(results)} checks fail")
            for result in failed:
                error = result["exception"].__cause__ or result["exception"]
                print(f"  {result['check_name']}: {' '.join(str(error).split())[:150]}")


def run_suite(options):
    tally = Tally()
    tally.watch("fit")
    tally.watch("__sklearn_is_fitted__")
    svm.SVC, svm.SVR, svm.OneClassSVM = svmdesk.SVC, svmdesk.SVR, svmdesk.OneClassSVM
    # Neither this project's pytest settings nor its Qt plugin apply to those tests.
    quiet = "-c", os.devnull, "-p", "no:cacheprovider", "-p", "no:pytest-qt", "-q", "--tb=no", "-rN"
    pytest.main([*quiet, "--disable-warnings", *options, "--pyargs", *MODULES], [tally])
    for (name, reason), count in tally.failures.items():
        print(f"{count:3} × {name}: {reason}")
    total = tally.passed + tally.failures.total()
    print(f"{tally.passed} of the {total} tests that use them pass: {tally.passed / total:.0%}")


if __name__ == "__main__":
    run_checks() if sys.argv[1:] == ["checks"] else run_suite(sys.argv[1:])
