"""`genes`, and the other commands with a gene model."""

import gzip
import random
import re
from urllib.parse import unquote

import pytest

import hmm_tui
from hmm_tui.formats.folders import sample_path
from tests.bio.genes.synthetic import write_fasta

SAMPLE = sample_path("synthetic-genome.fa")


@pytest.fixture
def saved(annotation):
    hmm_tui.save(annotation.model, "mine")
    return "mine"


def test_gff3_is_valid_and_agrees_with_json(run, made_up):
    bases = made_up[0]
    records = {
        "a;b=c%": bases[:30_000],
        "x 1": bases[30_000:45_001],
        "x 2": bases[45_001:],
        "empty": "",
    }
    done = run("genes", stdin=write_fasta(records))
    first, *lines = done.out.splitlines()
    assert first == "##gff-version 3"
    assert "share a name" in done.err
    sizes = {line.split()[1]: int(line.split()[3]) for line in lines if line.startswith("##")}
    assert sizes == {"a%3Bb%3Dc%25": 30_000, "x": 15_001, "x.2": len(bases) - 45_001}
    rows = [line.split("\t") for line in lines if line[0] != "#"]
    ids, found = set(), []
    for name, _, kind, start, end, score, strand, phase, attributes in rows:
        assert (kind, phase) == ("CDS", "0")
        assert 1 <= int(start) < int(end) <= sizes[name]
        assert (int(end) - int(start)) % 3 == 2
        assert re.fullmatch(r"-?\d+\.\d", score)
        ids.add(dict(pair.split("=") for pair in attributes.split(";"))["ID"])
        found.append((unquote(name), int(start), int(end), strand))
    genes = run("genes", "--json", stdin=write_fasta(records)).objects
    assert found == [(gene["sequence"], gene["from"], gene["to"], gene["strand"]) for gene in genes]
    assert len(ids) == len(rows) > 60
    assert all(0 < gene["confidence"] <= 1 for gene in genes)


def test_a_gzipped_pipe_in_lower_case_gives_the_same(run):
    messy = b"\xef\xbb\xbf" + SAMPLE.read_bytes().lower().replace(b"\n", b"\r\n")
    assert run("genes", stdin=gzip.compress(messy)).out == run("genes", SAMPLE).out


def test_a_saved_model_gives_the_same_genes_and_takes_a_short_piece(run, made_up):
    trained = run("genes", SAMPLE, "--save-model", "kept")
    assert run("genes", SAMPLE, "-m", "kept").out == trained.out
    assert run("decode", SAMPLE, "-m", "kept").out == trained.out
    [gene] = run(
        "genes", "-m", "kept", "--json", stdin=f">a\n{made_up[0][: made_up[1][0][1] + 20]}"
    ).objects
    assert (gene["from"], gene["to"], gene["strand"]) == made_up[1][0]
    assert run("genes", "-m", "kept", "--json", stdin=">a\nACGT").objects == []


def test_the_suffix_chooses_proteins_and_no_file_is_lost(run, tmp_path):
    target = tmp_path / "out.faa.gz"
    assert run("genes", SAMPLE, "-o", target).out == ""
    proteins = gzip.decompress(target.read_bytes()).decode()
    assert proteins == run("genes", SAMPLE, "--proteins").out
    assert re.match(r">synthetic_1 .*\nM[A-Y]+\n", proteins)
    assert "already" in run("genes", SAMPLE, "-o", target).err
    assert "also an input" in run("genes", target, "-o", target, "--force").err


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (">a\nACGTACGT\n", [], "has 8 known bases, and training needs 20,000"),
        (">a\n" + "N" * 30_000, [], "has 0 known bases"),
        (">p\n" + "MKVLEEFFPQRS" * 9, [], "looks like a protein"),
        ("", [], "is empty"),
        ("a,b\n1,2\n", [], "isn't FASTA"),
        ("@read\nACGT\n+\nIIII\n", [], "FASTQ"),
        (">a\n" + "TTAA" * 9_000, [], "too few long open reading frames"),
        (SAMPLE.read_text(), ["--code", "2"], "must be 11"),
        (">a\nACGT", ["-m", "dna"], "is a series model"),
        (">a\nACGT", ["-m", "dna", "--code", "4"], "doesn't go with"),
    ],
    ids=range(10),
)
def test_bad_input_gets_a_message(run, text, options, message):
    done = run("genes", *options, stdin=text)
    assert (done.status, done.out) == (1, "")
    assert message in done.err


def test_random_dna_is_refused(run):
    done = run("genes", stdin=">a\n" + "".join(random.Random(0).choices("ACGT", k=200_000)))
    assert (done.status, done.out) == (1, "")
    assert "too few long open" in done.err


def test_the_figures_that_explain_prints_add_up(run, saved, annotation):
    for gene in annotation[:6]:
        at = (gene.start + gene.end) // 2
        [why] = run("explain", SAMPLE, "-m", saved, "--at", at, "--json").objects
        assert (why["is_gene"], why["gene"]["from"]) == (True, gene.start)
        printed = run("explain", SAMPLE, "-m", saved, "--at", at).out
        *terms, margin = map(float, re.search(r"^no gene (.*)", printed, re.MULTILINE)[1].split())
        assert sum(terms) == pytest.approx(margin)
        assert margin == pytest.approx(why["no_gene"]["margin"], abs=0.05)
    assert "ends at base" in run("explain", SAMPLE, "-m", saved, "--at", 10**6).err
    assert "no record 2" in run("explain", SAMPLE, "-m", saved, "--at", 1, "--in", 2).err


def test_show(run, saved):
    [shown] = run("show", saved, "--json").objects
    assert shown["ribosome_site"]["consensus"] == "AGGAGG"
    assert sum(shown["classes"]["typical"]["codons"].values()) == pytest.approx(1)
    assert "AGGAGG, in" in run("show", saved).out
