"""What every tagger does once it can fill a lattice."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from hmm_tui.lattice import inference
from hmm_tui.lattice.dense import DenseLattice
from hmm_tui.support.arrays import Floats, Ints, in_batches, offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.quoting import listed, quoted
from hmm_tui.support.record import Record
from hmm_tui.text.spelling import canonical
from hmm_tui.text.taggers.vocabulary import (
    UNKNOWN,
    Sentences,
    Vocabulary,
    require_lists,
    require_text,
    tags_of,
)
from hmm_tui.text.training_data import TaggedSentences, TrainingData

if TYPE_CHECKING:
    from hmm_tui.text.evidence.sentence import ScoredSentence
    from hmm_tui.text.taggers.misspelt import WordRespeller

_CELLS_PER_BATCH = 1_000_000  # words × states: bounds the memory, whatever the input's size
_CORRECTION_ROUNDS = 20  # enough doublings to outvote a million counts


class Tagging(NamedTuple):
    tags: list[str]
    confidence: list[float]
    log_probability: float


class WordCount(NamedTuple):
    word: str
    tokens: float  # fractional after Baum-Welch


class TagUse(NamedTuple):
    tag: str
    tokens: float  # of this word with this tag, in training
    chance: float  # P(tag | word), out of context


class WordEntry(NamedTuple):
    word: str
    known: bool
    uses: tuple[TagUse, ...]  # every tag, the likeliest first


class Tagger(ABC):
    kind: ClassVar[str]
    caseless: ClassVar[bool] = False
    word_counts: Floats  # (words, tags)

    def __init__(self, tags: Sequence[str], vocabulary: Vocabulary, tag_counts: Floats) -> None:
        self.tags = tuple(tags)
        self.vocabulary = vocabulary
        self.tag_counts = tag_counts
        self._tag_names = np.array(self.tags, dtype=object)
        self.listed: dict[str, list[int]] = {}

    @classmethod
    @abstractmethod
    def train(cls, data: TrainingData, progress: Progress) -> Self: ...

    @classmethod
    @abstractmethod
    def from_record(cls, record: Record, tags: Sequence[str], vocabulary: Vocabulary) -> Self: ...

    @abstractmethod
    def transition_matrix(self) -> Floats:
        """(tags, tags): P(tag | previous tag), averaged over whatever else it depends on."""

    @abstractmethod
    def _parameters(self) -> dict[str, Any]:
        """The fields of the record that belong to this kind."""

    @abstractmethod
    def with_counts(self, sentences: TaggedSentences, weights: Floats) -> Self:
        """With each token of the sentences counted as often as its weight says."""

    @abstractmethod
    def _lattice(self, words: Sequence[str], offsets: Ints) -> DenseLattice: ...

    @abstractmethod
    def reading(self, words: Sequence[str]) -> "ScoredSentence": ...

    @abstractmethod
    def _tag_probabilities(self, word: str) -> Floats:
        """(tags,): in proportion to P(tag | word), out of context."""

    @property
    def states(self) -> int:
        return len(self.tags)

    @property
    def needs_format_2(self) -> bool:
        return False

    def lattice(self, sentences: Sentences) -> DenseLattice:
        require_lists(sentences)
        words = list(chain.from_iterable(sentences))
        try:
            return self._lattice(words, offsets_of(map(len, sentences)))
        except (TypeError, AttributeError):
            require_text(words)  # Checked only now, to spare good input a pass.
            raise

    def _pin_listed(self, lattice: DenseLattice, words: Sequence[str]) -> DenseLattice:
        if not self.listed:
            return lattice
        allowed = {word: tags for word in set(words) if (tags := self.listed_tags(word))}
        return lattice.pinned(
            {at: allowed[word] for at, word in enumerate(words) if word in allowed}
        )

    def tag(self, words: Sequence[str]) -> list[str]:
        return self._names(inference.viterbi(self.lattice([words])).states)

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        tagged = []
        for lattice in self.lattices(sentences):
            tags = self._names(inference.viterbi(lattice).states)
            tagged += [tags[first:stop] for first, stop in pairwise(lattice.offsets.tolist())]
        return tagged

    def decode_many(self, sentences: Iterable[Sequence[str]]) -> list[Tagging]:
        decoded = []
        for lattice in self.lattices(sentences):
            states, scores = inference.viterbi(lattice)
            tags = self._names(states)
            confidence = inference.confidence(lattice, states % len(self.tags)).tolist()
            spans = pairwise(lattice.offsets.tolist())
            decoded += [
                Tagging(tags[first:stop], confidence[first:stop], score)
                for (first, stop), score in zip(spans, scores.tolist(), strict=True)
            ]
        return decoded

    def lattices(self, sentences: Iterable[Sequence[str]]) -> Iterator[DenseLattice]:
        """The sentences in order, in batches of a bounded size."""
        return map(self.lattice, in_batches(sentences, len, _CELLS_PER_BATCH // self.states))

    def with_respeller(self, respeller: "WordRespeller | None") -> Self:
        """Only smoothed taggers use it: the textbook tagger takes each word as it stands."""
        return self

    def respell(self, words: Sequence[str]) -> list[str]:
        """The word that each of a sentence's words is taken for: mostly itself."""
        return list(words)

    def knows(self, word: str) -> bool:
        """Whether the word was seen in training, or has tags in the user's word list."""
        return self.vocabulary.find(word) != UNKNOWN or bool(self.listed_tags(word))

    def typical_words(self, tag: str, n: int = 10) -> list[WordCount]:
        """The words that most often had the tag."""
        counts = self.word_counts[:, self.tag_index(tag)]
        commonest = np.argsort(-counts, kind="stable")[:n].tolist()
        return [
            WordCount(self.vocabulary.words[w], float(counts[w])) for w in commonest if counts[w]
        ]

    def look_up(self, word: str) -> WordEntry:
        found = self.vocabulary.find(word)
        counts = np.zeros(len(self.tags)) if found == UNKNOWN else self.word_counts[found]
        shares = self._tag_probabilities(word)
        if allowed := self.listed_tags(word):
            shares = shares * np.isin(np.arange(len(shares)), allowed)
        uses = map(TagUse, self.tags, counts.tolist(), (shares / shares.sum()).tolist())
        return WordEntry(word, self.knows(word), tuple(sorted(uses, key=lambda use: -use.chance)))

    def with_words(self, words: Mapping[str, Iterable[str]]) -> Self:
        """The same tagger, but a listed word can take only its listed tags, if it has any."""
        tagger = copy.copy(self)
        added: dict[str, set[int]] = {}
        for word, tags in words.items():
            for tag in [tags] if isinstance(tags, str) else tags:
                added.setdefault(canonical(word), set()).add(self.tag_index(tag))
        tagger.listed = self.listed | {key: sorted(tags) for key, tags in added.items()}
        return tagger

    def corrected(
        self,
        sentences: TaggedSentences,
        progress: Progress = silently,
        weights: Floats | None = None,
    ) -> Self:
        """The tagger with these sentences added to its counts, so it needs no corpus.

        One correction would drown among a common word's counts. So a word that still comes out
        wrong is counted twice as often, with the word before it, until it comes out right.
        `weights` has one for each token.
        """
        sentences = [sentence for sentence in sentences if sentence]
        for tag in tags_of(sentences):
            self.tag_index(tag)
        words = [[word for word, _ in sentence] for sentence in sentences]
        require_text(list(chain.from_iterable(words)))
        words = list(map(self.respell, words))
        sentences = [
            [(word, tag) for word, (_, tag) in zip(*pair, strict=True)]
            for pair in zip(words, sentences, strict=True)
        ]
        wanted = np.array([tag for sentence in sentences for _, tag in sentence], dtype=object)
        firsts = offsets_of(map(len, sentences))[:-1]
        repeats = np.ones(len(wanted)) if weights is None else weights.copy()
        best, fewest = self, len(wanted) + 1
        for attempt in range(_CORRECTION_ROUNDS):
            progress(Step("Adding the corrections", attempt, _CORRECTION_ROUNDS))
            tagger = self.with_counts(sentences, repeats)
            wrong = np.array(list(chain.from_iterable(tagger._tag_once(words))), object) != wanted
            if wrong.sum() < fewest:  # Corrections may contradict each other.
                best, fewest = tagger, int(wrong.sum())
            if not fewest:
                break
            follows_a_word = wrong.copy()
            follows_a_word[firsts] = False
            repeats[wrong | np.roll(follows_a_word, -1)] *= 2
        best.listed = self.listed
        return best

    def _tag_once(self, sentences: Sentences) -> Iterable[list[str]]:
        """As `tag_many`, for a tagger that may never be used again."""
        return self.tag_many(sentences)

    def listed_tags(self, word: str) -> list[int] | None:
        """A word listed in lower case stands for its other cases too."""
        if not self.listed:
            return None
        key = canonical(word)
        return self.listed.get(key) or self.listed.get(key.lower())

    def tag_index(self, tag: str) -> int:
        if tag not in self.tags:
            raise InputError(
                f"The model has no tag {quoted(tag)}. Its tags are {listed(self.tags)}."
            )
        return self.tags.index(tag)

    def to_record(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "tags": list(self.tags),
            **self.vocabulary.to_record(as_keys=self.needs_format_2),
            "listed": {key: [self.tags[tag] for tag in tags] for key, tags in self.listed.items()},
            **self._parameters(),
        }

    def _names(self, states: Ints) -> list[str]:
        names: list[str] = self._tag_names.take(states, mode="wrap").tolist()
        return names
