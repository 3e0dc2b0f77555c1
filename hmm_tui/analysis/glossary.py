"""What tags mean, in English and Vietnamese: the universal tags, VLSP's and VTB's own."""

from collections.abc import Collection
from typing import NamedTuple


class TagMeaning(NamedTuple):
    english: str
    vietnamese: str
    gloss: str


UNIVERSAL = {
    "ADJ": TagMeaning("adjective", "tính từ", "a quality: đẹp, khó, green"),
    "ADP": TagMeaning("adposition", "giới từ", "relates a noun to the rest: của, ở, in"),
    "ADV": TagMeaning("adverb", "phó từ", "modifies a verb or adjective: đã, rất, often"),
    "AUX": TagMeaning("auxiliary", "trợ động từ", "helps another verb, or links: bị, là, will"),
    "CCONJ": TagMeaning("coordinating conjunction", "liên từ đẳng lập", "joins equals: và, or"),
    "DET": TagMeaning("determiner", "định từ", "says which or how many: các, những, the"),
    "INTJ": TagMeaning("interjection", "thán từ", "an exclamation or a call: ôi, ơi, wow"),
    "NOUN": TagMeaning("noun", "danh từ", "a person, thing or idea: sách, học_sinh, book"),
    "NUM": TagMeaning("numeral", "số từ", "a number: hai, 3,5%, seven"),
    "PART": TagMeaning("particle", "trợ từ", "adds stress, mood or grammar: ngay, nhé, not"),
    "PRON": TagMeaning("pronoun", "đại từ", "stands for a noun: tôi, này, she"),
    "PROPN": TagMeaning("proper noun", "danh từ riêng", "a name: Hà_Nội, London"),
    "PUNCT": TagMeaning("punctuation", "dấu câu", "a mark such as . , ? or a bracket"),
    "SCONJ": TagMeaning(
        "subordinating conjunction", "liên từ phụ thuộc", "opens a clause: nếu, if"
    ),
    "SYM": TagMeaning("symbol", "ký hiệu", "a sign read as a word: $, +, &"),
    "VERB": TagMeaning("verb", "động từ", "an action or a state: đọc, ngủ, read"),
    "X": TagMeaning("other", "từ loại khác", "fits no other tag: an idiom, a foreign word"),
}

# The tags of Vietnamese courses. The textbook tagger has the first five.
VLSP = {
    "N": UNIVERSAL["NOUN"],
    "V": UNIVERSAL["VERB"],
    "A": UNIVERSAL["ADJ"],
    "P": UNIVERSAL["PRON"],
    "E": UNIVERSAL["ADP"]._replace(english="preposition"),
    "Np": UNIVERSAL["PROPN"],
    "R": UNIVERSAL["ADV"],
    "L": UNIVERSAL["DET"],
    "M": UNIVERSAL["NUM"],
    "C": TagMeaning("conjunction", "liên từ", "links words or clauses: và, nhưng, thì"),
    "T": UNIVERSAL["PART"],
    "I": UNIVERSAL["INTJ"],
    "CH": UNIVERSAL["PUNCT"]._replace(gloss="a mark or a symbol, such as . , ? or +"),
    "X": UNIVERSAL["X"],
}

# In capitals: the treebank writes most of them in two letter cases, such as Nc and NC.
_VTB = {
    **UNIVERSAL,
    **{tag: VLSP[tag] for tag in "NVAPEIL"},
    "C": TagMeaning("conjunction", "liên từ", "links clauses: thì, nhưng, mà"),
    "CC": UNIVERSAL["CCONJ"],
    "NB": TagMeaning("borrowed noun", "danh từ vay mượn", "a loan word: video, karaoke"),
    "NC": TagMeaning("classifier", "danh từ chỉ loại", "goes before a noun: chiếc, con"),
    "NNP": UNIVERSAL["PROPN"],
    "NNPY": TagMeaning("abbreviated name", "tên riêng viết tắt", "a name in initials: VN"),
    "NU": TagMeaning("unit", "danh từ đơn vị", "a measure or a currency: km, đồng"),
    "NUMX": TagMeaning("number with a sign", "số kèm ký hiệu", "a percentage: 95%"),
    "NY": TagMeaning("abbreviated noun", "danh từ viết tắt", "a noun in initials: TP, UBND"),
    "PRE": VLSP["E"],
    "PRO": UNIVERSAL["PRON"],
    "PRT": UNIVERSAL["PART"],
    "SC": UNIVERSAL["SCONJ"],
    "Z": TagMeaning("bound morpheme", "yếu tố cấu tạo từ", "builds words: phó, tái"),
}


def glossary(tags: Collection[str]) -> dict[str, TagMeaning]:
    """The meanings of a model's tags. Empty for another tag set, whose N or P may be anything."""
    for known in (UNIVERSAL, VLSP):
        if all(tag in known for tag in tags):
            return {tag: known[tag] for tag in tags}
    names = [tag for tag in tags if any(map(str.isalpha, tag))]
    if all(name.upper() in _VTB for name in names):
        return {tag: _VTB.get(tag.upper(), UNIVERSAL["PUNCT"]) for tag in tags}
    return {}
