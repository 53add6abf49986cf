"""Scaling: coordinates theta in which the linear algebra is accurate.

The features are centred and scaled. If some are redundant, w is confined to
the *row space*, the span of the centred rows: any other part of w would add
to the regularizer and change no score.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import linalg

from ermlab._inputs import Array
from ermlab.solvers import tolerances as tol
from ermlab.solvers.linear import blocks, cholesky, gram, triangle

# New features, and the map from their weights back to w.
Reduction = tuple[Array, Callable[[Array], Array]]


class Coordinates:
    """The margins are ``A @ theta``, and ‖w‖ is ``‖stretch * theta‖``.

    Row i of A is y_i times the scaled features, then y_i itself if there is
    an intercept. ``strength`` is lam over the loss's typical curvature, so
    that A'A / n plus the ridge is a typical Hessian. The scaling gives
    that Hessian a diagonal of ones.
    """

    def __init__(
        self, X: Array, y: Array, intercept: bool, strength: float
    ) -> None:
        n, d = X.shape
        self.y, self.intercept, self._strength = y, intercept, strength
        self._to_w: Callable[[Array], Array] = lambda weights: weights
        if d <= n and self._fill(X, intercept) and self._is_well_conditioned():
            return
        self.A = np.empty(0)  # make room
        centre = np.full(n, intercept / n) @ X
        reduction = d > n and _by_gram_matrix(X, centre, strength)
        features, self._to_w = reduction or _by_singular_values(
            X, centre, intercept
        )
        if not self._fill(features, centring=False):
            raise ValueError(
                "fit needs features between 1e-100 and 1e100 in size; "
                "rescale the columns of X"
            )
        self._centre = centre

    @np.errstate(all="ignore")
    def _fill(self, X: Array, centring: bool) -> bool:
        """Set A and stretch; tell whether every column could be scaled."""
        n, d = X.shape
        by_rows, width = d >= tol.LONG_ROW, d + self.intercept
        self.A = A = np.empty((n, width), order="C" if by_rows else "F")
        A[:, d:] = 1
        # Both loops work on as much at a time as the cache holds.
        for rows in blocks(n, tol.TRANSPOSED_ROWS):
            A[rows, :d] = X[rows]
        mean, is_w = np.full(n, centring / n), np.arange(width) < d
        centre, size = np.zeros((2, width))
        at_once = width if by_rows else 1 + tol.CACHED_FLOATS // n
        for j in blocks(width, at_once):
            B = A[:, j]
            centre[j] = mean @ B * is_w[j]
            B -= centre[j]
            B *= self.y[:, None]
            sums = (
                np.einsum("ij,ij->j", B, B) if by_rows else np.vecdot(B.T, B.T)
            )
            size[j] = np.sqrt(sums / n + self._strength * is_w[j])
            B *= 1 / size[j]
        self._centre, self._scale, self.stretch = centre[:d], size, is_w / size
        fits = (size > tol.SMALLEST_FEATURE) & (size < tol.LARGEST_FEATURE)
        return bool(fits.all())

    def _is_well_conditioned(self) -> bool:
        """Tell whether the typical Hessian is well conditioned."""
        ridge = self._strength * self.stretch**2
        if np.all(ridge[self.stretch > 0] > tol.WELL_CONDITIONED):
            return True  # the regularizer alone sees to that
        hessian = gram([self.A], len(self.A) * ridge)  # n times it
        return cholesky(hessian, tol.WELL_CONDITIONED).invertible

    def weights(self, theta: Array) -> tuple[Array, float]:
        """Return w and b in the data's own coordinates."""
        # A zero that came out as 1e-17 would decide ties by chance.
        noise = tol.SUM_ROUNDING * np.abs(theta).max(initial=1)
        v = np.where(np.abs(theta) > noise, theta, 0) / self._scale
        w = self._to_w(v[:-1] if self.intercept else v)
        b = (v[-1] if self.intercept else 0.0) - self._centre @ w
        return w, float(b) if abs(b) > noise else 0.0


@np.errstate(over="ignore", invalid="ignore")
def _by_gram_matrix(
    X: Array, centre: Array, strength: float
) -> Reduction | None:
    """Reduce many columns to at most n, in time O(n² d).

    If the rows' inner products are K = U diag(s) U', then the rows of
    U diag(√s) have the same inner products, and so the same optimum. But K
    squares the data: return None if that loses digits which matter.
    """
    n, d = X.shape

    def centred() -> Iterator[Array]:
        return (X[:, part] - centre[part] for part in blocks(d, 512))

    K = np.zeros((n, n))
    for part in centred():
        K += part @ part.T
    if not tol.UNDERFLOW < K.trace() < np.inf:
        return None
    s, U = np.linalg.eigh(K)
    keep = s > tol.ROUNDING * s[-1]
    if n * strength < tol.WELL_CONDITIONED * s[-1]:
        # The regularizer is too weak to hide small eigenvalues, so they must
        # be true zeros, which come from centring and from repeated rows.
        keep = s > tol.WELL_CONDITIONED * s[-1]
        for part in centred():
            lost = np.abs(U[:, ~keep].T @ part)
            if np.any(lost > tol.TIED * np.abs(part).max(axis=0)):
                return None
    U, root = U[:, keep], np.sqrt(s[keep])

    def to_w(weights: Array) -> Array:
        mixture = U @ (weights / root)  # w is a mixture of the rows
        return np.concatenate([mixture @ part for part in centred()])

    return U * root, to_w


def _by_singular_values(X: Array, centre: Array, intercept: bool) -> Reduction:
    """Reduce the columns slowly, and accurately whatever their sizes."""
    basis = _orthonormal(_row_space(X, intercept))
    features = np.empty((len(X), basis.shape[1]))
    for rows in blocks(len(X)):
        features[rows] = (X[rows] - centre) @ basis
    return features, lambda weights: basis @ weights


def _row_space(X: Array, intercept: bool) -> Array:
    """Return columns that span the weights which affect the scores."""
    n, d = X.shape
    highest, lowest = X.max(axis=0), X.min(axis=0)
    size = np.maximum(highest, -lowest)
    varies = highest > lowest if intercept else size > 0
    size[size == 0] = 1
    # Differences of rows span the same space as centred rows. Scaled like
    # this, every entry has the same rounding error.
    parts = ((X[rows] - intercept * X[0]) / size for rows in blocks(n))
    R = triangle(parts, np.zeros(d)) if n > d else np.vstack(list(parts))
    V, s, _ = linalg.svd(R.T, full_matrices=False, overwrite_a=True)
    rank = np.sum(s > tol.DEPENDENT * max(s[0], np.sqrt(n)))
    V *= s
    V *= (size * varies)[:, None]
    return V[:, :rank]


def _orthonormal(span: Array) -> Array:
    """Return an orthonormal basis with the same span."""
    # Sorting and pivoting keep large features from swamping small ones.
    order = np.argsort(-np.abs(span).sum(axis=1))
    span[:] = span[order]
    Q = linalg.qr(span, overwrite_a=True, mode="economic", pivoting=True)[0]
    return Q[np.argsort(order)]
