"""Made-up genomes, whose genes are known. samples/synthetic-genome.fa is one."""

import random
from itertools import product

CODONS = ["".join(bases) for bases in product("ACGT", repeat=3)]
STOPS = {11: ["TAA", "TAG", "TGA"], 4: ["TAA", "TAG"]}


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def make_genome(size, *, seed=0, gc=0.5, code=11, site="AGGAGG"):
    """The bases, and each gene's (from, to, strand)."""
    rng = random.Random(seed)
    share = {"A": 1 - gc, "C": gc, "G": gc, "T": 1 - gc}
    sense = [codon for codon in CODONS if codon not in STOPS[code]]
    weights = [
        share[a] * share[b] * share[c] * (1 if a + b + c == "TGA" else rng.lognormvariate(0, 0.8))
        for a, b, c in sense
    ]

    def draw_bases(count):
        return "".join(rng.choices(list(share), list(share.values()), k=count))

    bases, genes, strand = "", [], "+"
    while len(bases) < size:
        motif = "".join(base if rng.random() < 0.85 else draw_bases(1) for base in site)
        leader = draw_bases(int(rng.expovariate(1 / 100))) + motif + draw_bases(rng.randint(5, 8))
        body = rng.choices(sense, weights, k=40 + int(rng.gammavariate(2, 120)))
        start = rng.choices(["ATG", "GTG", "TTG"], [85, 10, 5])
        gene = "".join([*start, *body, rng.choice(STOPS[code])])
        strand = strand if rng.random() < 0.6 else "+-"[strand == "+"]
        first = len(bases) + (len(leader) if strand == "+" else 0)
        genes.append((first + 1, first + len(gene), strand))
        bases += leader + gene if strand == "+" else reverse_complement(leader + gene)
    return bases + draw_bases(100), genes


def write_fasta(records):
    return "".join(
        f">{name}\n" + "".join(f"{bases[at : at + 70]}\n" for at in range(0, len(bases), 70))
        for name, bases in records.items()
    )


if __name__ == "__main__":
    print(write_fasta({"synthetic a made-up bacterial genome": make_genome(60_000)[0]}), end="")
