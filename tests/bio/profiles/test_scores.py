"""The lattice and the search's kernels, against every path written out and against HMMER."""

import math

import numpy as np
import pytest
from pyhmmer import easel, plan7

import hmm_tui
from hmm_tui.analysis.trellis_steps import TrellisTable, Values
from hmm_tui.bio.profiles.alphabets import DNA, PROTEIN
from hmm_tui.bio.profiles.model import Profile, ScoreCalibration
from hmm_tui.bio.profiles.sampling import draw_background, draw_member
from hmm_tui.bio.profiles.scored_residues import ScoredResidues
from hmm_tui.bio.profiles.scoring import ProfileScorer
from hmm_tui.lattice.inference import log_likelihoods
from hmm_tui.support.arrays import offsets_of


def random_profile(positions, seed, alphabet=DNA, deletes=1):
    random = np.random.default_rng(seed)
    groups = [random.dirichlet(each, positions + 1) for each in ([3, 1, 1], [1, 1], [1, deletes])]
    matches = random.dirichlet(np.ones(len(alphabet.residues)), positions)
    return Profile(
        "random", alphabet, matches, np.hstack(groups), ScoreCalibration(-8, -9, -4, 0.7)
    )


def every_path(profile, letters):
    """Each one's emitting states and probability, by the model's definition (Eddy, 2008)."""
    move = 3 / (len(letters) + 3)

    def steps(kind, k):
        if kind in "NJ":
            return [(kind, 0, 1 - move), ("B", 0, move)]
        if kind == "C":
            return [("C", 0, 1 - move), ("T", 0, move)]
        if kind == "B":
            return [("M", at + 1, entry) for at, entry in enumerate(profile.entries)]
        if kind == "E":
            return [(*step[:2], step[2] / 2) for step in steps("J", 0) + steps("C", 0)]
        mm, mi, md, im, ii, dm, dd = profile.transitions[k]
        onward = {
            "M": [("M", k + 1, mm), ("I", k, mi), ("D", k + 1, md)],
            "I": [("M", k + 1, im), ("I", k, ii)],
            "D": [("M", k + 1, dm), ("D", k + 1, dd)],
        }
        return (onward[kind] if k < len(profile) else []) + ([("E", 0, 1)] if kind != "I" else [])

    def walk(kind, k, path, weight):
        for target, at, step in steps(kind, k):
            if target == "T":
                if len(path) == len(letters):
                    yield path, weight * step
            elif target in "BDE":
                yield from walk(target, at, path, weight * step)
            elif len(path) < len(letters):
                residue = "ACGT".index(letters[len(path)])
                emission = profile.matches[at - 1, residue] if target == "M" else 0.25
                yield from walk(
                    target, at, (*path, f"{target}{at or ''}"), weight * step * emission
                )

    return list(walk("N", 0, (), 1.0))


def forward_bits(profile, residues):
    return ProfileScorer(profile).score_forward(residues, np.array([0]), np.array([len(residues)]))[
        0
    ]


def in_bits(log_likelihood, length):
    null = length * math.log(0.25 * length / (length + 1)) - math.log(length + 1)
    return (log_likelihood - null) / math.log(2)


@pytest.mark.parametrize(("positions", "letters"), [(1, "GAT"), (2, "ACGT"), (4, "TGCA"), (3, "C")])
def test_forward_backward_and_viterbi_agree_with_brute_force(either_way, positions, letters):
    profile, residues = random_profile(positions, positions), DNA.encode(letters.encode())
    paths = every_path(profile, letters)
    total = sum(weight for _, weight in paths)
    posteriors = np.zeros((len(letters), len(profile.labels)))
    for path, weight in paths:
        posteriors[np.arange(len(letters)), list(map(profile.labels.index, path))] += weight / total
    decoding = hmm_tui.Decoding(ScoredResidues(profile, residues))
    assert decoding.trellis.log_likelihood == pytest.approx(math.log(total))
    assert decoding.log_probability == pytest.approx(math.log(max(weight for _, weight in paths)))
    assert decoding.posteriors == pytest.approx(posteriors)
    bits = in_bits(math.log(total), len(letters))
    assert forward_bits(profile, residues) == pytest.approx(bits, abs=1e-4)


@pytest.mark.parametrize("positions", [15, 16, 17, 50, 130])
def test_the_striped_kernel_agrees_with_the_lattice_in_both_directions(either_way, positions):
    profile = random_profile(positions, positions, deletes=30)  # Deletions cross many stripes.
    residues = DNA.encode((profile.consensus[:12] + "AC" + profile.consensus[-12:]).encode())
    expected = log_likelihoods(ScoredResidues(profile, residues).lattice)[0]
    assert forward_bits(profile, residues) == pytest.approx(
        in_bits(expected, len(residues)), abs=1e-3
    )
    scorer = ProfileScorer(profile)
    sweeps = [scorer.sweep(residues, 26, backward=way, cells=False) for way in (False, True)]
    assert sweeps[0].log_odds == pytest.approx(sweeps[1].log_odds, abs=1e-3)


@pytest.mark.parametrize("positions", [5, 127, 128, 200])
def test_the_filter_finds_the_best_ungapped_segment(either_way, positions):
    profile, random = random_profile(positions, 1, PROTEIN), np.random.default_rng(2)
    texts = [draw_background(profile, 290, random) + profile.consensus[-9:], profile.consensus[:7]]
    sequences = [PROTEIN.encode(text.encode()) for text in texts]
    thirds = np.round(3 * profile.match_scores / math.log(2))
    found = ProfileScorer(profile).score_ungapped(
        np.hstack(sequences), offsets_of(map(len, sequences))
    )
    for residues, bits in zip(sequences, found, strict=True):
        row, best, length = np.zeros(positions), 0, len(residues)
        for residue in residues:
            row = np.maximum(np.append(0, row[:-1]) + thirds[residue], 0)
            best = max(best, row.max())
        rest = (3 / (length + 3)) ** 2 / math.e**3 / (positions * (positions + 1))
        null = (length / (length + 1)) ** length / (length + 1)
        assert bits == pytest.approx(best / 3 + math.log2(rest / null))


def test_hmmer_reads_an_exported_profile_and_gives_the_same_bits(rrm, tmp_path):
    random, amino = np.random.default_rng(3), easel.Alphabet.amino()
    sequences = {
        f"s{count}": "XBZU".join(draw_member(rrm, random) for _ in range(count))
        for count in (1, 2, 3, 40)
    }
    with plan7.HMMFile(hmm_tui.save(rrm, tmp_path / "rrm.hmm")) as file:
        theirs = file.read()
    theirs.validate()
    targets = [easel.TextSequence(name=name, sequence=text) for name, text in sequences.items()]
    pipeline = plan7.Pipeline(amino, F1=1, F2=1, F3=1, bias_filter=False, null2=False)
    hits = pipeline.search_hmm(theirs, easel.TextSequenceBlock(targets).digitize(amino))
    ours = rrm.search(sequences, filters=False, bias=False)
    assert [hit.name for hit in ours] == [hit.name for hit in hits] == ["s40", "s3", "s2", "s1"]
    assert [hit.bits for hit in ours] == pytest.approx([hit.score for hit in hits], abs=0.05)
    assert ours[-1].e_value == pytest.approx(hits[-1].evalue, rel=0.05)


@pytest.mark.parametrize("values", Values)
def test_the_trellis_has_silent_rows_whose_arithmetic_gives_each_cell(values):
    decoding = hmm_tui.Decoding(ScoredResidues(random_profile(3, 5), DNA.encode(b"GATC")))
    table = TrellisTable(decoding, values)
    rows = " ".join(table.labels[row] for row in table.rows)
    assert rows == "N M1 I1 M2 I2 D2 M3 D3 E J C B"
    for (position, label), value in np.ndenumerate(table.cells):
        sums = table.arithmetic(position, label)
        scores = [sum(way.factors) for way in sums.ways] or [-np.inf]
        found = scores[0] if sums.takes_largest else np.logaddexp.reduce(scores)
        assert found == pytest.approx(value, abs=1e-9)
