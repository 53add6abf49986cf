"""The two sources of examples: a dataset and a finite distribution."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ermlab._frozen import Frozen
from ermlab._inputs import (
    MOST_NUMBERS,
    Array,
    Columns,
    Indices,
    as_count,
    as_distribution,
    as_labels,
    as_matrix,
    as_numbers,
    as_vector,
    as_weights,
    columns_of,
    require_aligned,
    require_rng,
)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Examples(Frozen):
    """What every dataset has, whether it has two classes or many."""

    X: Array
    y: NDArray[Any]
    columns: Columns
    weights: Array | None = None

    def __init__(
        self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None
    ) -> None:
        """Check and keep all but the labels, which a subclass reads."""
        self._set(X=as_matrix(X, "X"), columns=columns_of(X))
        if weights is None:
            require_aligned(X=X, y=y)
        else:
            require_aligned(X=X, y=y, weights=weights)
            self._set(weights=as_weights(weights, "weights"))

    def __len__(self) -> int:
        return len(self.y)

    def _summary(self, labels: str) -> str:
        n, d = self.X.shape
        weighted = "" if self.weights is None else ", weighted"
        return f"Dataset(n={n}, d={d}, {labels}{weighted})"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Dataset(Examples):
    """Labelled examples: ``X`` is (n, d) floats, ``y`` is n labels ±1.

    It keeps read-only copies, and a frame's column names in ``columns``.

    :param X: A list, an array, or a frame of pandas, polars or pyarrow.
        A flat one is one feature.
    :param y: The labels -1 and +1, or any two with ``positive``.
    :param positive: The label that becomes +1.
    :param weights: A weight of at least 0 for each row, or None. A whole
        weight acts as that many copies of the row, and 0 as none. Risks,
        errors and fits are then weighted means.

    >>> Dataset([0, 1, 2], ["no", "yes", "yes"], positive="yes").y
    array([-1.,  1.,  1.])
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        positive: Hashable = None,
        *,
        weights: ArrayLike | None = None,
    ) -> None:
        super().__init__(X, y, weights)
        self._set(y=as_labels(y, positive))

    def __repr__(self) -> str:
        return self._summary(f"{np.sum(self.y > 0)} positive")


@dataclass(frozen=True, init=False, repr=False, eq=False)
class FiniteDistribution(Frozen):
    """A distribution of (X, Y) on which every risk is an exact sum.

    :param points: The values of X, one a row. A point listed twice has
        the sum of its masses.
    :param mass: The probability of each point.
    :param eta: At each point, the probability that Y is +1.

    >>> FiniteDistribution([0, 1], [0.5, 0.5], [0.25, 1]).bayes_error
    0.125
    """

    points: Array
    mass: Array
    eta: Array
    columns: Columns

    def __init__(
        self, points: ArrayLike, mass: ArrayLike, eta: ArrayLike
    ) -> None:
        self._set(
            points=as_matrix(points, "points"), columns=columns_of(points)
        )
        require_aligned(points=points, mass=mass, eta=eta)
        self._set(mass=as_distribution(mass, "mass"))
        self._set(eta=as_numbers(as_vector(eta, "eta"), "eta", 0, 1))

    @property
    def bayes_error(self) -> float:
        """The least error of any classifier: E min(eta, 1 - eta)."""
        # A classifier gives all copies of a point the same label.
        _, positive, negative = by_point(outcomes(self))
        return float(np.minimum(positive, negative).sum() / self.mass.sum())

    def sample(self, n: int, rng: np.random.Generator) -> Dataset:
        """Draw i.i.d. examples.

        :param n: How many.
        :param rng: A generator, from ``np.random.default_rng(seed)``.
        :returns: A dataset of them.
        """
        require_rng(rng)
        n = as_count(n, "n", MOST_NUMBERS // (self.points.shape[1] + 1))
        rows = rng.choice(len(self.mass), n, p=self.mass)
        y = np.where(rng.random(n) < self.eta[rows], 1, -1)
        data = Dataset(self.points[rows], y)
        data._set(columns=self.columns)
        return data

    def __repr__(self) -> str:
        count, d = self.points.shape
        return f"FiniteDistribution({count} points, d={d})"


Source = Dataset | FiniteDistribution


def require_dataset(data: object) -> None:
    """Refuse anything else, where a method works on examples alone."""
    if not isinstance(data, Dataset):
        raise TypeError(
            f"data must be a Dataset, not {_kind(data)}; make one "
            "with ermlab.Dataset(X, y) or dist.sample(n, rng)"
        )


def _kind(thing: object) -> str:
    """Name a type, in full if it could be taken for our Dataset."""
    kind = type(thing)
    return f"{kind.__module__}." * (kind.__name__ == "Dataset") + kind.__name__


class Outcomes(NamedTuple):
    """The form that a two-class dataset and a finite distribution share.

    Outcome k is the example (points[row[k]], y[k]). Its probability is
    positive, and proportional to weight[k].
    """

    points: Array
    row: Indices
    y: Array
    weight: Array


def relative_weights(data: Examples) -> Array:
    """Return each row's weight over the largest, so no sum overflows."""
    if data.weights is None:
        return np.ones(len(data))
    return data.weights / data.weights.max()


def outcomes(source: Source) -> Outcomes:
    """Return the examples that a source can give, with their weights."""
    if isinstance(source, Dataset):
        weight = relative_weights(source)
        row = np.flatnonzero(weight)
        return Outcomes(source.X, row, source.y[row], weight[row])
    if not isinstance(source, FiniteDistribution):
        raise TypeError(
            "source must be a Dataset or a FiniteDistribution, "
            f"not {_kind(source)}"
        )
    weight = source.mass * np.array([source.eta, 1 - source.eta])
    is_negative, row = np.nonzero(weight)
    y = np.where(is_negative, -1.0, 1.0)
    return Outcomes(source.points, row, y, weight[is_negative, row])


def by_point(examples: Outcomes) -> tuple[Array, Array, Array]:
    """Return the distinct points in order, and each label's weight at each."""
    points, row, y, weight = examples
    axis = 0 if points.ndim > 1 else None  # flat ones sort far faster
    points, at = np.unique(points[row], axis=axis, return_inverse=True)
    positive, negative = (
        np.bincount(at.ravel(), weight * (y == label)) for label in (1, -1)
    )
    return points, positive.astype(float), negative.astype(float)
