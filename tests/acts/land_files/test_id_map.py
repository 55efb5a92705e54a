import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acts.land_format.id_map import IdMap

KEYS = st.sampled_from([1, "1", "01", "1e3", 1000, 2**70, "", "a", "A", "\0", "\ud800", "é"])


@given(st.lists(st.tuples(KEYS, st.sampled_from([None, 0, 7, "7", "007"]))))
def test_it_behaves_as_a_dict(changes):
    ids, plain = IdMap(), {}
    for key, value in changes:
        if value is None:
            assert ids.pop(key, None) == plain.pop(key, None)
        else:
            ids[key] = plain[key] = value
        assert len(ids) == len(plain)
    assert list(ids.items()) == list(plain.items())
    with pytest.raises(KeyError):
        del ids["absent"]


def test_its_ids_are_not_held_as_python_objects():
    ids = IdMap()
    tracemalloc.start()
    try:
        ids.update((f"{number:040}", number) for number in range(20_000))
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert ids[f"{19_999:040}"] == 19_999
    assert held < 200_000
