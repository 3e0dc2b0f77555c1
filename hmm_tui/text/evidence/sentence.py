"""A sentence as a tagger scores it: the part that is the same for every kind of tagger."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from hmm_tui.analysis.glossary import glossary
from hmm_tui.analysis.scored_input import Contribution, Evidence, ScoredInput, Side
from hmm_tui.analysis.terminology import WORDS
from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.support.arrays import Floats
from hmm_tui.support.phrasing import percent
from hmm_tui.text.evidence.comparisons import rate_of, split_mixtures, with_remainder, word_rate
from hmm_tui.text.evidence.counts import amount
from hmm_tui.text.taggers.backoff import Level
from hmm_tui.text.taggers.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from hmm_tui.text.model import CountSource
    from hmm_tui.text.taggers.base import Tagger

_FOLLOWED = "after {context} came {tag} {rate}"
_FOLLOWED_BOTH = "after {context} came {tag} {rate}, and {loser} {loser_rate}"
_BEGAN_BOTH = "sentences began with {tag} {rate}, and with {loser} {loser_rate}"
_OVERALL = "{tag} came {rate} after any tag"
_WEIGHTED = "Counts are weighted, from {words} words."
_MODEL_LABELLED = "Counts come from {words} words, {share} of them model-labelled."
_WEIGHTED_MODEL_LABELLED = (
    "Counts are weighted, from {words} words, {share} of them model-labelled."
)


class Context(NamedTuple):
    """What one level of a transition's estimate counts after.

    A name of None is any tag. An empty one is smoothing, which has no counts to cite.
    """

    name: str | None
    level: Level
    about: tuple[int, ...] = ()


class ScoredSentence(ScoredInput):
    lattice: DenseLattice
    terminology = WORDS
    sources: Sequence["CountSource"] = ()  # set by the model, which knows its corpora

    def __init__(
        self, tagger: "Tagger", words: Sequence[str], read_as: Sequence[str], lattice: DenseLattice
    ) -> None:
        """The lattice is that of `read_as`, the words that those typed were taken for."""
        self.lattice = lattice
        self.labels = tagger.tags
        self._tagger = tagger
        self._words = list(words)
        self._read_as = list(read_as)

    def token(self, position: int) -> str:
        return self._words[position]

    def is_unknown(self, position: int) -> bool:
        return not any(map(self._tagger.knows, (self._read_as[position], self._words[position])))

    def label_meaning(self, label: int) -> str | None:
        return self._meanings.get(self.labels[label])

    def readings(self, position: int) -> list[str]:
        word, read_as = self._words[position], self._read_as[position]
        return [] if word == read_as else [f"{word} was taken for {read_as}."]

    def notes(self, position: int) -> list[str]:
        words = sum(source.words for source in self.sources)
        labelled = sum(source.words for source in self.sources if source.is_model_labelled)
        if any(source.weight != 1 for source in self.sources):
            template = _WEIGHTED_MODEL_LABELLED if labelled else _WEIGHTED
        elif labelled:
            template = _MODEL_LABELLED
        else:
            return []
        return [template.format(words=amount(words), share=percent(labelled / max(words, 1)))]

    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        tag = state % len(self.labels)
        allowed = self._tagger.listed_tags(self._words[position])
        if allowed and tag not in allowed:
            names = " or ".join(self.labels[index] for index in allowed)
            return Evidence(f"the word list allows {self._words[position]} only as {names}")
        return self._emission_evidence(position, tag, previous)

    def transition_contributions(
        self, position: int, winner: Side, loser: Side
    ) -> list[Contribution]:
        tags = self._tags_of(winner, loser)
        names = self._name_tags(*tags)
        if winner.previous is None or loser.previous is None:
            counts = self._start_counts()
            first, second = (Level(counts[tag], counts.sum(), 1) for tag in tags)
            clause = _BEGAN_BOTH.format(
                tag=names[0], rate=word_rate(first), loser=names[1], loser_rate=word_rate(second)
            )
            figures = (first.tokens, second.tokens)
            return [Contribution(winner.score - loser.score, clause, figures, ())]
        ours = self._contexts(position, winner.previous, tags[0])
        theirs = self._contexts(position, loser.previous, tags[1])
        parts = []
        for log_ratio, i, j in split_mixtures(*([c.level for c in cs] for cs in (ours, theirs))):
            figures = rate_of(ours[i].level), rate_of(theirs[j].level)
            clause = _compare_contexts(ours[i], theirs[j], names)
            about = max(ours[i].about, theirs[j].about)
            if winner.previous == loser.previous:  # Then only the word before is evidence.
                about = about[:1]
            parts.append(Contribution(log_ratio, clause, figures, about))
        # Smoothing and softening scale the whole difference, so each part takes its share.
        total, difference = sum(part.log_ratio for part in parts), winner.score - loser.score
        if total and 0 < difference / total < 2:
            parts = [part._replace(log_ratio=part.log_ratio * difference / total) for part in parts]
        return with_remainder(parts, winner, loser)

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return {tag: meaning.english for tag, meaning in glossary(self.labels).items()}

    def _name_tag(self, tag: int) -> str:
        """Such as "a noun", unless the tag's meaning is unknown or is another tag's too."""
        meaning = self.label_meaning(tag)
        if not meaning or meaning == "other" or [*self._meanings.values()].count(meaning) > 1:
            return self.labels[tag]
        if meaning == "punctuation":
            return meaning
        return f"an {meaning}" if meaning[0] in "aeio" else f"a {meaning}"

    def _name_tags(self, first: int, second: int) -> tuple[str, str]:
        return self._name_tag(first), self._name_tag(second)

    def _tags_of(self, winner: Side, loser: Side) -> tuple[int, int]:
        return winner.state % len(self.labels), loser.state % len(self.labels)

    def _counted_as(self, position: int) -> str:
        """The word as it was read, unless its counts are those of a plainer form."""
        word, vocabulary = self._read_as[position], self._tagger.vocabulary
        found = vocabulary.find(word)
        is_itself = found == UNKNOWN or vocabulary.keys[found] == vocabulary.key(word)
        return word if is_itself else vocabulary.words[found]

    @abstractmethod
    def _emission_evidence(self, position: int, tag: int, previous: int | None) -> Evidence: ...

    @abstractmethod
    def _start_counts(self) -> Floats:
        """How many sentences began with each tag."""

    @abstractmethod
    def _contexts(self, position: int, previous: int, tag: int) -> Sequence[Context]:
        """The levels of the transition into `position`, from the narrowest to the widest."""


def _compare_contexts(ours: Context, theirs: Context, names: tuple[str, str]) -> str:
    if "" in (ours.name, theirs.name):
        return ""
    rates = word_rate(ours.level), word_rate(theirs.level)
    if ours.name and ours.name == theirs.name:
        return _FOLLOWED_BOTH.format(
            context=ours.name, tag=names[0], rate=rates[0], loser=names[1], loser_rate=rates[1]
        )
    first, second = (
        (_FOLLOWED if context.name else _OVERALL).format(context=context.name, tag=name, rate=rate)
        for context, name, rate in zip((ours, theirs), names, rates, strict=True)
    )
    return f"{first}, but {second}"
