"""Turn what a reader passes into float arrays, or say what is wrong.

Rows and columns in messages are counted from 0, as Python counts them.
"""

import math
import sys
from collections.abc import Hashable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Columns = tuple[Hashable, ...] | None

MOST_NUMBERS = 10**9  # in a result: 8 GB of floats
# How far from 1 rounding may leave the total mass, in float64 and in float32.
MASS_TOLERANCE, SINGLE_MASS_TOLERANCE = 1e-9, 1e-6
_EXACT_INTEGERS = 2**53  # a float holds every integer below this


def as_number(
    value: Any, name: str, low: float = -math.inf, high: float = math.inf
) -> float:
    """Return one finite number in [low, high] as a Python float."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    try:
        number = float(value)
    except OverflowError as error:
        raise ValueError(f"{name} is too large for a float") from error
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, not {number}")
    if not low <= number <= high:
        raise ValueError(f"{name} must lie in [{low}, {high}], not {value}")
    return number


def as_positive(value: Any, name: str, high: float = math.inf) -> float:
    """Return one finite number in (0, high] as a Python float."""
    if as_number(value, name) <= 0:
        raise ValueError(f"{name} must be positive, not {value}")
    return as_number(value, name, 0, high)


def as_numbers(
    values: Any, name: str, low: float = -math.inf, high: float = math.inf
) -> Array:
    """Return an array of any shape whose entries lie in [low, high]."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real numbers, not {values!r}")
    outside = np.flatnonzero(~((low <= array) & (array <= high)))
    if outside.size:
        place = f" in row {outside[0]}" if array.ndim == 1 else ""
        raise ValueError(
            f"{name} must lie in [{low}, {high}], "
            f"not {array.flat[outside[0]]}{place}"
        )
    return array.astype(float, copy=False)


def like(values: Array) -> Any:
    """Return a float for a number, and an array for an array."""
    return values if np.ndim(values) else float(values)


def as_count(value: Any, name: str, most: float = math.inf) -> int:
    """Return a whole number from 1 to ``most``."""
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    if int(value) > most:
        raise ValueError(f"{name} must be at most {most:,}, not {value:,}")
    return int(value)


def require_rng(rng: Any) -> None:
    """Refuse a bare seed: reusing one would repeat the same draws."""
    if not isinstance(rng, np.random.Generator):
        raise TypeError(
            f"rng must come from np.random.default_rng(seed), not {rng!r}"
        )


def as_matrix(table: Any, name: str) -> Array:
    """Return a read-only (n, d) copy. A flat list is n rows of one number."""
    if hasattr(table, "toarray"):
        raise TypeError(f"{name} is sparse; pass {name}.toarray()")
    columns = columns_of(table)
    try:
        cells = np.asarray(_without_mixed_dtypes(table))
    except ValueError as error:
        raise ValueError(f"the rows of {name} differ in length") from error
    if cells.ndim not in (1, 2) or cells.size == 0:
        raise ValueError(
            f"{name} must be a list or a table with at least one row and "
            f"one column, but has shape {cells.shape}"
        )
    if cells.dtype.kind in "mM":
        raise TypeError(f"{name} holds dates or durations, not numbers")
    # Past 2**53 a float may not be the integer that it was made from.
    made_of_floats = cells is table and cells.dtype == float
    limit = math.inf if made_of_floats else _EXACT_INTEGERS
    numeric = cells.dtype.kind in "biuf" and not np.ma.is_masked(table)
    matrix = np.array(cells if numeric else np.nan, dtype=float, order="C")
    # One pass clears ordinary input. NaN fails the comparison.
    if not np.vdot(matrix, matrix) < limit**2:
        suspect = np.broadcast_to(~(np.abs(matrix) < limit), cells.shape)
        entries = _as_objects(table).reshape(len(cells), -1)
        _require_numbers(entries, suspect, name, columns)
        matrix = np.array(cells, dtype=float, order="C")
    matrix.flags.writeable = False
    return matrix.reshape(len(matrix), -1)


def as_vector(values: Any, name: str) -> Array:
    """Return a read-only flat copy of a list or a single column."""
    matrix = as_matrix(values, name)
    if matrix.shape[1] != 1:
        raise ValueError(
            f"{name} must be a flat list or one column, "
            f"but has shape {matrix.shape}"
        )
    return matrix[:, 0]


def as_weights(weights: Any, name: str) -> Array:
    """Return a read-only vector of weights, none negative and not all 0."""
    vector = as_numbers(as_vector(weights, name), name, low=0)
    if not vector.any():
        raise ValueError(f"{name} are all zero, which leaves no example")
    return vector


def as_distribution(values: Any, name: str) -> Array:
    """Return a read-only vector of probabilities that sum to 1."""
    vector = as_numbers(as_vector(values, name), name, 0, 1)
    total, single = vector.sum(), np.asarray(values).dtype == np.float32
    if abs(total - 1) > (SINGLE_MASS_TOLERANCE if single else MASS_TOLERANCE):
        raise ValueError(f"{name} must sum to 1, not {total:.12g}")
    return as_vector(vector / total, name) if single else vector


def as_list(labels: Any) -> list[Any]:
    """Return a column's entries, each of the type that it has."""
    return _as_objects(labels).ravel().tolist()


def distinct_labels(labels: list[Any]) -> list[Any]:
    """Return each label once, or name the first row that has none."""
    found = list(dict.fromkeys(labels))
    if any(map(_is_missing, found)):
        row = [_is_missing(label) for label in labels].index(True)
        raise ValueError(f"y has no label in row {row}")
    return found


def classes_of(labels: list[Any], stated: Any) -> list[Any]:
    """Return two or more distinct labels in order, or say what is wrong."""
    found = dict.fromkeys(distinct_labels(labels))
    if stated is not None:
        expected = dict.fromkeys(as_list(stated))
        if extra := [label for label in found if label not in expected]:
            raise ValueError(f"the label {extra[0]!r} is not in classes")
        if empty := [label for label in expected if label not in found]:
            raise ValueError(f"the class {empty[0]!r} has no rows")
    elif doubts := _spellings(list(found)):
        raise ValueError(
            f"y is ambiguous{doubts}. Spell them alike, or list them all "
            "in classes= to keep them apart"
        )
    if len(found) < 2:
        raise ValueError(
            f"y has only one class, {labels[0]!r}, and needs at least two"
        )
    try:
        return sorted(found)
    except TypeError as error:
        raise TypeError(f"the labels of y can't be sorted: {error}") from error


def as_labels(labels: Any, positive: Hashable) -> Array:
    """Return read-only labels of -1 and +1, with +1 for `positive`."""
    if not isinstance(positive, Hashable) and np.ndim(positive):
        raise TypeError(
            "positive must be one label, not several; to weight the rows, "
            "write weights="
        )
    # One pass clears an ordinary array of -1 and +1.
    numeric = type(labels) is np.ndarray and labels.dtype.kind in "if"
    if numeric and positive is None and np.all(np.abs(labels) == 1):
        return as_vector(labels, "y")
    cells = as_list(labels)
    found = distinct_labels(cells)
    listed = ", ".join(map(repr, found[:10])) + ", ..." * (len(found) > 10)
    if len(found) > 2:
        raise ValueError(
            f"y must have two labels, not {len(found)}: {listed}"
            + _spellings(found)
        )
    if positive is None and not set(found) <= {-1, 1}:
        raise ValueError(
            f"y has the labels {listed} rather than -1 and +1; "
            "pass positive= to say which one is +1"
        )
    if positive is not None and positive not in found:
        raise ValueError(
            f"positive={positive!r} is not among the labels of y: {listed}"
        )
    wanted = 1 if positive is None else positive
    y = np.array([1.0 if cell == wanted else -1.0 for cell in cells])
    y.flags.writeable = False
    return y


def require_aligned(**parts: Any) -> None:
    """Require one entry of each later part for every row of the first."""
    shapes = {name: _shape(part, name) for name, part in parts.items()}
    first, *others = parts
    rows = shapes[first][0]
    for name in others:
        if shapes[name] not in ((rows,), (rows, 1)):
            raise ValueError(
                f"{name} needs one entry for each row of {first}, but "
                f"{first} has shape {shapes[first]} and {name} has shape "
                f"{shapes[name]}"
            )
    # pandas matches rows by index and we by position; both must agree.
    indexed = [name for name in parts if hasattr(parts[name], "iloc")]
    for a, b in zip(indexed, indexed[1:]):
        if not parts[a].index.equals(parts[b].index):
            raise ValueError(
                f"{a} and {b} have different pandas indexes; reorder with "
                f"{b}.loc[{a}.index], or pair by position with {b}.to_numpy()"
            )


def columns_of(table: Any) -> Columns:
    """Return a frame's column names, or None if it has none."""
    frame = as_frame(table)
    named = table if frame is None else frame
    return tuple(named.columns) if hasattr(named, "columns") else None


def as_frame(table: Any) -> nw.DataFrame[Any] | None:
    """Wrap a frame of polars, pyarrow or any library but pandas.

    NumPy reads a pandas frame rightly by itself, repeated names included.
    """
    if isinstance(table, np.ndarray | list) or hasattr(table, "iloc"):
        return None
    frame = nw.from_native(table, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("this frame is lazy; collect its rows first")
    return frame if isinstance(frame, nw.DataFrame) else None


def _without_mixed_dtypes(table: Any) -> Any:
    """NumPy would make objects of bools beside floats, or numbers of dates."""
    if (frame := as_frame(table)) is not None:
        kinds = frame.schema.dtypes()
        if all(
            t.is_float() or t.is_integer() or t == nw.Boolean for t in kinds
        ):
            return np.array(
                [c.to_numpy() for c in frame.iter_columns()], float
            ).T
        return _as_objects(table)
    is_frame = hasattr(table, "iloc") and hasattr(table, "columns")
    if is_frame and all(dtype.kind in "biuf" for dtype in table.dtypes):
        return table.astype(float)
    return table


def _spellings(labels: list[Any]) -> str:
    """Point out labels that are one word, written in several ways."""
    words: dict[str, list[Any]] = {}
    for label in labels:
        words.setdefault(str(label).strip().casefold(), []).append(label)
    return "".join(
        f"; {', '.join(map(repr, ways))} are spellings of one label"
        for ways in list(words.values())[:10]
        if len(ways) > 1
    )


def _shape(part: Any, name: str) -> tuple[int, ...]:
    try:
        return np.shape(part)
    except ValueError as error:
        raise ValueError(f"the rows of {name} differ in length") from error


def _as_objects(values: Any) -> NDArray[np.object_]:
    """Keep each entry as it is; NumPy would make text of [1, "a"]."""
    if (frame := as_frame(values)) is not None:
        values = frame.rows()
    elif np.ma.isMaskedArray(values):
        values = values.tolist()  # masked entries become None
    elif hasattr(values, "astype"):
        values = values.astype(object)
    return np.array(values, dtype=object)


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    # NaN differs from itself, and pandas' NA answers neither yes nor no.
    return cell is None or str(cell == cell) != "True"


def _fault(cell: Any) -> str | None:
    """Say why a cell can't be a float, if it can't."""
    if _is_missing(cell):
        what = f"the blank text {cell!r}" if isinstance(cell, str) else "NaN"
        return f"a missing value ({what})"
    if not issubclass(type(cell), Real | Decimal | np.bool_):
        return f"{cell!r}, which is not a number,"
    if not abs(cell) < math.inf:
        return "an infinite value"
    if abs(int(cell)) > sys.float_info.max:
        return "a number too large for a float"
    if isinstance(cell, Integral) and float(cell) != int(cell):
        return f"{cell}, which a float would round,"
    return None


def _require_numbers(
    cells: NDArray[np.object_], suspect: Mask, name: str, columns: Columns
) -> None:
    places = map(tuple, np.argwhere(suspect.reshape(cells.shape)).tolist())
    faults = [at for at in places if _fault(cells[at])]
    if not faults:
        return
    # One stray "?" turns a CSV's whole column into text: name the "?".
    row, column = min(faults, key=lambda at: _is_numeral(cells[at]))
    place = f"row {row}"
    if columns or cells.shape[1] > 1:
        place += f", column {columns[column] if columns else column!r}"
    raise ValueError(f"{name} has {_fault(cells[row, column])} in {place}")


def _is_numeral(cell: Any) -> bool:
    """Tell whether a cell is text that spells a number."""
    try:
        return isinstance(cell, str) and math.isfinite(float(cell))
    except ValueError:
        return False
