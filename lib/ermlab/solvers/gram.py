"""The objective of a kernel machine, through its Gram matrix K alone.

A function f = sum_j c_j k(x_j, .) is held twice: by its coefficients c, and
by its values K c at the points. An inner product is then one function's
coefficients times the other's values, and needs no product with K. So

    theta = (c, K c, b),    gradient = (K r / 2, r / 2, dF/db),

where r holds the coefficients of the gradient with respect to f. With this
layout ``gradient @ step`` is the slope along a step, as for a linear model.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.blas import dsymv, dtrsm, dtrsv

from ermlab._inputs import Array, Indices
from ermlab.solvers import tolerances as tol
from ermlab.solvers.linear import (
    Inverse,
    pivoted_cholesky,
    sparse_product,
    woodbury,
)
from ermlab.solvers.objective import LinearObjective, Objective


@dataclass(frozen=True)
class KernelObjective(Objective):
    """F for the scores f(x) + b. Example i lies at the point ``row[i]``."""

    K: Array
    row: Indices

    def split(self, theta: Array) -> tuple[Array, Array, float]:
        """Return f's coefficients, f's values, and b."""
        return theta[: len(self.K)], theta[len(self.K) : -1], theta[-1]

    def times(self, c: Array) -> Array:
        """Return K c."""
        product = sparse_product(c, self.K)
        return dsymv(1, self.K.T, c) if product is None else product

    def margins(self, theta: Array) -> Array:
        _, values, b = self.split(theta)
        return self.y * (values[self.row] + b)

    def regularizer(self, theta: Array) -> float:
        c, values, _ = self.split(theta)
        return self.lam / 2 * max(float(c @ values), 0)

    def gradient(self, theta: Array, u: Array) -> Array:
        c, values, _ = self.split(theta)
        v = self._by_point(u * self.y)  # the risk's gradient
        r, Kr = self.lam * c + v, self.lam * values + self.times(v)
        return np.concatenate([Kr / 2, r / 2, [self.intercept * v.sum()]])

    def gradient_norm(self, gradient: Array) -> float:
        half_Kr, half_r, _ = self.split(gradient)
        return 2 * abs(float(half_Kr @ half_r)) ** 0.5

    def risk_gradient_norm(self, u: Array) -> float:
        v = self._by_point(u * self.y)  # the risk's gradient
        # Each entry of K is rounded, and is at most √(K_ii K_jj).
        terms = np.abs(v) @ np.sqrt(np.abs(self.K.diagonal()))
        rounding = tol.GRAM_ROUNDING * terms**2
        return float(np.sqrt(max(v @ self.times(v), 0) + rounding))

    def hessian(self, curvature: Array) -> Inverse:
        """Factor a system with an equation for each point where phi bends."""
        m, lam = len(self.K), self.lam
        weight = self._by_point(curvature)
        rows = np.flatnonzero(weight)
        signs = np.ones(len(rows)) if self.intercept else None
        G = self.K.take(m * rows[:, None] + rows)
        G /= lam
        system = woodbury(G, weight[rows], signs, self.loss.bend)

        def solve(gradient: Array) -> Array:
            assert system is not None
            Kr, r = 2 * gradient[:m], 2 * gradient[m:-1]
            v = np.zeros(m)
            v[rows], b = system(Kr[rows] / lam, gradient[-1])
            return np.concatenate([r - v, Kr - self.times(v), [lam * b]]) / lam

        return Inverse(solve, invertible=system is not None)

    @cached_property
    def span(self) -> tuple[LinearObjective, Callable[[Array], Array]]:
        """F on the span of a few landmarks, and the map from there to theta.

        This is Nyström's method. Z holds each point's coordinates in an
        orthonormal basis of that span, so there the model is linear.
        """
        m, has_b = len(self.K), self.intercept
        every = 1 + m // tol.LANDMARKS
        among_them = self.K[::every, ::every]
        L, pivots = pivoted_cholesky(among_them, tol.LANDMARK_PIVOT)
        landmarks, rank = every * pivots, len(pivots)
        L = L[pivots] if L.any() else np.eye(1)  # a kernel may be zero there
        Z = dtrsm(1, L.T, self.K[landmarks].T, side=1)
        A = np.pad(Z[self.row], [(0, 0), (0, has_b)], constant_values=1)
        A *= self.y[:, None]

        def to_theta(x: Array) -> Array:
            c = np.bincount(landmarks, dtrsv(L.T, x[:rank]), m)
            return np.concatenate([c, Z @ x[:rank], [has_b * x[-1]]])

        shared = self.y, self.p, self.loss, self.lam, has_b, self.report
        stretch = np.append(np.ones(rank), [0] * has_b)
        return LinearObjective(*shared, A, stretch), to_theta

    def rough_hessian(self, z: Array) -> Inverse:
        """Step as if only the regularizer had curvature, then correct that.

        The correction is Newton's step in the landmarks' span.
        """
        (span, to_theta), curvature = self.span, self.loss.curvature(z)
        hessian = span.hessian(curvature)

        def solve(gradient: Array) -> Array:
            half_Kr, half_r, for_b = self.split(gradient)
            step = 2 / self.lam * np.concatenate([half_r, half_Kr, [0]])
            # The risk's curvature leaves this gradient after that step.
            rest = -(self.p * curvature * self.margins(step)) @ span.A
            rest[-1] += for_b
            return step + to_theta(hessian.solve(rest))

        return Inverse(solve, hessian.invertible)

    def _by_point(self, values: Array) -> Array:
        """Sum p * values over the examples at each point."""
        sums = np.bincount(self.row, self.p * values, len(self.K))
        return np.asarray(sums, float)
