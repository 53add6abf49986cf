"""L-BFGS: Newton's method with a Hessian that is corrected, not recomputed.

A Hessian costs O(n d²) and a gradient only O(n d). So factor the Hessian at
the start, and keep it. After that, each step reveals the curvature along it:
H step is about the change in the gradient. The update of Broyden, Fletcher,
Goldfarb and Shanno (BFGS) makes the least change to H⁻¹ that agrees with
this. The L is for limited memory: only the last few updates are kept.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ermlab._inputs import Array
from ermlab.solvers import tolerances as tol
from ermlab.solvers.linear import Inverse
from ermlab.solvers.methods.line_search import step_length
from ermlab.solvers.objective import Objective, Point

Secant = tuple[Array, Array]  # a step, and the change in the gradient


def lbfgs(
    objective: Objective, theta: Array, rounds: Sequence[tuple[bool, int]]
) -> Iterator[tuple[Point, float]]:
    """Yield each iterate with its duality gap.

    Each round factors a Hessian, ``rough`` or whole, and takes ``steps``.
    """

    def whole(z: Array) -> Inverse:
        return objective.hessian(objective.loss.curvature(z))

    for rough, steps in rounds:
        hessian_at = objective.rough_hessian if rough else whole
        for point, gap in islice(_round(objective, theta, hessian_at), steps):
            yield point, gap
            theta = point.theta


def _round(
    objective: Objective, theta: Array, hessian_at: Callable[[Array], Inverse]
) -> Iterator[tuple[Point, float]]:
    point = objective.at(theta)
    hessian = hessian_at(point.z)
    secants: deque[Secant] = deque(maxlen=tol.LBFGS_MEMORY)
    while hessian.invertible:
        step = -_solve(hessian, secants, point.gradient)
        # The decrement estimates the intercept's part of the gap.
        decrement = abs(float(point.gradient @ step))
        norm = objective.gradient_norm(point.gradient)
        yield point, norm**2 / (2 * objective.lam) + decrement
        move = objective.margins(step)
        flat = tol.ROUGHLY_FLAT if secants else tol.FLAT
        t, u = step_length(objective, point, step, move, True, flat)
        after = objective.at(point.theta + t * step, point.z + t * move, u)
        change = after.gradient - point.gradient
        if t * step @ change <= tol.UNDERFLOW:
            return
        if not secants and t > tol.STALE:
            # t is about the assumed curvature over the true one, so that
            # has dropped too far to be worth correcting.
            hessian = hessian_at(after.z)
        else:
            secants.append((t * step, change))
        point = after


def _solve(hessian: Inverse, secants: Sequence[Secant], g: Array) -> Array:
    """Return H⁻¹ g for the updated H, by the two-loop recursion."""
    # Take out of g what each secant explains, the newest first.
    amounts = []
    for step, change in reversed(secants):
        amounts.append(step @ g / (step @ change))
        g = g - amounts[-1] * change
    # The first Hessian answers for the rest, scaled to the newest secant.
    x = hessian.solve(g)
    if secants:
        step, change = secants[-1]
        x *= (step @ change) / (change @ hessian.solve(change))
    # Put back each secant's part, less what x holds of it, the oldest first.
    for (step, change), amount in zip(secants, reversed(amounts)):
        x += (amount - change @ x / (step @ change)) * step
    return x
