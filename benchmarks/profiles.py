"""Profile HMMs beside HMMER, through pyhmmer: what each finds, how it aligns, and how fast."""

import csv
import gzip
import io

import numpy as np
import pyhmmer
from pyhmmer import easel, plan7

import hmm_tui
from benchmarks.commands import SCRATCH
from benchmarks.data import DATA
from benchmarks.timing import duration, heading, race, ratio, row
from hmm_tui.bio.profiles.alphabets import PROTEIN
from hmm_tui.bio.profiles.search import search_targets
from hmm_tui.bio.profiles.targets import open_targets
from hmm_tui.compute.jit import compiling
from hmm_tui.formats.alignments import read_alignment
from hmm_tui.formats.text_source import TextSource

FOLDER = DATA / "profiles"
FAMILIES = ("fn3", "Pkinase", "RRM_1", "STAS")
AMINO = easel.Alphabet.amino()
NO_FILTERS = {"F1": 1.0, "F2": 1.0, "F3": 1.0, "bias_filter": False}


def their_profile(family):
    with plan7.HMMFile(FOLDER / family / "train.hmm") as file:
        return file.read()


def their_sequences(path):
    with easel.SequenceFile(path, digital=True, alphabet=AMINO) as file:
        return file.read_block()


def their_search(profile, sequences, **options):
    return plan7.Pipeline(AMINO, **options).search_hmm(profile, sequences)


def unpack(name, copies=1):
    path = SCRATCH / f"{copies}-{name.removesuffix('.gz')}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.decompress((FOLDER / name).read_bytes()) * copies)
    return path


def share_of_pairs(family, profile_path):
    """Of the seed's pairs of a remote and a training residue, those in one match column too.

    Gives ours and theirs. Each aligns the training rows to its profile as it does the others.
    """
    seed = read_alignment(TextSource.of_path(FOLDER / family / "seed.sto"))
    rows = dict(zip(seed.names, seed.rows, strict=True))
    trained = read_alignment(TextSource.of_path(FOLDER / family / "train.sto")).names
    remote = [each.name for each in their_sequences(FOLDER / family / "remote.fasta")]
    letters = {name: rows[name].replace("-", "") for name in trained + remote}
    ours = {
        each.name: np.where(each.is_match, each.positions, 0)
        for each in hmm_tui.load(profile_path).align(letters)
    }
    fasta = "".join(f">{name}\n{sequence}\n" for name, sequence in letters.items())
    with easel.SequenceFile(io.BytesIO(fasta.encode()), "fasta", digital=True, alphabet=AMINO) as f:
        aligned = pyhmmer.hmmalign(their_profile(family), f.read_block())
    theirs = {}
    for name, text in zip(aligned.names, aligned.alignment, strict=True):
        cells = np.array(list(text))
        positions = np.cumsum(np.char.isupper(cells) | (cells == "-")) * np.char.isupper(cells)
        theirs[name] = positions[np.char.isalpha(cells)]

    def share(positions):
        table = np.full((len(letters), len(seed.rows[0])), -1)
        for line, name in zip(table, letters, strict=True):
            line[np.array(list(rows[name])) != "-"] = positions[name]
        first, second = table[: len(trained), None], table[len(trained) :]
        return ((first == second) & (first > 0)).sum() / ((first >= 0) & (second >= 0)).sum()

    return share(ours), share(theirs)


def compare_answers():
    with (FOLDER / "members.tsv").open() as file:
        family_of = {
            each["target"]: each["family"] for each in csv.DictReader(file, delimiter="\t")
        }
    targets = unpack("targets.fasta.gz")
    columns = ("members", "found", "HMMER", "decoys at E ≤ 1, 10", "aligned right", "HMMER")
    heading("Remote members at E ≤ 0.01, from 15 aligned sequences", "family", *columns)
    for family in FAMILIES:
        profile = hmm_tui.train_profile(FOLDER / family / "train.sto")
        path = hmm_tui.save(profile, SCRATCH / f"{family}.hmm", overwrite=True)
        ours = [hit.name for hit in profile.search(targets, evalue=0.01)]
        theirs = their_search(their_profile(family), their_sequences(targets), E=0.01)
        found = [
            sum(family_of.get(name) == family for name in names)
            for names in (family_of, ours, [hit.name for hit in theirs.reported])
        ]
        hits = profile.search(targets, filters=False)
        decoys = [hit.e_value for hit in hits if hit.name not in family_of]
        shares = (f"{share:.3f}" for share in share_of_pairs(family, path))
        row(family, *found, f"{sum(each <= 1 for each in decoys)}, {len(decoys)}", *shares)


def compare_speed(title, path, *, filters):
    columns = ("hmm-tui", "pyhmmer", "ratio", "already read: hmm-tui", "pyhmmer", "ratio")
    heading(title, "family", *columns)
    options, block = {} if filters else NO_FILTERS, their_sequences(path)
    batches = list(open_targets(path, PROTEIN))
    for family in FAMILIES:
        ours, theirs = hmm_tui.load(FOLDER / family / "train.hmm"), their_profile(family)
        seconds, (hits, their_hits, _, _) = race(
            lambda p=ours: p.search(path, filters=filters),
            lambda p=theirs: their_search(p, their_sequences(path), **options),
            lambda p=ours: search_targets(p, batches, evalue=10, filters=filters, bias=True),
            lambda p=theirs: their_search(p, block, **options),
            rounds=3 if filters else 1,
        )
        sure = {hit.name for hit in their_hits if hit.evalue <= 1e-3}
        assert sure <= {hit.name for hit in hits}
        pairs = [(duration(a), duration(b), ratio(b, a)) for a, b in (seconds[:2], seconds[2:])]
        row(family, *pairs[0], *pairs[1])


def run():
    with compiling(True):
        compare_answers()
        proteome = "escherichia_coli.faa.gz"
        compare_speed("Searching ten proteomes", unpack(proteome, 10), filters=True)
        compare_speed("Searching one proteome with no filters", unpack(proteome), filters=False)
        compare_speed("Searching the members and decoys", unpack("targets.fasta.gz"), filters=True)
