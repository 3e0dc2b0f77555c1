"""What each kind of input calls its tokens and labels, as whole phrases that can be translated.

A view fills a template in with `format`, and never joins or compares these words.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Terminology:
    # Titles of columns.
    token_title: str
    label_title: str
    # Places and sizes. Each value is given as text, so that the caller chooses its digits.
    heading: str  # {number}
    place: str  # {number}
    place_of_total: str  # {number}, {total}
    stretch: str  # {first}, {last}
    one_token: str
    many_tokens: str  # {count}
    unknown_note: str  # after a heading, for a token that `is_unknown`; empty if none is needed
    # Messages.
    place_in_sequence: str  # {number}, {sequence}
    no_such_token: str  # {number}, {size}, which is from `count_tokens`
    no_such_label: str  # {name}, {labels}
    already_labelled: str  # {number}, {label}
    different_labels: str
    # Reasons.
    no_other_label: str
    changes_one_more: str
    changes_many_more: str  # {count}
    itself: str
    with_neighbour: str
    neighbours: str
    order: str

    def count_tokens(self, count: int) -> str:
        return self.one_token if count == 1 else self.many_tokens.format(count=f"{count:,}")


WORDS = Terminology(
    token_title="word",
    label_title="tag",
    heading="Word {number}",
    place="word {number}",
    place_of_total="word {number} of {total}",
    stretch="words {first} to {last}",
    one_token="1 word",
    many_tokens="{count} words",
    unknown_note="(unknown to the model)",
    place_in_sequence="This is word {number} of sentence {sequence}.",
    no_such_token="There is no word {number}: the input has {size}.",
    no_such_label="The model has no tag {name}. Its tags are {labels}.",
    already_labelled="Word {number} already has the tag {label}. Ask about another.",
    different_labels="Their tags are of different sets",
    no_other_label="No other tag is possible here.",
    changes_one_more="The rival changes 1 more word too.",
    changes_many_more="The rival changes {count} more words too.",
    itself="the word itself",
    with_neighbour="the word and its neighbour",
    neighbours="the words around it",
    order="the order of the tags",
)

FRAMES = Terminology(
    token_title="frame",
    label_title="state",
    heading="Frame {number}",
    place="frame {number}",
    place_of_total="frame {number} of {total}",
    stretch="frames {first} to {last}",
    one_token="1 frame",
    many_tokens="{count} frames",
    unknown_note="",
    place_in_sequence="This is frame {number} of sequence {sequence}.",
    no_such_token="There is no frame {number}: the input has {size}.",
    no_such_label="The model has no state {name}. Its states are {labels}.",
    already_labelled="Frame {number} already has the state {label}. Ask about another.",
    different_labels="Their states are of different sets",
    no_other_label="No other state is possible here.",
    changes_one_more="The rival changes 1 more frame too.",
    changes_many_more="The rival changes {count} more frames too.",
    itself="the frame itself",
    with_neighbour="the frame and its neighbour",
    neighbours="the frames around it",
    order="the order of the states",
)

SYLLABLES = replace(
    FRAMES,
    token_title="syllable",
    heading="Syllable {number}",
    place="syllable {number}",
    place_of_total="syllable {number} of {total}",
    stretch="syllables {first} to {last}",
    one_token="1 syllable",
    many_tokens="{count} syllables",
    place_in_sequence="This is syllable {number} of sentence {sequence}.",
    no_such_token="There is no syllable {number}: the input has {size}.",
    already_labelled="Syllable {number} already has the state {label}. Ask about another.",
    changes_one_more="The rival changes 1 more syllable too.",
    changes_many_more="The rival changes {count} more syllables too.",
    itself="the syllable itself",
    with_neighbour="the syllable and its neighbour",
    neighbours="the syllables around it",
)
