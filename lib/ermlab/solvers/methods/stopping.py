"""Run a method's iterates until one can be trusted, or the method stalls."""

from dataclasses import replace
from itertools import islice

import numpy as np

from ermlab._inputs import Array
from ermlab.fits import NO_MINIMIZER, OPTIMAL, UNPROVED
from ermlab.solvers import tolerances as tol
from ermlab.solvers.certificate import rays
from ermlab.solvers.methods import newton
from ermlab.solvers.methods.interior import Hinges, interior_point
from ermlab.solvers.methods.lbfgs import lbfgs
from ermlab.solvers.methods.polish import balance, centre_intercept, polish
from ermlab.solvers.methods.proximal import proximal_point
from ermlab.solvers.objective import LinearObjective, Objective, Solution


def minimize_smooth(objective: LinearObjective, theta: Array) -> Solution:
    """Use Newton's method, and round off any corners that stall it.

    Only a reader's loss can hide a corner. It is then averaged over a band
    around each margin. Each band's minimizer starts the next, and the last
    band changes the loss by about 1e-8 of its height.
    """
    if (smoothed := objective.loss.smoothed) is None:
        return _by_newton(objective, theta, tol.NEWTON_STEPS)
    found = _by_newton(objective, theta, tol.STEPS_BEFORE_SMOOTHING)
    if found.status != UNPROVED:
        return found
    previous = None
    for band in tol.BANDS:
        rounded = replace(objective, loss=smoothed(band))
        found = _by_newton(rounded, theta, tol.NEWTON_STEPS)
        # The minimizer is nearly linear in the band, which shrinks tenfold:
        # expect it to move a tenth as far as it just did.
        moved = 0 if previous is None else found.theta - previous
        theta, previous = found.theta + moved / 10, found.theta
    return found


def _by_newton(
    objective: LinearObjective, theta: Array, steps: int
) -> Solution:
    """Run Newton's method until it converges, or a ray leads down for ever."""
    settled = tol.SETTLED * objective.loss.height
    for iterate in islice(newton.newton(objective, theta), steps):
        objective.report(f"Newton's method, decrement {iterate.decrement:.0e}")
        point = iterate.point
        if rays.falls_without_bound(objective, point.z):
            return rays.unbounded_solution(objective, point.theta)
        if newton.has_converged(objective, iterate):
            u = newton.predicted_slopes(objective, iterate)
            return Solution(point.theta, u, rays.status_at(objective, point))
        # Along a ray the gradient only fades, so don't wait for it to vanish.
        is_settled = iterate.decrement < settled
        if is_settled and rays.status_at(objective, point) == NO_MINIMIZER:
            return Solution(point.theta, point.u, NO_MINIMIZER)
    escapes = rays.status_at(objective, point) == NO_MINIMIZER
    return Solution(
        point.theta, point.u, NO_MINIMIZER if escapes else UNPROVED
    )


def minimize_piecewise(objective: LinearObjective) -> Solution:
    """Run the interior-point method, then put margins exactly on kinks."""
    loss, (n, d) = objective.loss, objective.A.shape
    if loss.shape.kinks == (0,) and loss.left <= 0 <= loss.right:
        # As for the perceptron loss, no margin does better than zero.
        return Solution(np.zeros(d), np.zeros(n), OPTIMAL)
    hinges, spare = Hinges(objective), tol.SPARE_STEPS
    iterates = interior_point(objective, hinges)
    for state, gap, goal in islice(iterates, tol.INTERIOR_STEPS):
        objective.report(f"interior point, duality gap {gap:.0e}")
        if rays.falls_without_bound(objective, state.z):
            return rays.unbounded_solution(objective, state.theta)
        if gap < goal:
            # The gap is a true one only if the gradient is zero too.
            u, is_balanced = balance(objective, hinges, state, goal)
            if is_balanced:
                return Solution(polish(objective, state), u, OPTIMAL)
            if (spare := spare - 1) == 0:
                break
    u = np.clip(hinges.slopes(state.shares), loss.left, loss.right)
    return Solution(polish(objective, state), u, UNPROVED)


def minimize_large(
    objective: Objective,
    theta: Array,
    rounds: tuple[tuple[bool, int], ...],
    goal: float,
) -> Solution:
    """Run the proximal method if the loss has kinks, and otherwise L-BFGS.

    They need a regularizer, and stop at the relative duality gap ``goal``.
    They can stall on badly scaled data or a tiny lam, and the caller then
    takes another method. See the tolerances for L-BFGS's ``rounds``.
    """
    loss, u, status = objective.loss, 0 * objective.p, UNPROVED
    if not loss.shape.kinks:
        name, iterates = "L-BFGS", lbfgs(objective, theta, rounds)
    else:
        name = "proximal method"
        iterates = islice(proximal_point(objective, theta), tol.PROXIMAL_STEPS)
    for point, gap in iterates:
        objective.report(f"{name}, duality gap {gap:.0e}")
        theta, u = point.theta, np.clip(point.u, loss.left, loss.right)
        if gap <= goal * objective.size(theta, u):
            status = OPTIMAL
            break
    if loss.shape.kinks:
        theta = centre_intercept(objective, theta)
    return Solution(theta, u, status)
