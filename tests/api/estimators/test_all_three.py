"""What svmdesk's SVC, SVR and OneClassSVM share, beside scikit-learn's."""

import inspect
import pickle
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

import svmdesk

each_estimator = pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
RANDOM = np.random.default_rng(0)
X, WEIGHTS = RANDOM.normal(1, size=(40, 3)), RANDOM.uniform(0.5, 2, 40)
y, NEW = np.digitize(X[:, 0] + RANDOM.normal(size=40), [0.5, 1.5]), RANDOM.normal(1, size=(9, 3))
SINGLE = X.astype(np.float32)


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@each_estimator
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_scikit_learns_checks(name):
    """The benchmark run_sklearn_suite.py runs them for the other kernels too."""
    results = check_estimator(getattr(svmdesk, name)())
    assert sum(result["status"] == "passed" for result in results) > 40


@each_estimator
def test_it_takes_scikit_learns_parameters_with_their_defaults(name):
    peer, own = getattr(svm, name)().get_params(), getattr(svmdesk, name)
    changed = {key for key in peer if inspect.signature(own).parameters[key].default != peer[key]}
    assert changed <= {"probability"}  # which scikit-learn 1.9 calls "deprecated"
    assert not hasattr(own(**peer).fit(X, y), "predict_proba")


@pytest.mark.parametrize("name", ["SVR", "OneClassSVM"])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
def test_the_answers_and_attributes_of_one_machine_are_scikit_learns(name, kernel):
    options = {"kernel": kernel, "gamma": 0.3, "coef0": 1, "tol": 1e-9}
    own, peer = (getattr(each, name)(**options).fit(X, y, WEIGHTS) for each in (svmdesk, svm))
    for attribute in ("support_", "n_support_", "support_vectors_", "shape_fit_"):
        assert np.array_equal(getattr(own, attribute), getattr(peer, attribute)), attribute
    for attribute in ("dual_coef_", "intercept_", "coef_", "offset_"):
        assert getattr(own, attribute, 0) == pytest.approx(getattr(peer, attribute, 0), abs=2e-3)
    assert scores(own, NEW) == pytest.approx(scores(peer, NEW), rel=1e-4, abs=1e-4)
    assert abs(own.duality_gap_) <= 1e-9


@each_estimator
def test_a_matrix_or_a_function_gives_the_named_kernels_model(name):
    estimator, weights = getattr(svmdesk, name), WEIGHTS * (np.arange(40) != 3)
    named = estimator(kernel="laplace", gamma=1 / 3).fit(X, y, weights)
    function = estimator(kernel=laplacian_kernel).fit(X, y, weights)
    matrix = estimator(kernel="precomputed").fit(laplacian_kernel(X), y, weights)
    assert scores(function, NEW) == pytest.approx(scores(named, NEW))
    assert scores(matrix, laplacian_kernel(NEW, X)) == pytest.approx(scores(named, NEW))
    assert matrix.dual_coef_ == pytest.approx(named.dual_coef_)
    assert abs(matrix.duality_gap_) <= 1e-9
    assert len(pickle.dumps(matrix)) < laplacian_kernel(X).nbytes / 2


def test_a_matrix_is_cut_both_ways_in_folds_and_may_be_singular_and_in_single_precision():
    K = SINGLE @ SINGLE.T
    own = cross_val_predict(svmdesk.SVR(kernel="precomputed"), K, y, cv=2)
    peer = cross_val_predict(svm.SVR(kernel="linear", tol=1e-9), X, y, cv=2)
    assert own == pytest.approx(peer, abs=1e-3)


@pytest.mark.parametrize(
    ("K", "reason"),
    [
        (1 - rbf_kernel(X), "not positive semidefinite"),
        (np.tanh(X @ X.T), "not positive semidefinite"),
        (np.triu(rbf_kernel(X)), "not symmetric"),
        (X, "square"),
    ],
)
def test_a_matrix_that_is_no_kernel_is_refused(K, reason):
    with pytest.raises(ValueError, match=reason):
        svmdesk.SVC(kernel="precomputed").fit(K, y)


@pytest.mark.parametrize(
    ("K", "C"),
    [(1e6 + np.tanh(X @ X.T), 1), (SINGLE @ SINGLE.T, np.inf)],
    ids=["hidden by a constant", "separable only by rounding"],
)
def test_a_model_that_rests_on_a_mended_matrix_is_refused(K, C):
    with pytest.raises(ValueError, match="large enough to change this model"):
        svmdesk.SVC(kernel="precomputed", C=C).fit(K, y)


def test_a_matrix_in_single_precision_leaves_the_boundary_rows_inliers():
    K = (SINGLE + 2) @ (SINGLE + 2).T
    found = svmdesk.OneClassSVM(kernel="precomputed", nu=0.21).fit_predict(K)
    assert (found == svmdesk.OneClassSVM(kernel="linear", nu=0.21).fit_predict(X + 2)).all()


def test_a_matrix_of_equal_rows_predicts_the_larger_class():
    model = svmdesk.SVC(kernel="precomputed").fit(np.ones((5, 5)), [0, 0, 1, 1, 1])
    assert model.decision_function(np.ones((1, 5))) == pytest.approx([1])


def test_an_infinite_c_needs_a_tube_that_holds_every_row():
    model, x = svmdesk.SVR(C=np.inf), [[5], [0], [0]]
    assert model.fit(x, [3, 0, 0.2]).predict(x) == pytest.approx([2.9, 0.1, 0.1])
    with pytest.raises(ValueError, match=r"rows \[1, 2\] are equal"):
        model.fit(x, [3, 0, 1])


def test_a_kernel_function_may_take_strings():
    def shared_letters(first, second):
        return [[len(set(a) & set(b)) for b in second] for a in first]

    model = svmdesk.SVC(kernel=shared_letters).fit(["ab", "bc", "xy", "yz"], [0, 0, 1, 1])
    assert model.predict(["cab", "zy"]).tolist() == [0, 1]


@each_estimator
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_sparse_rows_give_the_same_model_with_sparse_attributes(name, kernel):
    dense, estimator = X * (X > 1), getattr(svmdesk, name)
    own = estimator(kernel=kernel).fit(sparse.csr_array(dense), y)
    expected = estimator(kernel=kernel).fit(dense, y)
    assert own.dual_coef_.toarray() == pytest.approx(expected.dual_coef_)
    assert (own.support_vectors_.toarray() == expected.support_vectors_).all()
    for new in (NEW, sparse.coo_matrix(NEW)):
        assert scores(own, new) == pytest.approx(scores(expected, NEW))


@pytest.mark.parametrize(
    ("name", "kernel"), [("SVC", "linear"), ("SVR", "poly"), ("OneClassSVM", "rbf")]
)
def test_wide_sparse_rows_are_never_made_dense(name, kernel):
    wide = sparse.random_array((400, 20_000), density=1e-3, format="csr", rng=0)
    labels, options = np.arange(400) % 2, {"kernel": kernel, "tol": 1e-9}
    own = getattr(svmdesk, name)(**options).fit(wide[:20], labels[:20])  # makes the late imports
    tracemalloc.start()
    try:
        found = scores(own.fit(wide, labels), wide)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 400 * 20_000 / 2
    expected = scores(getattr(svm, name)(**options).fit(wide, labels), wide)
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_polynomial_is_fitted_far_from_the_origin():
    far = X[:, :2] + 100
    labels = np.arange(40) % 2 * 2 - 1  # with these, only w·φ(x) can hold the optimum
    model = svmdesk.SVC(kernel="poly").fit(far, labels)
    margins, alpha = labels * model.decision_function(far), np.zeros(40)
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    assert (margins[alpha < 1] > 1 - 1e-6).all() and (margins[alpha > 0] < 1 + 1e-6).all()
    assert not hasattr(model, "coef_")
    exact = np.vectorize(Fraction)  # K is about 1e12, so the rounding of α still shows
    K = (exact(far) @ exact(model.support_vectors_).T / Fraction(2 * far.var())) ** 3
    sums = (K @ exact(model.dual_coef_[0])).astype(float) + model.intercept_
    assert sums == pytest.approx(model.decision_function(far), abs=0.01)


def test_a_polynomial_whose_monomials_round_away_the_answer_is_refused():
    with pytest.raises(ArithmeticError, match="Standardise"):
        svmdesk.SVC(kernel="poly").fit(X[:, :2] + 1e4, np.arange(40) % 2)


def test_a_row_on_the_boundary_is_an_inlier():
    for kernel in ("rbf", "linear", "poly"):
        model = svmdesk.OneClassSVM(kernel=kernel, nu=1e-3).fit(1e3 * (X + 5))
        assert (model.predict(1e3 * (X + 5)) == 1).all()
        assert not model.decision_function(model.support_vectors_).any()


@pytest.mark.parametrize("kernel", ["linear", lambda a, b: a @ b.T])
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_rows_around_the_origin_have_no_linear_boundary(kernel, container):
    with pytest.warns(UserWarning, match="surround the origin"):
        model = svmdesk.OneClassSVM(kernel=kernel).fit(container(X - 1))
    alpha = sparse.csr_array(model.dual_coef_).data
    assert alpha.sum() == pytest.approx(20) and alpha.min() > 0 and alpha.max() <= 1
    assert alpha @ (X - 1)[model.support_] == pytest.approx(np.zeros(3), abs=1e-9)
    assert not model.decision_function(NEW).any()
