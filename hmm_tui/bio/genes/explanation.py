"""Why a gene: its best parse against the best with no such gene, and with another start."""

from typing import NamedTuple

import numpy as np

from hmm_tui.bio.genes.annotation import TERMS, Annotation, Gene
from hmm_tui.bio.genes.parses import Parse
from hmm_tui.bio.genes.starts import SITE_WIDTH, SPACERS, read_words
from hmm_tui.support.arrays import Ints

UPSTREAM = 21  # the bases that are shown before a start


class StartSite(NamedTuple):
    """The bases before a start codon, and the likeliest ribosome site among them."""

    upstream: str
    motif: str  # "" if these bases are no likelier with a site than by chance
    spacer: int


class RivalParse(NamedTuple):
    """`differences` are the gene's parse less this one, term by term. They sum to `margin`."""

    margin: float  # from the decoder's own totals
    differences: dict[str, float]  # TERMS, then "spacing" and "other_genes"
    gene: Gene | None  # with the same stop, and another start
    site: StartSite | None
    gained: list[Gene]  # other genes that only this parse has
    lost: list[Gene]  # and those that it lacks


class GeneExplanation(NamedTuple):
    gene: Gene
    site: StartSite | None
    no_gene: RivalParse
    next_start: RivalParse | None


def find_candidate_at(annotation: Annotation, record: int, position: int) -> int | None:
    """The row of the gene at a base (from 0), or else of the likeliest candidate there."""
    found, place = annotation.candidates, annotation.genome.origins[record] + position
    covers = (found.lefts <= place) & (place < found.rights)
    if len(genes := annotation.rows[covers[annotation.rows]]):
        return int(genes[-1])
    rows = np.flatnonzero(covers)
    return int(rows[annotation.posteriors[rows].argmax()]) if len(rows) else None


def explain_candidate(annotation: Annotation, row: int) -> GeneExplanation:
    """For a candidate that the best parse lacks, a margin is negative."""
    frames = annotation.candidates.frames
    siblings = np.flatnonzero(frames == frames[row])
    others = siblings[siblings != row]
    own = _find_parse(annotation, siblings, np.array([row]))

    def compare(wanted: Ints) -> RivalParse:
        return _compare(annotation, row, own, _find_parse(annotation, siblings, wanted), siblings)

    return GeneExplanation(
        annotation.describe_rows(np.array([row]))[0],
        _find_site(annotation, row),
        compare(others[:0]),
        compare(others) if len(others) else None,
    )


def _find_parse(annotation: Annotation, siblings: Ints, wanted: Ints) -> Parse:
    """The best that has one of the `wanted` siblings, or no sibling if none is wanted."""
    scores = annotation.scores.copy()
    bonus = 1e6 if len(wanted) else 0  # more than any gene scores, and small enough to add exactly
    scores[siblings] = -np.inf
    scores[wanted] = annotation.scores[wanted] + bonus
    parse = annotation.parses.find_best(scores)
    return Parse(parse.rows, parse.score - bonus)


def _compare(
    annotation: Annotation, row: int, own: Parse, rival: Parse, siblings: Ints
) -> RivalParse:
    in_place = np.intersect1d(rival.rows, siblings)
    gained = rival.rows[~np.isin(rival.rows, np.append(own.rows, siblings))]
    lost = own.rows[~np.isin(own.rows, np.append(rival.rows, siblings))]
    terms = annotation.terms[:, row] - annotation.terms[:, in_place].sum(1)
    own_gaps, rival_gaps = (annotation.parses.score_gaps(each.rows).sum() for each in (own, rival))
    differences = dict(zip(TERMS, terms.tolist(), strict=True)) | {
        "spacing": float(own_gaps - rival_gaps),
        "other_genes": float(annotation.scores[lost].sum() - annotation.scores[gained].sum()),
    }
    return RivalParse(
        own.score - rival.score,
        differences,
        annotation.describe_rows(in_place)[0] if len(in_place) else None,
        _find_site(annotation, int(in_place[0])) if len(in_place) else None,
        annotation.describe_rows(gained),
        annotation.describe_rows(lost),
    )


def _find_site(annotation: Annotation, row: int) -> StartSite | None:
    if not annotation.candidates.has_start[row]:
        return None
    site, genome = annotation.model.starts.site, annotation.genome
    start = int(annotation.candidates.starts[row])
    odds = site.odds[read_words(genome.codons, np.array([start]))[0]] * site.spacers
    upstream = genome.spell(start - UPSTREAM, start)
    if odds.sum() <= site.spacers.sum():
        return StartSite(upstream, "", 0)
    spacer = int(SPACERS[odds.argmax()])
    return StartSite(upstream, upstream[-spacer - SITE_WIDTH : -spacer], spacer)
