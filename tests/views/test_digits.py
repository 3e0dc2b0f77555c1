import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from hmm_tui.views.digits import format_product, format_score


def test_a_round_number_is_spelt_as_written():
    spelt = [format_score(math.log(x), 4) for x in (0.6, 1, 0.0384, 3.004e-8, 120, 2.5e9)]
    assert spelt == ["0.6", "1", "0.0384", "3.004e-8", "120", "2.5e9"]
    assert format_score(-math.inf, 4) == "0"
    assert format_score(math.log(0.0375), 2) == "0.038"


@given(st.lists(st.floats(-30, 3), min_size=1, max_size=3), st.integers(1, 8))
def test_the_factors_shown_multiply_to_the_product_shown(logs, digits):
    *factors, product = map(Fraction, format_product(logs, digits))
    last_place = Fraction(10) ** (math.floor(math.log10(product)) - digits + 1)
    assert abs(math.prod(factors) - product) <= last_place * Fraction(501, 1000)
