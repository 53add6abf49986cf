"""Empirical risk minimization for a convex loss, given a Gram matrix K.

The methods for large problems need only products with K. If they stall, or
K is small, factor K = Z Z' and fit a linear model to the rows of Z.
"""

from itertools import islice

import numpy as np
from scipy.linalg import lapack, solve_triangular

from ermlab._inputs import Array
from ermlab._progress import Progress
from ermlab.data import Dataset, Outcomes
from ermlab.fits import OPTIMAL, UNPROVED, Fit
from ermlab.losses import MarginLoss
from ermlab.solvers import tolerances as tol
from ermlab.solvers.certificate.dual import lower_bound
from ermlab.solvers.certificate.rays import intercept_escapes
from ermlab.solvers.certificate.status import allowance
from ermlab.solvers.convex import as_intercept, solve
from ermlab.solvers.describe.probe import describe
from ermlab.solvers.describe.tangents import require_trusted
from ermlab.solvers.gram import KernelObjective
from ermlab.solvers.linear import pivoted_cholesky, with_unit_diagonal
from ermlab.solvers.methods.newton import newton
from ermlab.solvers.methods.stopping import minimize_large
from ermlab.solvers.objective import Solution

Expansion = tuple[Array, float]  # a coefficient for each point, and b

TOO_ROUNDED = (
    "rounding in the Gram matrix keeps this fit from being proved optimal; "
    "centre and rescale the features, or raise lam"
)


def fit_gram(
    loss: MarginLoss, K: Array, examples: Outcomes, lam: float, intercept: bool
) -> tuple[Fit[Expansion], str]:
    """Return the fit, and any warning.

    The examples' rows index K. They are sorted, and none is unused.
    """
    _, row, y, weight = examples
    phi, p = describe(loss), weight / weight.sum()
    intercept = as_intercept(intercept)
    by_b_alone = y.min() == y.max() or intercept_escapes(phi, p, y)
    with Progress("fit") as progress:
        F = KernelObjective(y, p, phi, lam, intercept, progress.show, K, row)
        is_large = len(K) > tol.SMALL_GRAM
        if is_large and not (intercept and by_b_alone):
            start = np.zeros(2 * len(K) + 1) if phi.shape.kinks else _start(F)
            found = minimize_large(F, start, tol.KERNEL_ROUNDS, tol.KERNEL_GAP)
            if found.status == OPTIMAL:
                c, _, b = F.split(found.theta)
                c[np.abs(c) < tol.SUM_ROUNDING * np.abs(c).max()] = 0
                fit = _judge(loss, F, (c, b), found, F.value(found.theta))
                if fit.status == OPTIMAL:
                    return fit, ""
    return _by_features(loss, F)


def _start(F: KernelObjective) -> Array:
    """Minimize roughly in the landmarks' span, which takes no pass over K."""
    span, to_theta = F.span
    iterates = newton(span, np.zeros_like(span.stretch))
    for iterate in islice(iterates, tol.LANDMARK_STEPS):
        if iterate.decrement < tol.LANDMARK_DECREMENT * F.loss.height:
            break
    return to_theta(iterate.point.theta)


def _by_features(
    loss: MarginLoss, F: KernelObjective
) -> tuple[Fit[Expansion], str]:
    """Fit a linear model to features whose inner products are K."""
    Z, pivots = pivoted_cholesky(F.K, tol.LEAST_PIVOT)
    features = Dataset(Z[F.row], F.y, weights=F.p)
    del Z  # make room
    linear, u, warning = solve(loss, features, F.lam, F.intercept)
    # These coefficients give the scores Z w, and a function of norm ‖w‖.
    w, c = linear.model.w, np.zeros(len(F.K))
    triangle = features.X[np.searchsorted(F.row, pivots)].T
    if triangle.any():
        c[pivots] = solve_triangular(triangle, w)
    found, model = Solution(w, u, linear.status), (c, linear.model.b)
    fit = _judge(loss, F, model, found, linear.objective, float(w @ w))
    return fit, warning if fit.status == linear.status else TOO_ROUNDED


def _judge(
    loss: MarginLoss,
    F: KernelObjective,
    model: Expansion,
    found: Solution,
    expected: float,
    squared_norm: float | None = None,
) -> Fit[Expansion]:
    """Evaluate the model afresh, and keep "optimal" only if it holds for K.

    Pass ‖f‖² if it is known, as c'K c cancels badly when c is long.
    """
    c, b = model
    values = F.times(c)
    z = F.y * (values[F.row] + b)
    require_trusted(loss, F.loss, z, F.p)
    if squared_norm is None:
        squared_norm = float(c @ values)
    value = float(F.p @ loss(z)) + F.lam / 2 * squared_norm
    theta, status = np.concatenate([c, values, [b]]), found.status
    # With the slopes u, the gradient with respect to f has this squared norm.
    gradient = F.risk_gradient_norm(found.u) ** 2 + F.lam**2 * squared_norm
    gradient += float(2 * F.lam * (F.p * found.u) @ (z - F.y * b))
    gap = abs(gradient) / (2 * F.lam) + abs(value - expected)
    size = F.size(0 * theta, found.u) + F.lam * squared_norm
    if status == OPTIMAL and gap > allowance(
        F.loss, size, value, tol.KERNEL_AGREEMENT
    ):
        status = UNPROVED
    bound = lower_bound(F, theta, found.u)
    return Fit(
        model, value, None if bound is None else min(bound, value), status
    )


def require_semidefinite(K: Array) -> None:
    """Refuse a matrix that is no Gram matrix, beyond its rounding errors."""
    unit = with_unit_diagonal(K)[0]
    if np.abs(unit - unit.T).max() > tol.NOT_A_KERNEL:
        raise ValueError("the kernel is not symmetric: k(x, x') != k(x', x)")
    unit.flat[:: len(K) + 1] += tol.NOT_A_KERNEL
    if lapack.dpotrf(unit.T, overwrite_a=True)[1]:
        lowest, highest = np.linalg.eigvalsh(K)[[0, -1]]
        hint = ""
        if abs(lowest) < np.finfo(np.float32).eps * highest:
            hint = "; if that is rounding, centre the features and use float64"
        raise ValueError(
            "the kernel is not positive semidefinite: its Gram matrix on "
            f"these inputs has the eigenvalue {lowest:.3g}{hint}"
        )
