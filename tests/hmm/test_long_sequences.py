import numpy as np
import pytest

from hmm_tui.hmm import decoding, long_sequences
from hmm_tui.hmm.chain import Chain
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import Sequences

CHAINS = {
    "plain": Chain([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]]),
    "one way, with an end": Chain([1, 0], [[0.9, 0.09], [0, 0.8]], [0.01, 0.2]),
    "minimum stay": Chain([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]]).with_min_stay(3),
}


@pytest.mark.parametrize("chain", CHAINS.values(), ids=CHAINS)
def test_blocks_give_what_the_whole_table_does(chain, monkeypatch):
    hmm = HMM.from_chain(chain, Gaussian([0, 1], [1, 1]))
    data = Sequences.single(np.random.default_rng(0).normal(np.arange(431) // 200 % 2))
    whole = hmm.decode_sequences(data)
    monkeypatch.setattr(decoding, "LONG_CELLS", 0)
    monkeypatch.setattr(long_sequences, "_BLOCK_CELLS", 1)
    blocks = hmm.decode_sequences(data)
    assert blocks.confidence == pytest.approx(whole.confidence, abs=1e-9)
    assert blocks.log_likelihoods == pytest.approx(whole.log_likelihoods)
