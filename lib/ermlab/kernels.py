"""Kernel machines: the built-in kernels, the model and its fit.

A kernel is any function that maps an (n, d) and an (m, d) array to the
(n, m) array of k(x, x') for each pair of their rows.
It must be computed in double precision. A model pickles if its kernel does.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ermlab._inputs import (
    Array,
    Columns,
    as_count,
    as_matrix,
    as_number,
    as_positive,
    as_vector,
    require_aligned,
)
from ermlab.data import Outcomes, Source, by_point, outcomes
from ermlab.fits import Fit, warn
from ermlab.losses import MarginLoss, require_loss
from ermlab.models import Model, as_points
from ermlab.solvers.kernel import fit_gram, require_semidefinite
from ermlab.solvers.linear import blocks

__all__ = ["KernelFit", "KernelModel", "fit", "gaussian", "polynomial"]

Kernel = Callable[[Array, Array], ArrayLike]

_MOST_POINTS = 5_000  # their Gram matrix takes 200 MB
_ROWS_AT_ONCE = 256  # a kernel is given this many rows, to save memory
# Inner products give distances faster than differences do, if there are this
# many columns. They lose digits if gamma times a squared length is larger.
_COLUMNS_FOR_PRODUCTS, _LONGEST_FOR_PRODUCTS = 8, 8.0


def gaussian(gamma: float) -> Kernel:
    """Return the Gaussian, or RBF, kernel.

    :param gamma: Positive; the bandwidth is proportional to 1 / √gamma.
    :returns: The kernel exp(-gamma ‖x - x'‖²).

    >>> gaussian(np.log(2))([0, 1], [0, 2])
    array([[1.    , 0.0625],
           [0.5   , 0.5   ]])
    """
    return _Gaussian(as_positive(gamma, "gamma"))


def polynomial(degree: int, offset: float = 1.0) -> Kernel:
    """Return a polynomial kernel.

    :param degree: A whole number, at least 1.
    :param offset: At least 0. With 0, only terms of that degree occur.
    :returns: The kernel (offset + <x, x'>)^degree.

    >>> polynomial(2)([[1, 2]], [[3, 1]])
    array([[36.]])
    """
    degree = as_count(degree, "degree")
    return _Polynomial(degree, as_number(offset, "offset", 0))


@dataclass(frozen=True, repr=False)
class _Gaussian:
    gamma: float

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Array:
        values = self._exponents(*_as_rows(A, B))
        return np.exp(values, out=values)

    def _exponents(self, A: Array, B: Array) -> Array:
        if A.shape[1] >= _COLUMNS_FOR_PRODUCTS:
            U, V = (np.sqrt(self.gamma) * (X - B.mean(axis=0)) for X in (A, B))
            u, v = (np.einsum("ij,ij->i", X, X) for X in (U, V))
            if max(u.max(), v.max()) <= _LONGEST_FOR_PRODUCTS:
                # -‖U - V‖² = 2 <U, V> - u - v, as a single product.
                left = np.column_stack([2 * U, -u, np.ones(len(u))])
                return left @ np.column_stack([V, np.ones(len(v)), -v]).T
        return -self.gamma * cdist(A, B, "sqeuclidean")

    def __repr__(self) -> str:
        return f"gaussian({self.gamma:g})"


@dataclass(frozen=True, repr=False)
class _Polynomial:
    degree: int
    offset: float

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Array:
        left, right = _as_rows(A, B)
        return (self.offset + left @ right.T) ** self.degree

    def __repr__(self) -> str:
        return f"polynomial({self.degree}, offset={self.offset:g})"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class KernelModel(Model):
    """The score function g(x) = sum of c[j] k(centres[j], x), plus b.

    It reads its input as a ``LinearModel`` does.

    :param kernel: The kernel k.
    :param centres: A table with a row for each centre.
    :param c: A coefficient for each centre.
    :param b: The intercept.
    :param columns: The names that a frame's columns must have.

    >>> KernelModel(polynomial(2), centres=[1], c=[0.5], b=-1)([0, 1])
    array([-0.5,  1. ])
    """

    kernel: Kernel
    centres: Array
    c: Array
    b: float
    columns: Columns

    def __init__(
        self,
        kernel: Kernel,
        centres: ArrayLike,
        c: ArrayLike,
        b: float = 0.0,
        *,
        columns: Columns = None,
    ) -> None:
        _require_kernel(kernel)
        self._set(kernel=kernel, centres=as_matrix(centres, "centres"))
        require_aligned(centres=centres, c=c)
        self._set(c=as_vector(c, "c"), b=as_number(b, "b"), columns=columns)

    def __call__(self, X: ArrayLike) -> Array:
        """Return the score of each row of X."""
        points = as_points(X, self.centres.shape[1], self.columns)
        sums = [
            _values(self.kernel, points[rows], self.centres) @ self.c
            for rows in blocks(len(points), _ROWS_AT_ONCE)
        ]
        return np.concatenate(sums) + self.b

    def __repr__(self) -> str:
        name = getattr(self.kernel, "__name__", self.kernel)
        return f"KernelModel({name}, d={self.centres.shape[1]})"


#: Another name for ``el.Fit``.
KernelFit = Fit


def fit(
    loss: MarginLoss,
    source: Source,
    kernel: Kernel,
    lam: float,
    intercept: bool = True,
) -> Fit[KernelModel]:
    """Minimize mean loss + (lam/2) ‖f‖² over the scores f(x) + b.

    With n distinct inputs, up to 5,000, this takes memory O(n²). The time is
    usually O(n²), and up to O(n³) for a tiny lam or a kernel of your own,
    which is checked to be positive semidefinite on those inputs.

    :param loss: Any convex loss that ``el.fit`` takes.
    :param source: A ``Dataset`` or a ``FiniteDistribution``.
    :param kernel: The kernel, in whose space f lies.
    :param lam: The strength of the regularizer, above 0.
    :param intercept: Whether to fit b, which is not regularized.
    :returns: A ``Fit`` with a ``KernelModel``, and warnings as from
        ``el.fit``. The lower bound holds for the kernel's whole space. The
        centres are some of the inputs, not always the support vectors.

    >>> from ermlab import Dataset, losses
    >>> xor = Dataset([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1])
    >>> fit(losses.hinge, xor, polynomial(2), lam=0.1)
    Fit(status='optimal', objective=0.025, lower_bound=0.025,
        model=KernelModel(polynomial(2, offset=1), d=2))
    """
    require_loss(loss)
    _require_kernel(kernel)
    lam = as_positive(lam, "lam")
    examples = _distinct_outcomes(source)
    points = examples.points
    K = _gram_matrix(kernel, points)
    found, warning = fit_gram(loss, K, examples, lam, intercept)
    if warning:
        warn(warning)
    c, b = found.model
    used = np.flatnonzero(c) if c.any() else np.arange(1)
    model = KernelModel(
        kernel, points[used], c[used], b, columns=source.columns
    )
    return Fit(model, found.objective, found.lower_bound, found.status)


def _distinct_outcomes(source: Source) -> Outcomes:
    """Return the source's outcomes, with equal ones merged."""
    points, positive, negative = by_point(outcomes(source))
    if len(points) > _MOST_POINTS:
        raise ValueError(
            f"a kernel fit takes at most {_MOST_POINTS:,} distinct inputs, "
            f"not {len(points):,}; fit a subsample, or use random features"
        )
    points.flags.writeable = False
    table = np.c_[negative, positive]
    row, is_positive = np.nonzero(table)
    return Outcomes(points, row, 2.0 * is_positive - 1, table[table > 0])


def _gram_matrix(kernel: Kernel, points: Array) -> Array:
    """Compute half of a built-in kernel's matrix, and all of a reader's."""
    K = np.empty((len(points), len(points)))
    built_in = isinstance(kernel, _Gaussian | _Polynomial)
    for rows in blocks(len(points), _ROWS_AT_ONCE):
        end = rows.stop if built_in else None
        K[rows, :end] = block = _values(kernel, points[rows], points[:end])
        if built_in:
            K[:end, rows] = block.T
    if not built_in:
        require_semidefinite(K)
    return K


def _values(kernel: Kernel, A: Array, B: Array) -> Array:
    """Return the kernel's value on each pair of rows, checked."""
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            values = np.asarray(kernel(A, B))
    except ValueError as error:
        raise ValueError(
            "the kernel is given whole arrays of rows, not two points (so "
            f"write A @ B.T for inner products), and it failed: {error}"
        ) from error
    if values.shape != (len(A), len(B)):
        raise ValueError(
            "the kernel must return one value for each pair of rows, with "
            f"shape {(len(A), len(B))}, not {values.shape}"
        )
    if values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        raise ValueError(
            "the kernel's values must be finite real numbers; "
            "if they overflow, rescale the features"
        )
    return values.astype(float, copy=False)


def _as_rows(A: ArrayLike, B: ArrayLike) -> tuple[Array, Array]:
    left, right = as_matrix(A, "A"), as_matrix(B, "B")
    if left.shape[1] != right.shape[1]:
        raise ValueError(
            "a kernel compares rows of the same length, "
            f"not {left.shape[1]} and {right.shape[1]}"
        )
    return left, right


def _require_kernel(kernel: object) -> None:
    if not callable(kernel) or kernel is gaussian or kernel is polynomial:
        raise TypeError(
            "kernel must be a function of two arrays of rows, such as "
            f"gaussian(1.0), not {getattr(kernel, '__name__', kernel)!r}"
        )
