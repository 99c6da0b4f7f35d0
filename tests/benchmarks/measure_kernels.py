"""The kernel solver, in the same process and on the same arrays as scikit-learn's SVC."""

from functools import partial

import numpy as np
from measuring import data, duration, header, route, row, timed
from two_classes import solve_kernel

from svmdesk.model.classification import classification
from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.model.solver.problem import Start
from svmdesk.model.solver.solve import solve
from svmdesk.model.solving import space_of

# Rows, features, C, and γ over its default.
COLD = [
    *((count, features, 1, 1) for count in (1000, 4000, 8000) for features in (2, 10, 60)),
    (2000, 2, 1000, 1),
    (2000, 2, 1, 100),
    (30_000, 2, 1, 1),
]


def _svc(X, y, C, kernel):
    from sklearn.svm import SVC

    return SVC(C=C, gamma=kernel.gamma).fit(X, y)


def against_svc():
    print("RBF. SVC stops at its default tolerance of 1e-3, and always starts cold.\n")
    for fit in (solve_kernel, _svc):
        fit(*data(100), 1.0, RBFKernel(1.0))  # so that imports are not timed
    header("data", "svmdesk", "its gap", "SVC", "SVC over svmdesk", "route; steps")
    for count, features, C, factor in COLD:
        X, y = data(count, features)
        kernel = RBFKernel(factor * RBFKernel.default_gamma(X))
        ours, solution = timed(partial(solve_kernel, X, y, C, kernel))
        theirs = timed(partial(_svc, X, y, C, kernel))[0]
        title = f"{count:,} × {features}, C = {C}" + (f", γ × {factor}" if factor > 1 else "")
        gap = f"{abs(solution.duality_gap):.0e}"
        row(title, duration(ours), gap, duration(theirs), f"{theirs / ours:.2f}×", route(solution))
    print()
    header("change", "svmdesk, warm", "SVC", "SVC over svmdesk", "route; steps")
    for count in (300, 2000):
        X, y = data(count)
        kernel = RBFKernel(RBFKernel.default_gamma(X))
        for change in ("C up 2%", "C up 2%, K kept", "γ up 2%", "one point nudged"):
            theirs = timed(partial(_svc, X, y, 1.0, kernel))[0]
            ours, solution = _mean_step(X, y, kernel, change)
            times = duration(ours), duration(theirs)
            row(f"{count:,} × 2, {change}", *times, f"{theirs / ours:.2f}×", route(solution))


def _mean_step(X, y, kernel, change, steps=30):
    random, X, C, total = np.random.default_rng(0), X.copy(), 1.0, 0.0
    space = space_of(X, kernel)
    solution = solve(classification(space, y, C))
    for _ in range(steps):
        if change.startswith("C up 2%"):
            C *= 1.02
        elif change == "γ up 2%":
            kernel = RBFKernel(1.02 * kernel.gamma)
        else:  # a support vector, since any other point would change nothing
            X[random.choice(solution.alpha.nonzero()[0])] += random.normal(size=2) * 0.05
        refit = partial(solve_kernel, X, y, C, kernel, start=solution.alpha)
        if change.endswith("K kept"):
            refit = partial(solve, classification(space, y, C), Start(beta=solution.beta))
        seconds, solution = timed(refit, most=1)
        total += seconds
    return total / steps, solution
