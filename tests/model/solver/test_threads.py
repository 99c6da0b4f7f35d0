"""The linear algebra has one thread during a solve, and the caller's number again after it."""

import numpy as np
import pytest
from datasets import gaussians
from threadpoolctl import ThreadpoolController
from two_classes import solve_kernel, solve_path

from svmdesk.model.kernels.rbf import RBFKernel
from svmdesk.runtime.blas_threads import one_thread


@pytest.fixture
def threads():
    """The most that NumPy's and SciPy's libraries may use, which starts at 3."""
    libraries = ThreadpoolController().select(user_api="blas")
    if not libraries.info():
        pytest.skip("This linear algebra has no threads that can be set.")
    with libraries.limit(limits=3):
        yield lambda: max(library["num_threads"] for library in libraries.info())


def test_solves_that_overlap_keep_the_limit_until_the_last_one_ends(threads):
    first, second = one_thread(), one_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    meanwhile = threads()
    second.__exit__(None, None, None)
    assert (meanwhile, threads()) == (1, 3)


@pytest.mark.parametrize("is_path", [False, True])
def test_a_solve_that_is_cancelled_gives_the_threads_back(threads, is_path):
    X, y = gaussians(np.random.default_rng(0), 50, 2)
    seen = []

    def stop(fraction):
        seen.append(threads())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        if is_path:
            next(solve_path(X, y, [1], progress=stop))
        else:
            solve_kernel(X, y, 1, RBFKernel(1.0), progress=stop)
    assert (seen, threads()) == ([1], 3)
