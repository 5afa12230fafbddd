import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline import CutlineError, Undefined
from cutline.formatting import amount, counted, distinct, listing, num, pct, short

seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("function", "arguments", "text"),
    [
        (num, [1179], "1,179"),
        (num, [np.int64(1179), 1], "1,179.0"),
        (num, [1179.0], "1,179"),
        (num, [0.31], "0.310"),
        (num, [18 / 32], "0.562"),
        (num, [-0.0, 2], "0.00"),
        (num, [0.0004, 2], "0.0004"),
        (num, [0.9996, 2], "0.9996"),
        (num, [1 - 1e-15, 2], "1.00"),
        (num, [3e-20], "3.0e-20"),
        (num, [-math.inf], "-∞"),
        (num, [None], "not defined"),
        (num, [pd.NA], "not defined"),
        (pct, [18 / 32, 1], "56.2%"),
        (pct, [0.999], "99.9%"),
        (pct, [0.0004], "0.04%"),
        (pct, [1], "100%"),
        (pct, [Undefined("nothing is flagged")], "not defined (nothing is flagged)"),
        (amount, [81.2], "81.2"),
        (amount, [0.1 * 3 * 10], "3"),
        (short, [0.25], "0.25"),
        (short, [12345.6], "12,346"),
        (short, [0.99996], "0.99996"),
        (counted, [1, "ticket"], "1 ticket"),
        (counted, [1200, "query", "queries"], "1,200 queries"),
        (listing, [[]], ""),
        (listing, [["a"]], "a"),
        (listing, [["a", "b", 3], "or"], "a, b or 3"),
    ],
)
def test_spelling(function, arguments, text):
    assert function(*arguments) == text


@pytest.mark.parametrize("value", ["0.5", [1], np.array([1, 2]), pd.Series([1])])
def test_only_one_number_can_be_formatted(value):
    with pytest.raises(CutlineError, match="Expected one number"):
        num(value)


@seeded
@given(st.floats(1e-300, 1 - 1e-11), st.integers(0, 4))
def test_rounding_never_claims_none_or_all(share, digits):
    assert 0 < float(num(share, digits)) < 1
    assert 0 < float(pct(share, digits).rstrip("%")) < 100
    assert abs(float(num(share, digits)) - share) <= 0.5 * 10**-digits + 1e-15


@seeded
@given(st.lists(st.floats(allow_nan=False) | st.floats(999, 1001) | st.floats(0.999, 1), unique=True))
def test_different_cut_offs_are_spelt_differently(values):
    assert len(set(distinct(values))) == len(values)
