"""The evidence behind a smoothed tagger's P(word | tag), and behind any backed-off estimate."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hmm_tui.analysis.scored_input import Contribution, Evidence, Fact, Side
from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.support import phrasing
from hmm_tui.support.phrasing import percent
from hmm_tui.text.evidence.comparisons import compare_word_counts, with_remainder
from hmm_tui.text.evidence.counts import amount, figure, followed, share_of_tag
from hmm_tui.text.evidence.sentence import ScoredSentence
from hmm_tui.text.taggers.backoff import Level, estimate
from hmm_tui.text.taggers.letter_case import CASE_NAMES, NO_CASE, OPENING, UNTELLING
from hmm_tui.text.taggers.lexicon import Encoded

if TYPE_CHECKING:
    from hmm_tui.text.taggers.smoothed import SmoothedTagger

_FEATURES_SHOWN = 4
_FAINTEST_CONTRIBUTION = 0.1

_LIKE_IT = "going by words spelt and used like it, {word} fits {winner} {ratio} as well as {loser}"
_NEW = "{word} is new, and its spelling fits {winner} {ratio} as well as {loser}"
_NEW_WITH_FEATURE = _NEW + " ({feature})"
_CASE = "{word} is {case}, as {winner} is {share} of the time in such a place, and {loser} {other}"


class SmoothedSentence(ScoredSentence):
    """The facts named P(… | tag) and those that start with × multiply to the emission."""

    _tagger: "SmoothedTagger"

    def __init__(
        self,
        tagger: "SmoothedTagger",
        words: Sequence[str],
        read_as: Sequence[str],
        lattice: DenseLattice,
        encoded: Encoded,
    ) -> None:
        super().__init__(tagger, words, read_as, lattice)
        self._encoded = encoded

    def emission_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> list[Contribution]:
        return with_remainder(
            self._word_contributions(position, winner, loser), winner, loser, (position,)
        )

    def _word_contributions(self, position: int, winner: Side, loser: Side) -> list[Contribution]:
        """Those of the word's letters and of their case, where the paths differ in its tag."""
        tags = self._tags_of(winner, loser)
        if tags[0] == tags[1]:
            return []
        word = self._known(position)
        letters = (
            self._compare_spellings(position, tags)
            if word is None
            else self._compare_counts(position, word, tags)
        )
        case = self._encoded.cases[position]
        if case >= NO_CASE:
            return [letters]
        score, other = (
            self._tagger.emissions.case_score(self._encoded, position, tag) for tag in tags
        )
        names, shares = self._name_tags(*tags), (math.exp(score), math.exp(other))
        clause = _CASE.format(
            word=self.token(position),
            case=CASE_NAMES[case],
            winner=names[0],
            loser=names[1],
            share=percent(shares[0]),
            other=percent(shares[1]),
        )
        figures = (round(shares[0], 3), round(shares[1], 3))
        return [letters, Contribution(score - other, clause, figures, (position,))]

    def _compare_counts(self, position: int, word: int, tags: tuple[int, int]) -> Contribution:
        tagger, (tag, other) = self._tagger, tags
        counts, probabilities = tagger.lexicon.counts[word], tagger.emissions.probabilities[word]
        log_ratio = math.log(probabilities[tag] / probabilities[other])
        spelling, names = self._counted_as(position), self._name_tags(*tags)
        compared = compare_word_counts(
            spelling,
            (counts[tag], counts[other]),
            tagger.lexicon.totals[word],
            (tagger.tag_counts[tag], tagger.tag_counts[other]),
            names,
            (self.labels[tag], self.labels[other]),
        )
        if compared is not None:
            return Contribution(log_ratio, compared[0], compared[1], (position,))
        ratio = phrasing.times(abs(log_ratio))
        clause = _LIKE_IT.format(word=spelling, winner=names[0], loser=names[1], ratio=ratio)
        return Contribution(log_ratio, clause, (log_ratio, 0), (position,))

    def _compare_spellings(self, position: int, tags: tuple[int, int]) -> Contribution:
        lexicon, word = self._tagger.lexicon, self._read_as[position]
        row = self._encoded.words[position] - len(lexicon.vocabulary)
        score, other = (
            self._encoded.unknown_scores[row, tag]
            + math.log(self._tagger.emissions.probabilities[-1, tag])
            for tag in tags
        )
        ours, theirs = (
            lexicon.unknown_words.contributions(lexicon.vocabulary.key(word), tag, self.labels)
            for tag in tags
        )
        leads = {name: ours[name] - theirs[name] for name in ours if ours[name] > theirs[name]}
        names = self._name_tags(*tags)
        clause = (_NEW_WITH_FEATURE if leads else _NEW).format(
            word=word,
            winner=names[0],
            loser=names[1],
            ratio=phrasing.times(abs(score - other)),
            feature=max(leads, key=leads.__getitem__, default=""),
        )
        return Contribution(score - other, clause, (score, other), (position,))

    def _known(self, position: int) -> int | None:
        word = int(self._encoded.words[position])
        return word if word < len(self._tagger.vocabulary) else None

    def _emission_evidence(self, position: int, tag: int, previous: int | None) -> Evidence:
        word = self._known(position)
        summary, facts = (
            self._guessed(position, tag) if word is None else self._counted(position, word, tag)
        )
        return Evidence(summary, (*facts, *self._case_facts(position, tag)))

    def _counted(self, position: int, word: int, tag: int) -> Evidence:
        lexicon, emissions = self._tagger.lexicon, self._tagger.emissions
        spelling, name = self._counted_as(position), self.labels[tag]
        count, total = lexicon.counts[word, tag], lexicon.totals[word]
        alternatives_weight = emissions.alternatives_weights[word]
        denominator = total + emissions.spelling_weight + alternatives_weight
        alternative = f"{percent(lexicon.alternatives[word, tag])} {name}"
        guessed = f"{percent(lexicon.by_spelling[word, tag])} {name}"
        facts = (
            Fact(f"P({spelling} | {name})", figure(emissions.probabilities[word, tag])),
            _level_fact(
                f"its own tokens that were {name}", Level(count, total, total / denominator)
            ),
            _weighted("words tagged like it", alternative, alternatives_weight / denominator),
            _weighted("words spelt like it", guessed, emissions.spelling_weight / denominator),
        )
        return Evidence(share_of_tag(spelling, count, self._tagger.tag_counts[tag], name), facts)

    def _guessed(self, position: int, tag: int) -> Evidence:
        lexicon, emissions = self._tagger.lexicon, self._tagger.emissions
        word, name = self._read_as[position], self.labels[tag]
        row = self._encoded.words[position] - len(lexicon.vocabulary)
        chance = math.exp(self._encoded.unknown_scores[row, tag])
        features = lexicon.unknown_words.contributions(
            lexicon.vocabulary.key(word), tag, self.labels
        )
        contributions = sorted(features.items(), key=lambda contribution: -abs(contribution[1]))
        facts = (
            Fact(f"P({word} | {name})", figure(chance * emissions.probabilities[-1, tag])),
            Fact(f"share of {name} kept for new words", percent(emissions.unseen_share[tag])),
            *(
                Fact(
                    feature,
                    f"{'for' if contribution > 0 else 'against'} {name}, {contribution:+.2f}",
                )
                for feature, contribution in contributions[:_FEATURES_SHOWN]
                if abs(contribution) >= _FAINTEST_CONTRIBUTION
            ),
        )
        return Evidence(f"{word} is new, and its spelling gives {name} {percent(chance)}", facts)

    def _case_facts(self, position: int, tag: int) -> list[Fact]:
        case, place = self._encoded.cases[position], self._encoded.places[position]
        if case >= NO_CASE:
            return []
        if place == UNTELLING:
            return [Fact("letter case", "ignored: the sentence is all in one case")]
        name = (
            f"{CASE_NAMES[case]} as {'an opening ' if place == OPENING else ''}{self.labels[tag]}"
        )
        factor = math.exp(self._tagger.emissions.case_score(self._encoded, position, tag))
        word = None if place == OPENING else self._known(position)
        own, _, _ = self._tagger.emissions.inside.levels(word, tag, int(case))
        return [factor_fact(name, factor, own.tokens, own.total)]


def backed_off_evidence(
    context: str, tag: str, outcome: str, levels: Sequence[Level], unit: str
) -> Evidence:
    """For a transition. The summary gives the counts of the level that decides it."""
    own, by_tag, overall = levels
    facts = (
        _level_fact(f"after {context}", own),
        _level_fact(f"after any {tag}, once for each {unit}", by_tag),
        _level_fact("after any tag, plus one", overall),
    )
    if own.share >= 0.5 or estimate([own]) > estimate([by_tag]) or not by_tag.total:
        return Evidence(followed(context, outcome, own.tokens, own.total), facts)
    summary = followed(tag, outcome, by_tag.tokens, by_tag.total)
    return Evidence(f"{summary}, counting each {unit} once", facts)


def factor_fact(name: str, factor: float, tokens: float = 0, total: float = 0) -> Fact:
    counts = f" ({amount(tokens)} of {amount(total)})" if total else ""
    return Fact(name, f"× {figure(factor)}{counts}")


def _level_fact(name: str, level: Level) -> Fact:
    if not level.total:
        return _weighted(name, "never seen", level.share)
    return _weighted(name, f"{amount(level.tokens)} of {amount(level.total)}", level.share)


def _weighted(name: str, estimate: str, share: float) -> Fact:
    return Fact(name, f"{estimate}, weight {percent(share)}")
