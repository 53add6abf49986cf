"""Choose a method, and add a regularizer for ties and for a radius."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import brentq

from ermlab._inputs import Array
from ermlab.fits import OPTIMAL, UNPROVED
from ermlab.solvers import tolerances as tol
from ermlab.solvers.certificate import rays
from ermlab.solvers.certificate.status import allowance
from ermlab.solvers.linear import free_directions
from ermlab.solvers.methods import stopping
from ermlab.solvers.objective import LinearObjective, Solution


def minimize(objective: LinearObjective, radius: float) -> Solution:
    """Minimize over ‖w‖ <= radius, and take the shortest minimizer."""
    found = _solve(objective, np.zeros(objective.A.shape[1]))
    if found.status == OPTIMAL and _may_tie(objective, found):
        found = _shortest(objective, found)
    is_inside = objective.norm(found.theta) <= radius
    # The radius 0 leaves no features.
    if (is_inside and found.status == OPTIMAL) or radius in (0, np.inf):
        return found
    return _on_sphere(objective, radius)


def _solve(objective: LinearObjective, start: Array) -> Solution:
    n, d = objective.A.shape
    is_large = d >= tol.MANY_COLUMNS and n * d * d >= tol.COSTLY_HESSIAN
    if objective.lam and is_large:
        found = stopping.minimize_large(
            objective, start, tol.LBFGS_ROUNDS, tol.LARGE_GAP
        )
        if found.status == OPTIMAL:
            return found
        start = found.theta
    return _solve_exactly(objective, start)


def _solve_exactly(objective: LinearObjective, start: Array) -> Solution:
    if not start.size:  # no feature to use, and no intercept
        return Solution(start, objective.at(start).u, OPTIMAL)
    if objective.loss.shape.kinks:
        return stopping.minimize_piecewise(objective)
    return stopping.minimize_smooth(objective, start)


def _may_tie(objective: LinearObjective, found: Solution) -> bool:
    """Tell whether some direction moves no margin that the loss holds.

    A margin is held if its slope changes whichever way it moves.
    """
    loss = objective.loss
    if objective.lam or not objective.norm(found.theta):
        return False
    z, nudge = objective.A @ found.theta, tol.TIE_NUDGE * loss.width
    if rays.may_escape(objective) and loss.curvature(z).all():
        return False  # like the logistic loss, it bends, however faintly
    below, above = loss.slope(z - nudge), loss.slope(z + nudge)
    change = np.minimum(found.u - below, above - found.u)
    held = change > tol.HELD * loss.steepness
    return free_directions(objective.A, held).size > 0


def _shortest(objective: LinearObjective, found: Solution) -> Solution:
    """Lower lam until it is too small to raise the risk."""
    loss, least = objective.loss, objective.value(found.theta)
    allowed = least + tol.SUM_ROUNDING * loss.height
    allowed += tol.ROUNDING * abs(least)
    unit = loss.height / (loss.width * objective.stretch.max()) ** 2
    theta = np.zeros_like(found.theta)
    for lam in tol.TIE_LAMS:
        regularized = replace(objective, lam=lam * unit)
        theta = _solve_exactly(regularized, theta).theta
        if objective.value(theta) < allowed:
            return found._replace(theta=theta)
    return found


def _on_sphere(objective: LinearObjective, radius: float) -> Solution:
    """Find the extra lam that shortens w to the radius exactly.

    That extra lam is the constraint's Lagrange multiplier. ‖w‖ falls as it
    grows, so a root search on its logarithm finds it.
    """
    start = np.zeros(objective.A.shape[1])

    @cache
    def solve(log_extra: float) -> Solution:
        regularized = replace(objective, lam=objective.lam + np.exp(log_extra))
        found = _solve(regularized, start.copy())
        start[:] = found.theta
        return found

    def overshoot(log_extra: float) -> float:
        length = objective.norm(solve(log_extra).theta)
        excess = (length - radius) / (length + radius)
        return excess if abs(excess) > tol.ON_SPHERE else 0.0

    # Bracket the root between high - stride and high.
    stretch, stride = objective.stretch, 3
    largest_feature = 1 / stretch[stretch > 0].min(initial=np.inf) or 1
    high = np.log(objective.loss.steepness * largest_feature / radius)
    while overshoot(high) > 0:
        high += stride
    while overshoot(high - stride) < 0:
        high -= stride
        most_it_costs = np.exp(high) * radius * radius
        value = objective.value(solve(high).theta)
        if most_it_costs < tol.SUM_ROUNDING * abs(value) + tol.UNDERFLOW:
            return solve(high)  # inside the sphere, and as good as any on it
    root = brentq(
        overshoot, high - stride, high, xtol=tol.ON_SPHERE, disp=False
    )
    return _project(objective, solve(root), np.exp(root), radius)


def _project(
    objective: LinearObjective, found: Solution, extra: float, radius: float
) -> Solution:
    """Scale w onto the sphere, and check the root search by duality."""
    length = objective.norm(found.theta)
    is_weight = objective.stretch > 0
    theta = found.theta * np.where(is_weight, radius / length, 1)
    # `found` minimizes the Lagrangian, so no model allowed is below this.
    bound = objective.value(found.theta) + extra * (length**2 - radius**2) / 2
    value = objective.value(theta)
    size = objective.size(theta, found.u)
    close = value - bound < allowance(objective.loss, size, value)
    return Solution(theta, found.u, found.status if close else UNPROVED)
