"""Empirical risk minimization for a convex loss."""

from typing import NamedTuple

import numpy as np

from ermlab._inputs import Array, as_number
from ermlab._progress import Progress
from ermlab.data import Source, outcomes
from ermlab.fits import NO_MINIMIZER, OPTIMAL, UNPROVED, Fit, warn
from ermlab.losses import MarginLoss, require_loss
from ermlab.models import LinearModel
from ermlab.solvers import tolerances as tol
from ermlab.solvers.certificate.rays import intercept_escapes
from ermlab.solvers.certificate.status import certify
from ermlab.solvers.coordinates import Coordinates
from ermlab.solvers.describe.probe import describe
from ermlab.solvers.describe.tangents import require_trusted, trusted_scale
from ermlab.solvers.methods.minimize import minimize
from ermlab.solvers.objective import LinearObjective, Solution

ONE_CLASS = (
    "all labels are the same, so the intercept alone fits them; for "
    "differences of pairs, pass intercept=False"
)


class Answer(NamedTuple):
    """A fit, the loss's slopes at its margins, and any warning it needs."""

    fit: Fit[LinearModel]
    u: Array
    warning: str


def fit(
    loss: MarginLoss,
    source: Source,
    lam: float = 0.0,
    intercept: bool = True,
    radius: float | None = None,
) -> Fit[LinearModel]:
    """Minimize mean loss + (lam/2) ‖w‖² over linear models.

    Takes some tens of steps of time O(n d min(n, d)) at most, and memory
    O(n d). A radius that binds repeats this 10 to 30 times.

    :param loss: Any convex loss. It may have kinks, and needs no
        ``derivative``.
    :param source: A ``Dataset`` or a ``FiniteDistribution``.
    :param lam: The strength of the regularizer, at least 0.
    :param intercept: Whether to fit b, which is not regularized.
    :param radius: If given, a bound on ‖w‖.
    :returns: A ``Fit`` with a finite ``LinearModel``. Of several
        minimizers, the one with the least ‖w‖ is sought. A
        ``ResultWarning`` comes with any status but "optimal", and when the
        intercept alone fits the labels because they are all the same.

    >>> from ermlab import Dataset, losses
    >>> fit(losses.hinge, Dataset([9, 11], [-1, 1]), lam=0.5)
    Fit(status='optimal', objective=0.25, lower_bound=0.25,
        model=LinearModel(w=[1], b=-10))
    """
    radius = np.inf if radius is None else as_number(radius, "radius", 0)
    answer = solve(loss, source, lam, intercept, radius)
    if answer.warning:
        warn(answer.warning)
    return answer.fit


def solve(
    loss: MarginLoss,
    source: Source,
    lam: float = 0.0,
    intercept: bool = True,
    radius: float = np.inf,
) -> Answer:
    """Do the work of :func:`fit`, and leave any warning to the caller."""
    require_loss(loss)
    lam, intercept = as_number(lam, "lam", 0), as_intercept(intercept)
    phi = describe(loss)
    points, row, y, weight = outcomes(source)
    X = points if np.array_equal(row, np.arange(len(points))) else points[row]
    p, one_class = weight / weight.sum(), y.min() == y.max()

    # Nothing holds the intercept back. If it escapes, fit w without it.
    escapes = intercept and intercept_escapes(phi, p, y)
    has_b = intercept and not escapes
    with Progress("fit") as progress:
        strength = lam / phi.bend if radius else 0
        data = Coordinates(X if radius else 0 * X, y, has_b, strength)
        objective = LinearObjective(
            y, p, phi, lam, has_b, progress.show, data.A, data.stretch
        )
        found = minimize(objective, radius)
    w, b = data.weights(found.theta)
    if escapes:
        found = Solution(found.theta, np.zeros(len(y)), NO_MINIMIZER)
        if one_class:
            w, b = 0 * w, tol.ONE_CLASS_MARGIN * escapes

    # Judge the model that is returned, on the reader's own data.
    z = y * (X @ w + b)
    if found.status == NO_MINIMIZER:
        # The model's size is arbitrary, so keep it where the formula holds.
        scale = trusted_scale(loss, phi, z, p)
        w, b, z = scale * w, scale * b, scale * z
    require_trusted(loss, phi, z, p)
    value = float(p @ loss(z)) + (lam / 2 * float(w @ w) if lam else 0.0)
    bound, status = certify(loss.name, objective, found, radius, value)
    warning = ONE_CLASS if one_class and intercept else ""
    if status != OPTIMAL:
        warning = _explain(loss.name, status, blame_intercept=bool(escapes))
    model = LinearModel(w, b, columns=source.columns)
    return Answer(Fit(model, value, bound, status), found.u, warning)


def as_intercept(intercept: object) -> bool:
    """Refuse a number, which could be taken for the intercept's value."""
    if not isinstance(intercept, bool | np.bool_):
        raise TypeError(f"intercept must be True or False, not {intercept!r}")
    return bool(intercept)


def _explain(name: str, status: str, blame_intercept: bool) -> str:
    if status == UNPROVED:
        return (
            f"the loss {name!r} could not be minimized to full "
            "accuracy; try centring and rescaling the features"
        )
    what, cure = "the weights grow", "a radius, or lam > 0"
    if blame_intercept:
        what, cure = "the intercept grows", "intercept=False"
    return (
        f"the loss {name!r} has no minimizer here: the objective keeps "
        f"falling as {what}, so the model is not optimal; pass {cure}"
    )
