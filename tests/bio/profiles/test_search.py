import csv
import tracemalloc

import numpy as np
import pytest

import hmm_tui
from hmm_tui.bio.profiles.sampling import draw_background, draw_member
from hmm_tui.compute.jit import compiling

FAMILIES = ("fn3", "Pkinase", "RRM_1", "STAS")


@pytest.fixture(autouse=True)
def compiled():
    with compiling(True):
        yield


def read_rows(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_each_domain_is_found_where_it_was_put(rrm):
    random = np.random.default_rng(0)
    flanks = [draw_background(rrm, count, random) for count in (50, 30, 0, 40)]
    [hit] = rrm.search({"three": rrm.consensus.join(flanks)})
    places = [(domain.start, domain.stop) for domain in hit.domains]
    assert np.abs(np.subtract(places, [(50, 121), (151, 222), (222, 293)])).max() <= 2


def test_a_long_insert_leaves_one_domain(rrm):
    insert = draw_background(rrm, 25, np.random.default_rng(0))
    [hit] = rrm.search({"one": rrm.consensus[:45] + insert + rrm.consensus[45:]})
    assert [(domain.start, domain.stop) for domain in hit.domains] == [(0, 96)]


def test_e_values_count_the_chance_hits_at_other_lengths_than_the_calibrations(rrm):
    random = np.random.default_rng(1)
    lengths = random.integers(50, 900, 4_000)
    decoys = {str(at): draw_background(rrm, length, random) for at, length in enumerate(lengths)}
    hits = rrm.search(decoys, evalue=40, filters=False)
    assert 15 <= len(hits) <= 80
    assert hits[0].e_value > 0.02


def test_composition_alone_makes_no_hit():
    random = np.random.default_rng(2)
    root = random.choice(list("KEQ"), 80)
    rows = [np.where(random.random(80) < 0.3, random.permutation(root), root) for _ in range(9)]
    profile = hmm_tui.train_profile({str(at): "".join(row) for at, row in enumerate(rows[:8])})
    targets = {"member": "".join(rows[8]), "shuffled": "".join(random.permutation(root))}
    assert len(profile.search(targets, evalue=1e-4, bias=False)) == 2
    assert [hit.name for hit in profile.search(targets, evalue=1e-4)] == ["member"]


def test_dna_is_searched_on_both_strands_of_a_long_record():
    random = np.random.default_rng(3)
    motif, *flanks = ("".join(random.choice(list("ACGT"), size)) for size in (60, *[200_000] * 3))
    profile = hmm_tui.train_profile({"a": motif, "b": motif})
    reverse = motif[::-1].translate(str.maketrans("ACGT", "TGCA"))
    [hit] = profile.search({"genome": flanks[0] + motif + flanks[1] + reverse + flanks[2]})
    assert [domain.strand for domain in hit.domains] == ["+", "-"]
    assert [domain.start for domain in hit.domains] == pytest.approx([200_000, 400_060], abs=2)


def test_memory_stays_below_the_files_size_and_no_record_is_lost(rrm, tmp_path):
    random, path = np.random.default_rng(4), tmp_path / "large.fa"
    decoys = "".join(f">d{at}\n{draw_background(rrm, 300, random)}\n" for at in range(1_000))
    path.write_text("".join(f"{decoys}>m{at}\n{draw_member(rrm, random)}\n" for at in range(60)))
    rrm.search({"first": rrm.consensus})
    tracemalloc.start()
    hits = rrm.search(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2
    assert sum(hit.name[0] == "m" for hit in hits) == 60


@pytest.mark.parametrize("family", FAMILIES)
def test_hmmers_profiles_give_hmmers_bits(public, family):
    profile = hmm_tui.load(public / family / "train.hmm")
    hits = profile.search(public / "targets.fasta.gz", evalue=11, filters=False, bias=False)
    ours = {hit.name: hit.bits for hit in hits}
    rows = [row for row in read_rows(public / "reference_scores.tsv") if row["family"] == family]
    expected = [float(row["bits"]) for row in rows]
    assert [ours[row["target"]] for row in rows] == pytest.approx(expected, abs=0.1)


def test_sevenless_has_its_seven_fibronectin_domains(public):
    [hit] = hmm_tui.load(public / "originals/fn3.hmm").search(public / "originals/7LESS_DROME")
    starts = [437, 826, 1203, 1304, 1799, 1901, 1993]
    assert [domain.start + 1 for domain in hit.domains] == pytest.approx(starts, abs=2)


@pytest.mark.parametrize(("family", "hmmers"), list(zip(FAMILIES, (66, 19, 26, 48), strict=True)))
def test_a_built_profile_finds_as_many_remote_members_as_hmmer(public, family, hmmers):
    family_of = {row["target"]: row["family"] for row in read_rows(public / "members.tsv")}
    profile = hmm_tui.train_profile(public / family / "train.sto")
    found = [
        family_of.get(hit.name) for hit in profile.search(public / "targets.fasta.gz", evalue=0.01)
    ]
    assert found.count(family) >= hmmers
    assert None not in found
