"""Many rows and many columns take other routes, to the same answers."""

import sys
import tracemalloc

import numpy as np
import pytest
from pytest import approx

import ermlab as el
from ermlab.losses import (
    absolute,
    abstention_hinge,
    exponential,
    hinge,
    logistic,
    modified_huber,
    squared,
    squared_hinge,
)
from fit_examples import (
    margin_matrix,
    noisy,
    rescaled,
    weights,
)

SMOOTH = [logistic, exponential, squared, squared_hinge, modified_huber]


@pytest.fixture
def progress(capsys, monkeypatch):
    """Return what a terminal has shown since the last call."""

    def shown():
        return capsys.readouterr().err

    monkeypatch.setattr("ermlab._progress.QUIET_SECONDS", 0)
    monkeypatch.setattr("ermlab._progress.SECONDS_BETWEEN", 0)
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda self: True)
    return shown


def gradient(loss, data, fit, lam):
    A = margin_matrix(data, True)
    slopes = loss.derivative(A @ weights(fit))
    return slopes @ A / len(A) + lam * np.append(fit.model.w, 0)


@pytest.mark.parametrize("loss", [*SMOOTH, rescaled(logistic)], ids=repr)
@pytest.mark.parametrize("lam", [0, 1e-9, 1e-2])
def test_many_rows(loss, lam):
    data = noisy(6000, 60)
    fit = el.fit(loss, data, lam)
    assert fit.status == "optimal"
    assert gradient(loss, data, fit, lam) == approx(0, abs=1e-6)


def test_a_large_fit_does_not_take_the_hessian_of_every_row():
    sizes = []

    def curvature(z):
        sizes.append(len(z))
        return logistic.second_derivative(z)

    loss = el.MarginLoss(
        "watched", logistic, logistic.derivative, second_derivative=curvature
    )
    data = noisy(6000, 60)
    assert el.fit(loss, data, 0.01).status == "optimal"
    assert 6000 not in sizes
    el.fit(loss, data)  # without a regularizer, it does
    assert 6000 in sizes


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    "loss",
    [hinge, absolute, abstention_hinge(0.2), rescaled(hinge, 1e-6, 50)],
    ids=repr,
)
def test_the_proximal_method_finds_the_exact_methods_model(
    loss, intercept, progress
):
    # Columns that are all zero make the problem large, and change nothing.
    data, lam = noisy(900, 8), 0.01 * abs(loss.derivative(0.5)) / 50
    weights = np.random.default_rng(0).uniform(0.1, 3, 900)
    small = el.Dataset(data.X, data.y, weights=weights)
    known = el.fit(loss, small, lam, intercept)
    assert "interior point" in progress()
    wide = el.Dataset(
        np.pad(data.X, [(0, 0), (0, 150)]), data.y, weights=weights
    )
    fit = el.fit(loss, wide, lam, intercept)
    shown = progress()
    assert "proximal" in shown and "interior point" not in shown
    assert fit.objective == approx(known.objective, rel=1e-10)
    assert fit.model(wide.X) == approx(known.model(data.X), abs=1e-4)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("loss", [logistic, squared_hinge], ids=repr)
def test_a_smooth_kernel_fit_takes_few_passes_over_the_gram_matrix(
    loss, intercept, progress
):
    data, kernel = noisy(2000, 20), el.kernels.gaussian(0.05)
    fit = el.kernels.fit(loss, data, kernel, 1e-3, intercept)
    shown = progress()
    assert 0 < shown.count("L-BFGS") <= 16 and "Newton" not in shown
    assert fit.lower_bound == approx(fit.objective, rel=1e-8)


def test_a_kernel_may_be_zero_on_all_but_one_of_many_inputs():
    # Only x = 1 has a feature, so its score is that of ridge regression.
    data = el.Dataset(np.arange(300), np.ones(300))
    kernel = lambda A, B: (A == 1) * (B == 1).T
    fit = el.kernels.fit(squared, data, kernel, 2 / 300, intercept=False)
    assert fit.status == "optimal"
    assert fit.model([0, 1, 2]) == approx([0, 0.5, 0])


@pytest.mark.parametrize("lam", [1e-12, 1e-3, 100])
def test_a_large_hinge_fit_is_certified_on_unscaled_data(lam):
    data = noisy(1000, 150)
    X = data.X * np.logspace(-3, 5, 150) + 100
    fit = el.fit(hinge, el.Dataset(X, data.y), lam)
    assert fit.lower_bound == approx(fit.objective, rel=1e-9)


def test_a_free_intercept_goes_in_the_middle_on_large_data_too():
    X, y = noisy(1000, 150).X, np.resize([1, -1], 1000)
    model = el.fit(hinge, el.Dataset(X, y), 10).model
    # Every margin is below 1, until b takes the largest on one side there.
    room = 1 - y * model(X)
    assert room[y > 0].min() == approx(room[y < 0].min())
    assert room.min() > 0.5


def test_many_separable_rows_under_a_tiny_regularizer():
    X = noisy(6000, 60).X
    fit = el.fit(logistic, el.Dataset(X, np.sign(X[:, 0])), 1e-10)
    assert fit.lower_bound == approx(fit.objective, rel=1e-9)


@pytest.mark.parametrize("loss", [logistic, hinge, squared], ids=repr)
@pytest.mark.parametrize("lam", [1e-9, 0.1])
@pytest.mark.parametrize("first", [1, 1e7], ids=["even", "uneven"])
def test_many_columns(loss, lam, first):
    # Spreading a column over 100 copies, each a tenth of it, keeps ‖w‖.
    data = noisy(30, 12)
    X, y = np.r_[data.X, data.X[:3]], np.r_[data.y, -data.y[:3]]
    X[:, 0] *= first
    known = el.fit(loss, el.Dataset(X, y), lam)
    fit = el.fit(loss, el.Dataset(np.tile(X / 10, 100), y), lam)
    assert fit.objective == approx(known.objective, rel=1e-9)
    assert fit.lower_bound == approx(known.objective, rel=1e-9)
    assert fit.model.w == approx(np.tile(known.model.w / 10, 100), abs=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
def test_many_columns_interpolate_with_the_least_norm(intercept):
    data = noisy(20, 700)
    X = data.X + 3
    centred = X - intercept * X.mean(axis=0)
    fit = el.fit(squared, el.Dataset(X, data.y), intercept=intercept)
    assert fit.model.w == approx(np.linalg.pinv(centred, 1e-10) @ data.y)


@pytest.mark.parametrize("loss", [logistic, hinge], ids=repr)
@pytest.mark.parametrize("shape", [(6000, 50), (50, 6000)])
def test_memory_stays_within_five_times_the_data(loss, shape):
    data = noisy(*shape)
    tracemalloc.start()
    el.fit(loss, el.Dataset(data.X, data.y), 1e-3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * data.X.nbytes


@pytest.mark.parametrize("loss", [logistic, hinge], ids=repr)
@pytest.mark.parametrize("shape", [(40, 3), (6000, 60)])
def test_a_long_fit_shows_progress_on_a_terminal(
    loss, shape, capsys, monkeypatch
):
    monkeypatch.setattr("ermlab._progress.QUIET_SECONDS", 0)
    el.fit(loss, noisy(*shape), 0.1)
    assert not capsys.readouterr().err
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    el.fit(loss, noisy(*shape), 0.1)
    assert "fit, " in capsys.readouterr().err
