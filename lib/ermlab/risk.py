"""Risk, error, thresholds and AUC, as exact sums over a source's outcomes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ermlab._inputs import (
    Array,
    as_matrix,
    as_number,
    as_vector,
    require_aligned,
)
from ermlab.data import (
    Examples,
    Outcomes,
    Source,
    by_point,
    outcomes,
    relative_weights,
)
from ermlab.losses import MarginLoss, require_loss
from ermlab.models import require_same_columns

ScoreFunction = Callable[[Array], ArrayLike]

TIED_ERRORS = 1e-13  # relative; equal sums of weights differ by rounding


def risk(
    loss: Callable[..., Any],
    g: ScoreFunction,
    source: Source | Examples,
) -> float:
    """Return the mean loss of a score function.

    :param loss: A margin loss, applied to Y g(X). For many classes, a loss
        of the scores and the labels, such as ``multiclass.softmax``.
    :param g: Maps an (n, d) array to n scores, or to (n, k) for k classes.
    :param source: A dataset of either kind, or a finite distribution.
    :returns: The mean, under the source's weights or probabilities.

    >>> from ermlab import Dataset, LinearModel, losses
    >>> risk(losses.hinge, LinearModel(1), Dataset([-2, 0.5], [-1, 1]))
    0.25
    """
    if _has_many_classes(source):
        if isinstance(loss, MarginLoss) or not callable(loss):
            raise TypeError(
                "a multiclass dataset needs a loss of k scores, such as "
                f"multiclass.softmax, not {loss!r}"
            )
        scores, index, weight = _class_scores(g, source)
        if index.min() < 0:
            raise ValueError("the data has a class that the model lacks")
        return float(np.average(np.asarray(loss(scores, index)), 0, weight))
    require_loss(loss)
    scores, row, y, weight = _scored(g, source)
    return float(np.average(loss(y * scores[row]), weights=weight))


def error_rate(
    g: ScoreFunction, source: Source | Examples, threshold: float = 0.0
) -> float:
    """Return how often a score function's prediction is wrong.

    :param g: Maps an (n, d) array to n scores, or to (n, k) for k classes.
        Of k scores the largest is the prediction; in a tie, the first.
    :param source: A dataset of either kind, or a finite distribution.
    :param threshold: With two classes, +1 is predicted from this score up.
    :returns: The probability of a mistake, under the source's weights.

    >>> from ermlab import Dataset, LinearModel
    >>> error_rate(LinearModel(0), Dataset([1, 2, 3, 4], [1, 1, 1, -1]))
    0.25
    """
    if _has_many_classes(source):
        if threshold:
            raise ValueError("a threshold needs the labels -1 and +1")
        scores, index, weight = _class_scores(g, source)
        return float(np.average(scores.argmax(axis=1) != index, 0, weight))
    scores, row, y, weight = _scored(g, source)
    prediction = np.where(scores >= as_number(threshold, "threshold"), 1, -1)
    return float(np.average(prediction[row] != y, weights=weight))


def best_threshold(g: ScoreFunction, source: Source) -> float:
    """Return a threshold of least error, in time O(n log n).

    :param g: Maps an (n, d) array to n scores.
    :param source: A two-class dataset, or a finite distribution.
    :returns: A number midway between two neighbouring scores, or 1 beyond
        them all. Of equally good ones, it is the nearest to zero.

    >>> from ermlab import Dataset, LinearModel
    >>> best_threshold(LinearModel(1), Dataset([1, 2, 4], [-1, -1, 1]))
    3.0
    """
    levels, positive, negative = by_point(_scored(g, source))
    # Cut k predicts -1 on the k lowest levels and +1 on the rest.
    errors = np.append(0, np.cumsum(positive))
    errors += np.append(np.cumsum(negative[::-1])[::-1], 0)
    above = midway(levels, np.append(levels[1:], levels[-1] + 2))
    cuts = np.append(levels[0] - 1, above)
    best = cuts[errors <= errors.min() * (1 + TIED_ERRORS)]
    return float(best[np.argmin(np.abs(best))])


def auc(g: ScoreFunction, source: Source) -> float:
    """Return the chance that a positive example outscores a negative one.

    :param g: Maps an (n, d) array to n scores.
    :param source: A two-class dataset, or a finite distribution.
    :returns: The area under the ROC curve, in time O(n log n). The two
        examples are drawn independently, and a tie counts half.

    >>> from ermlab import Dataset, LinearModel
    >>> auc(LinearModel(1), Dataset([1, 2, 2, 3], [-1, -1, 1, 1]))
    0.875
    """
    _, positive, negative = by_point(_scored(g, source))
    if not (positive.any() and negative.any()):
        label = "+1" if positive.any() else "-1"
        raise ValueError(
            "the AUC compares positive examples with negative ones, but "
            f"there is one class: every label is {label}"
        )
    below = np.cumsum(negative)
    beaten = (below - negative / 2) / below[-1]
    return float(np.average(beaten, weights=positive))


def midway(low: Array, high: Array) -> Array:
    """Return the middle, or the next float if that would round to `low`."""
    return np.maximum(low / 2 + high / 2, np.nextafter(low, np.inf))


def _scored(g: ScoreFunction, source: Any) -> Outcomes:
    """Return a source's outcomes, with each point replaced by its score."""
    examples = outcomes(source)
    scores = _scores(g, examples.points, source)
    require_aligned(**{"X": examples.points, "g(X)": scores})
    return examples._replace(points=as_vector(scores, "g(X)"))


def _has_many_classes(source: object) -> bool:
    return isinstance(source, Examples) and hasattr(source, "classes")


def _class_scores(g: ScoreFunction, data: Any) -> tuple[Array, Any, Array]:
    """Return each row's scores, its label's column among them, and weight.

    A test set may lack some of the model's classes, so labels are matched by
    name. One that the model lacks has the column -1.
    """
    classes = np.asarray(getattr(g, "classes", data.classes)).tolist()
    column = {label: j for j, label in enumerate(classes)}
    index = np.array([column.get(c, -1) for c in data.classes.tolist()])
    if index.max() < 0:
        raise ValueError(
            f"the data has none of the model's classes, {classes[:10]}"
        )
    scores = as_matrix(_scores(g, data.X, data), "g(X)")
    if scores.shape != (len(data), len(classes)):
        raise ValueError(
            "g(X) needs a score for each row and class, with shape "
            f"{(len(data), len(classes))}, not {scores.shape}"
        )
    weight = relative_weights(data)
    counts = weight > 0
    return scores[counts], index[data.index[counts]], weight[counts]


def _scores(g: ScoreFunction, points: Array, source: Source) -> ArrayLike:
    if not callable(g):
        raise TypeError(f"g must be a function of X, not {type(g).__name__}")
    require_same_columns(getattr(g, "columns", None), source.columns)
    return g(points)
