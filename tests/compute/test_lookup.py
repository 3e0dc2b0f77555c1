import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hmm_tui.compute.lookup import ABSENT, Index, place_in


@given(st.data(), st.sampled_from([1, 2, 7, 64, 1000, 2**45]))
def test_an_index_finds_what_a_list_does(data, below):
    some = st.sets(st.integers(0, below - 1), max_size=40)
    numbers = sorted(data.draw(some))
    index = Index.of(np.array(numbers, dtype=np.int64), below)
    for number in {0, below - 1, *numbers, *data.draw(some)}:
        assert place_in(index, number) == (numbers.index(number) if number in numbers else ABSENT)
