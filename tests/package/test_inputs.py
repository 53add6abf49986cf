"""Input as people have it gives the plain meaning, or names its fault."""

import dataclasses
import io
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ermlab as el

X = [[1, 2], [3, 4], [5, 6]]
Y = [1, -1, 1]
FRAME = pd.DataFrame(X, columns=["age", "dose"])


def csv(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize(
    "table",
    [
        X,
        FRAME,
        FRAME.astype("Int64"),
        FRAME.astype("category"),
        FRAME.astype({"age": "float32", "dose": object}),
        np.asfortranarray(X),
        np.ma.array(X),
        [[Fraction(1), Decimal(2)], (3.0, np.int8(4)), np.array([5, 6])],
        [[np.True_, Fraction(2)], [3, 4], [5, 6]],
        *(np.array(X, dtype=t) for t in ("u1", "i2", "f2", ">f4", "g")),
    ],
)
def test_every_numeric_table_means_the_same(table):
    data = el.Dataset(table, Y)
    assert data.X.dtype == float and data.X.tolist() == X
    assert data.X.flags.c_contiguous  # the layout decides how sums round


@pytest.mark.parametrize(
    "labels, positive",
    [
        (Y, None),
        (np.array(Y, dtype="f4")[:, None], None),
        (pd.DataFrame(Y), None),
        ([1, 0, 1], 1),
        ([0, 1, 0], 0),
        ([-1, 1, -1], -1),
        ([False, True, False], False),
        (np.array([-1, 1, -1]), -1),
        (["yes", "no", "yes"], "yes"),
        (np.array(["yes", "no", "yes"]), "yes"),
        (np.array(Y, dtype=object), None),
        ([1, "1", 1], 1),
        (pd.Series(["b", "a", "b"], dtype="category"), "b"),
        (pd.Series([True, False, True], dtype="boolean"), True),
    ],
)
def test_any_two_labels(labels, positive):
    assert el.Dataset(FRAME, labels, positive=positive).y.tolist() == Y


@pytest.mark.parametrize(
    "labels, positive, message",
    [
        ([0, 1, 0], None, "labels 0, 1 .*pass positive="),
        (np.array([2, -2, 2]), None, "labels 2, -2 .*pass positive="),
        (np.array(["a", "b", "a"]), None, "labels 'a', 'b' .*pass positive="),
        (["a", "b", "c"], "a", "two labels, not 3: 'a', 'b', 'c'$"),
        (["yes", "no", "no"], "Yes", "'Yes' is not among.*'yes', 'no'"),
        ([1, np.nan, -1], None, "no label in row 1"),
        (["a", "b", np.nan], "a", "no label in row 2"),
        ([None, "a", "b"], "a", "no label in row 0"),
        (["a", " ", "a"], "a", "no label in row 1"),
        (pd.Series([1, pd.NA, 1], dtype="Int64"), 1, "no label in row 1"),
        (np.ma.array(Y, mask=[0, 0, 1]), None, "no label in row 2"),
        ([1, -1], None, r"\(3, 2\) and y has shape \(2,\)"),
        ([Y], None, r"\(3, 2\) and y has shape \(1, 3\)"),
        ([1, [1, 1], 1], None, "rows of y differ"),
        (1, None, r"\(3, 2\) and y has shape \(\)"),
        (pd.Series(Y, index=[2, 1, 0]), None, "different pandas indexes"),
    ],
)
def test_bad_labels_are_named(labels, positive, message):
    with pytest.raises(ValueError, match=message):
        el.Dataset(FRAME, labels, positive=positive)


def test_a_long_list_of_labels_is_cut_short():
    with pytest.raises(ValueError, match=r"not 11: 0, 1, .* 9, \.\.\.$"):
        el.Dataset(range(11), range(11))
    with pytest.raises(ValueError, match="not 10: 0, 1, .* 9$"):
        el.Dataset(range(10), range(10))


@pytest.mark.parametrize(
    "table, message",
    [
        ([[1, 2], [3, np.nan]], "missing value.* row 1, column 1"),
        ([[1, 2], [-np.inf, 4]], "infinite value in row 1, column 0"),
        ([np.inf, 4], "infinite value in row 0$"),
        ([1, None], "missing value.* row 1$"),
        (np.ma.array([1, 2], mask=[1, 0]), "missing value.* row 0"),
        (csv("a,b\n1,2\n,4"), "missing value.* row 1, column 'a'"),
        (csv("a,b\n1,2\n3,?"), r"'\?', which is not a number.* column 'b'"),
        (csv("a;b\n1;2\n3;4"), "'1;2'.* row 0, column 'a;b'"),
        (csv('a,b\n1,"2,5"\n3,4'), "'2,5'.* row 0, column 'b'"),
        (["1", "2"], "'1', which is not a number"),
        ([1, 2j], "which is not a number"),
        ([0.5, 2**53 + 1], "9007199254740993, which a float would round"),
        ([0.5, -(2**53) - 1], "which a float would round, in row 1"),
        (np.array([0, 2**53 + 1]), "which a float would round, in row 1"),
        ([0, 10**400], "^X has a number too large for a float in row 1"),
        ([0, Decimal("-1e400")], "too large for a float in row 1"),
        ([0, Fraction(10**400, 3)], "too large for a float in row 1"),
        (pd.DataFrame({"a": [0.5, 1], "b": [0, 2**53 + 1]}), "would round"),
        ([[1, 2], [3]], "rows of X differ in length"),
        ([], r"at least one row.* \(0,\)"),
        (np.zeros((2, 0)), r"\(2, 0\)"),
        (np.zeros((2, 2, 2)), r"\(2, 2, 2\)"),
        (sparse.eye(2), r"sparse; pass X.toarray\(\)"),
        (np.array(["2020", "2021"], dtype="M8[ns]"), "dates"),
        (np.array([1, 2], dtype="m8[ns]"), "durations"),
    ],
)
def test_bad_features_are_named(table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        el.Dataset(table, [1, -1])


def test_huge_exact_numbers_are_kept():
    values = [2**60, np.finfo(float).max]
    assert el.Dataset(values, [1, -1]).X[:, 0].tolist() == values


def test_a_dataset_cannot_be_changed_behind_its_back():
    table, labels = np.array(X, dtype=float), np.array(Y, dtype=float)
    data = el.Dataset(table, labels)
    table[:], labels[:] = 0, 0
    assert data.X.tolist() == X and data.y.tolist() == Y
    for array in (data.X, data.y, el.Dataset(X, Y).y):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        data.X = table


@pytest.mark.parametrize(
    "mass, eta, message",
    [
        ([0.5, 0.6], [0, 1], "mass must sum to 1, not 1.1"),
        ([0.5, 0.499999], [0, 1], "mass must sum to 1"),
        ([-0.5, 1.5], [0, 1], r"mass must lie in \[0, 1\].* -0.5 in row 0"),
        ([0.5, 0.5], [0, 1.5], r"eta must lie in \[0, 1\].* 1.5 in row 1"),
        ([0.5, 0.5], [np.nan, 1], "eta has a missing value"),
        ([0.5, 0.5], 0.5, r"eta has shape \(\)"),
        ([1], [0, 1], r"mass has shape \(1,\)"),
    ],
)
def test_bad_distributions_are_named(mass, eta, message):
    with pytest.raises(ValueError, match=message):
        el.FiniteDistribution([0, 1], mass, eta)


def test_masses_in_single_precision_sum_to_1_as_well_as_they_can():
    dist = el.FiniteDistribution([0, 1, 2], np.float32([1 / 3] * 3), [0, 1, 1])
    assert dist.mass == pytest.approx([1 / 3] * 3, rel=1e-12)
    assert len(dist.sample(5, np.random.default_rng(0))) == 5
    with pytest.raises(ValueError, match="mass must sum to 1, not 0.999"):
        el.FiniteDistribution([0, 1, 2], np.float32([0.333] * 3), [0, 1, 1])


def test_a_distribution_cannot_be_changed_once_it_is_checked():
    dist = el.FiniteDistribution([0, 1], [0.5, 0.5], [0, 1])
    for array in (dist.points, dist.mass, dist.eta):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 2


@pytest.mark.parametrize(
    "eta, error, message",
    [
        ([0, 2], ValueError, "not 2 in row 1$"),
        ([[0, 2]], ValueError, "not 2$"),
        (2, ValueError, "not 2$"),
        ("0.5", TypeError, "^eta must be real numbers, not '0.5'"),
    ],
)
def test_a_bad_entry_is_named_with_its_row_only_in_a_list(eta, error, message):
    with pytest.raises(error, match=message):
        el.calibration.conditional_risk(el.losses.hinge, eta, 0)


def test_bad_points_are_named():
    with pytest.raises(ValueError, match="^points has a missing value"):
        el.FiniteDistribution([0, np.nan], [0.5, 0.5], [0, 1])
    with pytest.raises(ValueError, match="one entry for each row of points"):
        el.FiniteDistribution([0, 1, 2], [0.5, 0.5], [0, 1])
    with pytest.raises(ValueError, match="^X has a missing value"):
        el.LinearModel(1)([0, np.nan])


def test_a_sample_follows_its_distribution():
    dist = el.FiniteDistribution([0, 1, 2], [0.2, 0.8, 0], [0.9, 0.25, 1])
    data = dist.sample(40_000, np.random.default_rng(0))
    at_one = data.X[:, 0] == 1
    assert len(data) == 40_000 and data.X.max() == 1
    assert at_one.mean() == pytest.approx(0.8, abs=0.01)
    assert data.y[at_one].mean() == pytest.approx(-0.5, abs=0.02)
    assert data.y[~at_one].mean() == pytest.approx(0.8, abs=0.02)
    assert len(dist.sample(1, np.random.default_rng(0))) == 1
    with pytest.raises(TypeError, match="rng must come from"):
        dist.sample(5, 0)
    with pytest.raises(ValueError, match="n must be at least 1"):
        dist.sample(0, np.random.default_rng(0))
    with pytest.raises(TypeError, match="n must be a whole number"):
        dist.sample(2.5, np.random.default_rng(0))


def test_a_point_listed_twice_gets_one_label():
    dist = el.FiniteDistribution([0.0, -0.0], [0.25, 0.75], [1, 0])
    assert dist.bayes_error == 0.25


def test_points_are_the_same_only_if_every_feature_is():
    points = [[0, 1], [1, 0], [0, 0], [0, 1]]
    dist = el.FiniteDistribution(
        points, [0.125, 0.25, 0.25, 0.375], [1, 1, 0, 0]
    )
    assert dist.bayes_error == 0.125


def test_mass_that_is_off_by_rounding_is_rescaled():
    dist = el.FiniteDistribution([0, 1], [0.5, 0.5 + 5e-10], [0.5, 0.5])
    assert dist.bayes_error == pytest.approx(0.5, abs=1e-14)


def test_a_model_reads_flat_input_in_the_only_way_that_fits():
    assert el.LinearModel(2, 1)([0, 1, 2]).tolist() == [1, 3, 5]
    assert el.LinearModel([1, 2])([3, 4]).tolist() == [11]
    with pytest.raises(ValueError, match=r"\(3,\), but the model has d = 2"):
        el.LinearModel([1, 2])([1, 2, 3])
    with pytest.raises(ValueError, match=r"w must be a flat.* \(3, 2\)"):
        el.LinearModel(X)
    with pytest.raises(ValueError, match="b must be finite"):
        el.LinearModel([1], np.nan)
    with pytest.raises(TypeError, match="b must be a number"):
        el.LinearModel([1], "0")


def test_a_fitted_model_refuses_reordered_columns():
    model = el.fit(el.losses.squared, el.Dataset(FRAME, Y), lam=1).model
    assert model(FRAME).tolist() == model(X).tolist()
    swapped = FRAME[["dose", "age"]]
    message = r"\['age', 'dose'\], but was given \['dose', 'age'\]"
    with pytest.raises(ValueError, match=message):
        model.predict(swapped)
    with pytest.raises(ValueError, match=message):
        el.error_rate(model, el.Dataset(swapped, Y))
    dist = el.FiniteDistribution(swapped, [1, 0, 0], [1, 1, 1])
    sample = dist.sample(2, np.random.default_rng(0))
    for source in (dist, sample):
        with pytest.raises(ValueError, match=message):
            el.error_rate(model, source)


def test_objects_print_in_one_line():
    assert repr(el.Dataset(X, Y)) == "Dataset(n=3, d=2, 2 positive)"
    dist = el.FiniteDistribution(X, [1, 0, 0], [1, 1, 1])
    assert repr(dist) == "FiniteDistribution(3 points, d=2)"
    assert repr(el.LinearModel(-0.0, -0.0)) == "LinearModel(w=[0], b=0)"
    long = "LinearModel(w=[0, 1, 2, 3, 4, 5, ...], b=0.5)"
    assert repr(el.LinearModel(range(7), 0.5)) == long
    assert repr(el.LinearModel(range(6), 0.5)) == long.replace(", ...", "")


def test_a_number_too_large_for_a_float_is_named():
    with pytest.raises(ValueError, match="^b is too large for a float$"):
        el.LinearModel(1, 10**400)


@pytest.mark.parametrize("kind", ["linear", "vote"])
def test_a_row_of_a_frame_is_read_by_its_names(kind):
    frame = pd.DataFrame({"dose": [-1, 1], "age": [0, 0]})
    data = el.Dataset(frame, [-1, 1])
    g = el.fit(el.losses.hinge, data, lam=0.1).model
    if kind == "vote":
        g = el.boosting.adaboost(data, 3)
    with pytest.raises(ValueError, match=r"given \['age', 'dose'\]"):
        g(pd.Series({"age": 40, "dose": -2}))
    assert g(pd.Series({"dose": -2, "age": 40})) < 0
    assert g(pd.Series([-2, 40])) < 0


def test_a_stump_reads_a_flat_list_as_a_linear_model_does():
    assert el.boosting.Stump(1, 0, 1)([-1, 2]).tolist() == [1]
    assert el.boosting.Stump(0, 0, 1)([-1, 2]).tolist() == [-1, 1]
    with pytest.raises(ValueError, match="stump reads feature 2"):
        el.boosting.Stump(2, 0, 1)([[1, 2]])


@pytest.mark.parametrize("dtype", [bool, "boolean", "Int64", "uint8"])
def test_a_frame_may_mix_dtypes(dtype):
    flag = pd.Series([1, 0]).astype(dtype)
    frame = pd.DataFrame({"x": [0.5, 1e300], "flag": flag})
    assert el.Dataset(frame, [1, -1]).X.tolist() == [[0.5, 1], [1e300, 0]]


@pytest.mark.parametrize(
    "column, message",
    [
        (pd.array([True, None]), r"\(NaN\) in row 1, column 'b'"),
        ([1, 2**53 + 1], "which a float would round, in row 1"),
        (["1", " "], r"\(the blank text ' '\) in row 1"),
    ],
)
def test_a_fault_in_a_mixed_frame_is_named(column, message):
    frame = pd.DataFrame({"a": [True, False], "b": column})
    with pytest.raises(ValueError, match=message):
        el.Dataset(frame, [1, -1])


def test_spellings_of_one_label_are_named_as_the_cause():
    with pytest.raises(ValueError, match="'yes', 'Yes', 'Yes ' are spellings"):
        el.Dataset([1, 2, 3, 4], ["yes", "Yes", "no", "Yes "], positive="yes")
