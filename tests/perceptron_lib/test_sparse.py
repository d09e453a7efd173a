from collections import defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from perceptron_lib import sparse_dot, sparse_update, update_vector

vectors = st.dictionaries(st.integers(0, 5), st.integers(-9, 9))


def dense(vector):
    return np.array([vector.get(j, 0) for j in range(6)])


@given(vectors, vectors)
def test_sparse_arithmetic_equals_dense(u, v):
    assert sparse_dot(u, v) == dense(u) @ dense(v)
    assert (dense(update_vector(u, v)) == dense(u) - dense(v)).all()
    expected = dense(u) + 0.5 * dense(v)
    sparse_update(u, v, 0.5)
    assert (dense(u) == expected).all()


def test_reading_does_not_grow_a_defaultdict():
    theta = defaultdict(float)
    assert sparse_dot(theta, {"a": 1}) == 0
    assert not theta
