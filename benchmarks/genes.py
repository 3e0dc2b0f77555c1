"""Gene finding, against Pyrodigal. Each trains on the genome and then finds its genes."""

import gzip
import os
import subprocess
import sys
from functools import partial

import pyrodigal

import hmm_tui
from benchmarks.commands import HMM_TUI
from benchmarks.data import DATA
from benchmarks.timing import heading, row
from hmm_tui.compute.jit import compiling

GENOMES = {"E. coli": "escherichia_coli", "C. crescentus": "caulobacter_crescentus"}


def _read(name):
    with gzip.open(DATA / "genomes" / f"{name}.fna.gz", "rt") as lines:
        bases = "".join(line.strip() for line in lines if line[0] != ">")
    with gzip.open(DATA / "genomes" / f"{name}.gff.gz", "rt") as lines:
        cells = [line.split("\t") for line in lines if line[0] != "#"]
    return bases, [(int(each[3]), int(each[4]), each[6]) for each in cells]


def _find_with_ours(bases):
    return [(gene.start, gene.end, gene.strand) for gene in hmm_tui.find_genes({"genome": bases})]


def _find_with_pyrodigal(bases):
    finder = pyrodigal.GeneFinder()
    finder.train(bases)
    return [(gene.begin, gene.end, "+-"[gene.strand < 0]) for gene in finder.find_genes(bases)]


def _compare(found, truth):
    """A gene is found if its strand and its stop agree."""
    ours, theirs = (
        {(strand, end if strand == "+" else start): (start, end) for start, end, strand in genes}
        for genes in (found, truth)
    )
    shared = ours.keys() & theirs.keys()
    shares = (
        len(shared) / len(theirs),
        len(shared) / len(ours),
        2 * len(shared) / (len(ours) + len(theirs)),
        sum(ours[key] == theirs[key] for key in shared) / len(shared),
    )
    return [f"{share:.1%}" for share in shares]


def _spend(work):
    """The least processor time of three runs, with that of child processes; and the result."""
    laps = []
    for _ in range(3):
        started = sum(os.times()[:4])
        result = work()
        laps.append(sum(os.times()[:4]) - started)
    return min(laps), result


def run():
    heading(
        "Genes",
        "genome",
        "finder",
        "sensitivity",
        "precision",
        "F1",
        "starts",
        "in Python",
        "command",
    )
    finders = {
        "hmm-tui": (_find_with_ours, [*HMM_TUI, "genes"]),
        "Pyrodigal": (_find_with_pyrodigal, [sys.executable, "-m", "pyrodigal", "-i"]),
    }
    for title, name in GENOMES.items():
        bases, truth = _read(name)
        path = DATA / "genomes" / f"{name}.fna.gz"
        for finder, (find, command) in finders.items():
            with compiling(True):
                seconds, genes = _spend(partial(find, bases))
            whole, _ = _spend(
                partial(subprocess.run, [*command, path], capture_output=True, check=True)
            )
            row(title, finder, *_compare(genes, truth), f"{seconds:.2f} s", f"{whole:.2f} s")
