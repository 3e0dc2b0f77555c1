import gzip
import io

import numpy as np
import pytest
from pyhmmer import easel

import hmm_tui
from hmm_tui.bio.profiles.frontend.suitability import is_alignment
from hmm_tui.formats.folders import BUNDLED_MODELS, sample_path
from hmm_tui.formats.text_source import TextSource

PROTEINS, FAMILY = sample_path("synthetic-proteins.fa"), sample_path("synthetic-family.sto")
HMMER_TEXT = (BUNDLED_MODELS / "rrm.hmm").read_text()
# Durbin and others, figure 5.3.
GLOBINS = ["VGA--HAGEY", "V----NVDEV", "VEA--DVAGH", "VKG------D", "VYS--TYETS", "FNA--NIPKH"]
GLOBINS += ["IAGADNGAGV"]


def as_fasta(rows):
    return "".join(f">s{at}\n{row}\n" for at, row in enumerate(rows))


def reads(count, length):
    random = np.random.default_rng(0)
    return ["".join(random.choice(list("ACGT"), length)) for _ in range(count)]


def test_each_format_of_one_alignment_gives_one_profile(run, tmp_path):
    blocks = [
        "".join(f"s{at} {row[part]}\n" for at, row in enumerate(GLOBINS))
        for part in (slice(6), slice(6, None))
    ]
    texts = {
        "a.txt": as_fasta(GLOBINS).lower().replace("\n", "\r\n"),
        "b.txt": "# STOCKHOLM 1.0\n#=GF ID b\n" + "\n".join(blocks).replace("-", ".") + "//\n",
        "c.txt": "CLUSTAL W\n\n" + "     :*\n\n".join(blocks),
    }
    profiles = []
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
        [facts] = run("train", tmp_path / name, "-o", name[0], "--json").objects
        assert (facts["kind"], facts["positions"], facts["sequences"]) == ("profile", 8, 7)
        profiles.append(hmm_tui.load(name[0]))
    assert profiles[0].consensus[0] == "V"
    assert profiles[0].transitions[:, 1].argmax() == 3  # The one insert follows position 3.
    for other in profiles[1:]:
        assert np.array_equal(other.matches, profiles[0].matches)
        assert np.array_equal(other.transitions, profiles[0].transitions)


def test_copies_of_one_sequence_do_not_outvote_the_others():
    rows = {f"copy{at}": "ACDEFGHIKL" for at in range(20)} | {"other": "WWWWWYYYYY"}
    assert hmm_tui.train_profile(rows).matches[0, "ACDEFGHIKLMNPQRSTVWY".index("W")] > 0.3


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (reads(1, 5_000), False),
        (reads(30, 100), False),
        ([row[: 50 + at] for at, row in enumerate(reads(30, 100))], False),
        ([row[:9] + "-" + row[10:] for row in reads(30, 100)], False),
        ([reads(1, 40)[0] + row for row in reads(10, 40)], True),
        (GLOBINS, True),
    ],
)
def test_an_alignment_is_told_from_a_genome_and_from_reads(rows, expected):
    assert is_alignment(TextSource.of_text(as_fasta(rows))) == expected


def test_states_asks_for_a_categorical_hmm_even_of_an_alignment(run, tmp_path):
    (tmp_path / "a.fa").write_text(as_fasta(GLOBINS))
    arguments = ("train", tmp_path / "a.fa", "-o", "m", "--states", 2, "--json")
    assert run(*arguments).objects[0]["kind"] == "categorical"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_fasta([*GLOBINS, "VGA-HAG"]), "isn't aligned: 's7' has 7 columns, and 's0' has 10"),
        ("# STOCKHOLM 1.0\na ACDE\nb AC!E\n//\n", "'b' has '!' in column 3"),
        ("# STOCKHOLM 1.0\na ACDE\nb ACDE\n", "may be cut short"),
        ("# STOCKHOLM 1.0\na ACDE\n//\n" * 2, "several alignments"),
        ("# STOCKHOLM 1.0\na --\n//\n", "only gaps"),
        ("# STOCKHOLM 1.0\n//\n", "no sequence"),
    ],
)
def test_a_bad_alignment_is_refused(run, tmp_path, text, message):
    (tmp_path / "bad.txt").write_text(text)
    outcome = run("train", tmp_path / "bad.txt", "-o", "m")
    assert outcome.status == 1
    assert message in outcome.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HMMER_TEXT[: HMMER_TEXT.index("\n", 9_000)], "cut short"),
        (HMMER_TEXT.replace("LENG  71", "LENG  70"), "LENG says 70"),
        (HMMER_TEXT.replace("LENG  71", "LENG  72"), "Position 72 of 72 should begin"),
        (HMMER_TEXT.replace("2.54091", "0.54091", 1), "sum to 1.503"),
        (HMMER_TEXT.replace("2.54091", "nan", 1), "It has 'nan'"),
        (HMMER_TEXT.replace("STATS LOCAL MSV", "XX"), "STATS lines"),
        (HMMER_TEXT.replace("ALPH  amino", "ALPH  DNA"), "should have 4 numbers"),
        (HMMER_TEXT.replace("HMMER3/f", "HMMER2.0"), "hmmconvert"),
        (HMMER_TEXT * 2, "several profiles"),
    ],
    ids=lambda text: text[-16:],
)
def test_a_damaged_profile_is_refused(run, tmp_path, text, message):
    (tmp_path / "bad.hmm").write_text(text)
    outcome = run("search", PROTEINS, "-m", tmp_path / "bad.hmm")
    assert outcome.status == 1
    assert message in outcome.err


def test_a_profile_gives_the_same_hits_however_it_was_saved(run, tmp_path, rrm):
    exported = run("show", "rrm", "--hmmer").out.encode()
    (tmp_path / "packed.gz").write_bytes(gzip.compress(exported))
    (tmp_path / "windows.txt").write_bytes(b"\xef\xbb\xbf" + exported.replace(b"\n", b"\r\n"))
    hmm_tui.save(rrm, tmp_path / "own.toml")
    expected = run("search", PROTEINS, "-m", "rrm").out
    for name in ("packed.gz", "windows.txt", "own.toml"):
        assert run("search", PROTEINS, "-m", tmp_path / name).out == expected
        assert "Pfam" in hmm_tui.load(tmp_path / name).provenance.credit


def test_search_reads_a_pipe_and_counts_from_one(run, rrm):
    text = f";note\r\n>empty\r\n>it is > here\r\n1 {'p' * 20} {rrm.consensus.lower()}*"
    [hit] = run("search", "-m", "rrm", "--json", stdin=text).objects
    assert (hit["name"], hit["description"], hit["length"]) == ("it", "is > here", 92)
    assert [(domain["from"], domain["to"]) for domain in hit["domains"]] == [(21, 91)]


def test_max_and_evalue_decide_what_is_listed(run):
    def names(*options):
        return [
            hit["name"] for hit in run("search", PROTEINS, "-m", "rrm", "--json", *options).objects
        ]

    everything = names("--max", "--evalue", 100)
    assert len(everything) == 12
    assert names() == everything[:6]
    assert names("--evalue", 1e-20) == everything[:2]


def test_a_wrong_alphabet_is_named(run):
    hmm_tui.save(hmm_tui.train_profile({"a": "ACGTTGCA", "b": "ACGTAGCA"}), "motif")
    assert "There is DNA" in run("search", "-m", "rrm", stdin=as_fasta(reads(3, 50))).err
    assert "This profile is for DNA" in run("align", PROTEINS, "-m", "motif").err


def test_align_places_inserts_and_deletions_in_stockholm_that_hmmer_reads(run, rrm):
    usual = rrm.consensus
    rows = ["WW" + usual, usual[:33] + "WWW" + usual[33:], usual[:20] + usual[22:] + "WWW"]
    text = run("align", "-m", "rrm", stdin=as_fasta(rows).replace("s2", "s1")).out
    with easel.MSAFile(io.BytesIO(text.encode()), "stockholm") as file:
        aligned = list(file.read().alignment)
    assert [row.replace(".", "").replace("-", "").upper() for row in aligned] == rows
    assert [row.count("-") for row in aligned] == [0, 0, 2]
    assert [sum(map(str.islower, row)) for row in aligned] == [2, 3, 3]
    first = run("align", "-m", "rrm", "--json", stdin=as_fasta(rows)).objects[0]
    assert first["states"][:4] == ["N", "N", "M1", "M2"]
    assert min(first["confidence"][10:60]) > 0.9


def test_the_terms_of_an_explanation_add_up(run, rrm):
    arguments = ("explain", rrm.consensus[:30], "-m", "rrm", "--at", 12, "--instead", "m14")
    [why] = run(*arguments, "--json").objects
    assert (why["path"][11], why["rival"][11]) == ("M12", "M14")
    assert sum(term["path"] - term["rival"] for term in why["terms"]) == pytest.approx(
        why["margin"]
    )
    assert "silent states" in run(*arguments).out
