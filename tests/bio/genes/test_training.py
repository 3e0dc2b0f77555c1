"""Self-training, on made-up genomes and on annotated ones."""

import gzip
import random

import pytest

from hmm_tui.bio.genes.frontend.sniff import is_bacterial_genome
from hmm_tui.bio.genes.training import find_genes, train_gene_model
from hmm_tui.formats.folders import sample_path
from tests.bio.genes.synthetic import make_genome, reverse_complement, write_fasta


def compare(found, truth):
    """F1 by the stops, and the share of those genes whose start is right too."""
    ours, theirs = (
        {(strand, end if strand == "+" else start): (start, end) for start, end, strand in genes}
        for genes in ([(gene.start, gene.end, gene.strand) for gene in found], truth)
    )
    shared = ours.keys() & theirs.keys()
    right = sum(ours[key] == theirs[key] for key in shared)
    return 2 * len(shared) / (len(ours) + len(theirs)), right / len(shared)


@pytest.mark.parametrize(
    ("gc", "code", "site"),
    [
        (0.5, 11, "AGGAGG"),
        (0.3, 11, "AGGAGG"),
        (0.68, 11, "TATAAT"),
        (0.3, 4, "AGGAGG"),
        (0.5, 4, ""),
    ],
)
def test_it_learns_the_genes_the_code_and_the_site(gc, code, site):
    bases, genes = make_genome(150_000, seed=1, gc=gc, code=code, site=site)
    found = find_genes({"a": bases})
    f1, starts = compare(found, genes)
    assert found.model.code == code
    assert f1 > 0.97
    assert starts > (0.9 if site else 0.65)
    if site:
        assert site[1:-1] in found.model.starts.site.consensus


def test_a_code_that_is_given_holds():
    bases, _ = make_genome(60_000, gc=0.3, code=4)
    assert train_gene_model({"a": bases}, code=11).code == 11


@pytest.mark.parametrize("joiner", [None, "N" * 100], ids=["contigs", "scaffold"])
def test_genes_run_off_the_ends_of_a_draft(made_up, joiner):
    bases, genes = made_up
    pieces = {str(at): bases[at : at + 2000] for at in range(0, len(bases), 2000)}
    found = find_genes({"0": joiner.join(pieces.values())} if joiner else pieces)
    partial = set()
    for gene in found:
        shift = -(gene.start // 2100) * 100 if joiner else int(gene.sequence)
        if gene.is_partial:
            partial.add((gene.strand, (gene.start + shift) % 3, round((gene.start + shift) / 2000)))
    # Those whose right part is long enough to be found.
    cut = [(s, a % 3, b // 2000) for a, b, s in genes if a // 2000 < b // 2000 and b % 2000 > 150]
    assert len(cut) > 15
    assert sum(each in partial for each in cut) >= 0.9 * len(cut)


def test_a_few_unknown_bases_leave_a_gene_whole(annotation, made_up):
    gene = next(gene for gene in annotation if gene.end - gene.start > 900)
    bases = made_up[0][: gene.start + 299] + "nnRy" + made_up[0][gene.start + 303 :].lower()
    found = annotation.model.find_genes({"chromosome": bases})
    index = annotation.genes.index(gene)
    assert found[index][:5] == gene[:5]
    assert found.translate(index).count("X") == 2


def test_proteins_follow_the_code():
    bases, _ = make_genome(60_000, gc=0.3, code=4)
    found = find_genes({"a": bases})
    for index, each in enumerate(found):
        gene = bases[each.start - 1 : each.end]
        gene = gene if each.strand == "+" else reverse_complement(gene)
        codons = [gene[at : at + 3] for at in range(0, len(gene) - 3 * each.has_stop, 3)]
        protein = found.translate(index)
        assert [letter == "W" for letter in protein] == [
            codon in ("TGA", "TGG") for codon in codons
        ]
        assert protein[0] == "M" or each.is_partial


def test_the_sample_is_the_made_up_genome(made_up):
    text = write_fasta({"synthetic a made-up bacterial genome": made_up[0]})
    assert sample_path("synthetic-genome.fa").read_text() == text


@pytest.mark.parametrize("gc", [0.3, 0.5, 0.7])
def test_random_dna_is_not_taken_for_a_bacterium(tmp_path, gc):
    path = tmp_path / "a.fa"
    path.write_text(
        ">a\n" + "".join(random.Random(0).choices("ACGT", [1 - gc, gc, gc, 1 - gc], k=60_000))
    )
    assert not is_bacterial_genome(path)
    assert is_bacterial_genome(sample_path("synthetic-genome.fa"))


def read_annotation(data, name):
    with gzip.open(data / "genomes" / f"{name}.gff.gz", "rt") as lines:
        rows = [line.split("\t") for line in lines if line[0] != "#"]
    return [(int(row[3]), int(row[4]), row[6]) for row in rows]


@pytest.mark.parametrize(
    ("name", "pyrodigal_f1", "pyrodigal_starts"),
    [("escherichia_coli", 0.961, 0.942), ("caulobacter_crescentus", 0.943, 0.682)],
)
def test_annotated_genomes(data, name, pyrodigal_f1, pyrodigal_starts):
    path = data / "genomes" / f"{name}.fna.gz"
    found = find_genes(path)
    f1, starts = compare(found, read_annotation(data, name))
    assert is_bacterial_genome(path)
    assert found.model.code == 11
    assert f1 > pyrodigal_f1 - 0.01
    assert starts > pyrodigal_starts - 0.03


def test_a_real_genome_in_code_4(data):
    """Half its tryptophans become TGA, and its TGA stops become TAA."""
    text = gzip.decompress((data / "genomes" / "escherichia_coli.fna.gz").read_bytes()).decode()
    bases, rng = list("".join(text.splitlines()[1:])[:600_000]), random.Random(0)
    genes = [gene for gene in read_annotation(data, "escherichia_coli") if gene[1] <= len(bases)]
    for start, end, strand in genes:
        read = str if strand == "+" else reverse_complement
        for at in range(start - 1, end, 3):
            codon = read("".join(bases[at : at + 3]))
            if codon == "TGA" or (codon == "TGG" and rng.random() < 0.5):
                bases[at : at + 3] = read("TAA" if codon == "TGA" else "TGA")
    found = find_genes({"a": "".join(bases)})
    assert found.model.code == 4
    assert compare(found, genes)[0] > 0.93


def test_short_contigs_bring_no_flood_of_false_genes(data):
    text = gzip.decompress((data / "genomes" / "escherichia_coli.fna.gz").read_bytes()).decode()
    bases = "".join(text.splitlines()[1:])[:600_000]
    truth = [gene for gene in read_annotation(data, "escherichia_coli") if gene[0] < len(bases)]
    frames = {
        (at, start % 3, strand)
        for start, end, strand in truth
        for at in range(start // 100, end // 100 + 1)
    }
    found = find_genes({str(at): bases[at : at + 600] for at in range(0, len(bases), 600)})
    middles = [(int(g.sequence) + (g.start + g.end) // 2, g.start % 3, g.strand) for g in found]
    right = sum((middle // 100, frame, strand) in frames for middle, frame, strand in middles)
    assert right > 0.9 * len(found) > 1000
