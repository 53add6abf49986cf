"""The function that every method minimizes, and what a method returns.

    F(theta) = sum_i p_i phi(z_i) + (lam/2) ‖w‖²

The solvers share these words:

theta         the model, the book's v = (w, b), in scaled coordinates
A             n by d; row i is the signed example a_i, so that z = A theta
p             each example's probability: 1/n, unless there are weights
z, u          the margins, and the loss's slopes there: u_i = phi'(z_i)
stretch       undoes the scaling: ‖w‖ = ‖stretch * theta‖; 0 for the intercept
left, right   the limits of phi' at -inf and +inf: -1 and 0 for the hinge
open          of a side: its limit is never reached, as for the logistic loss
width, steepness, height
              the loss's units of margin, slope and value; all 1 for the hinge
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ermlab._inputs import Array
from ermlab.solvers import tolerances as tol
from ermlab.solvers.describe.loss import ConvexLoss
from ermlab.solvers.linear import Inverse, factor, sparse_product, woodbury


class Point(NamedTuple):
    """A model theta, with its margins, their slopes and the gradient."""

    theta: Array
    z: Array
    u: Array
    gradient: Array


class Solution(NamedTuple):
    """A method's answer: a model, slopes for the dual bound, and a status."""

    theta: Array
    u: Array
    status: str


@dataclass(frozen=True)
class Objective(ABC):
    """F, for linear models or for a kernel's. The last of theta is any b.

    ``report`` takes a line of progress.
    """

    y: Array
    p: Array
    loss: ConvexLoss
    lam: float
    intercept: bool
    report: Callable[[str], None]

    @abstractmethod
    def margins(self, theta: Array) -> Array:
        """Return z, which is linear in theta."""

    @abstractmethod
    def regularizer(self, theta: Array) -> float:
        """Return (lam/2) ‖w‖²."""

    @abstractmethod
    def gradient(self, theta: Array, u: Array) -> Array:
        """Return the gradient of F, where the loss has the slopes u."""

    @abstractmethod
    def gradient_norm(self, gradient: Array) -> float:
        """Return the norm of a gradient with respect to w."""

    @abstractmethod
    def risk_gradient_norm(self, u: Array) -> float:
        """Return that norm for the risk alone, allowing for rounding."""

    @abstractmethod
    def hessian(self, curvature: Array) -> Inverse:
        """Factor the Hessian, where the loss has this second derivative."""

    @abstractmethod
    def rough_hessian(self, z: Array) -> Inverse:
        """Factor a cheap estimate of the Hessian at these margins."""

    def value(self, theta: Array) -> float:
        """Return F(theta)."""
        risk = self.p @ self.loss.value(self.margins(theta))
        return float(risk + self.regularizer(theta))

    def at(
        self, theta: Array, z: Array | None = None, u: Array | None = None
    ) -> Point:
        """Evaluate a smooth F. Pass the margins and slopes, if known."""
        if z is None:  # every fit starts at zero: spare that pass over A
            z = self.margins(theta) if theta.any() else np.zeros(len(self.p))
        u = self.loss.slope(z) if u is None else u
        return Point(theta, z, u, self.gradient(theta, u))

    def size(self, theta: Array, u: Array) -> float:
        """Return the scale for a relative gap; for the hinge, about F.

        Unlike F, it stays the same if a constant is added to the loss.
        """
        slope = float(self.p @ np.abs(u))
        return slope * self.loss.width + 2 * self.regularizer(theta)

    def gradient_rounding(self, u: Array) -> float:
        """Bound the rounding error in an entry of (p u) @ A."""
        # By Cauchy-Schwarz, as no column of A is longer than √n.
        terms = self.p * u
        return tol.ROUNDING * float(terms @ terms * len(u)) ** 0.5


@dataclass(frozen=True)
class LinearObjective(Objective):
    """F for the scores <w, x> + b."""

    A: Array
    stretch: Array

    @cached_property
    def ridge(self) -> Array:
        """The regularizer's curvature in each coordinate; 0 for b."""
        return self.lam * self.stretch**2

    @cached_property
    def sample(self) -> Array:
        """The rows for a rough Hessian, gathered once."""
        return self.A[:: tol.ROUGH_ROWS].copy("K")

    def norm(self, theta: Array) -> float:
        """Return ‖w‖."""
        return float(np.linalg.norm(self.stretch * theta))

    def margins(self, theta: Array) -> Array:
        return self.A.dot(theta)

    def regularizer(self, theta: Array) -> float:
        return float(self.ridge.dot(theta * theta)) / 2

    def gradient(self, theta: Array, u: Array) -> Array:
        terms = self.p * u
        if (of_risk := sparse_product(terms, self.A)) is None:
            of_risk = terms.dot(self.A)
        return of_risk + self.ridge * theta

    def gradient_norm(self, gradient: Array) -> float:
        d = len(gradient) - self.intercept
        return float(np.linalg.norm(gradient[:d] / self.stretch[:d]))

    def risk_gradient_norm(self, u: Array) -> float:
        # An entry within its rounding error counts as zero. In the units of
        # a huge feature, that error alone would ruin a lower bound.
        entries = np.abs((self.p * u) @ self.A) - self.gradient_rounding(u)
        return self.gradient_norm(np.maximum(entries, 0))

    def hessian(
        self, curvature: Array, damping: float = tol.NEWTON_DAMPING
    ) -> Inverse:
        return self._factor(self.A, self.p * curvature, damping)

    def rough_hessian(self, z: Array) -> Inverse:
        every = tol.ROUGH_ROWS
        weight = every * self.p[::every] * self.loss.curvature(z[::every])
        return self._factor(self.sample, weight, tol.NEWTON_DAMPING)

    def _factor(self, A: Array, weight: Array, damping: float) -> Inverse:
        """Factor A' diag(weight) A + diag(ridge), by its shorter side."""
        if np.count_nonzero(weight) < tol.FEW_CURVED * len(A):
            rows = np.flatnonzero(weight)  # the others add nothing
            A, weight = A[rows], weight[rows]
        d = A.shape[1]
        is_wide = self.lam and d >= tol.WOODBURY_COLUMNS and len(A) < d
        if is_wide and (by_rows := self._by_rows(A, weight)):
            return by_rows
        return factor(A, weight, self.ridge, damping)

    def _by_rows(self, A: Array, weight: Array) -> Inverse | None:
        """Factor a system with an equation for each row, if it is accurate."""
        d = A.shape[1] - self.intercept
        root = np.sqrt(self.ridge[:d])
        B = A[:, :d] / root
        signs = A[:, d] if self.intercept else None
        if not (system := woodbury(B @ B.T, weight, signs, self.loss.bend)):
            return None

        def solve(g: Array) -> Array:
            v, b = system(B @ (g[:d] / root), g[-1])
            return np.append((g[:d] / root - v @ B) / root, b)[: len(g)]

        return Inverse(solve, invertible=True)
