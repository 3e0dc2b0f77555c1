"""What tags mean, in English and Vietnamese: the universal tags, the textbook's and VTB's own."""

from collections.abc import Collection
from typing import NamedTuple


class Meaning(NamedTuple):
    english: str
    vietnamese: str
    gloss: str


UNIVERSAL = {
    "ADJ": Meaning("adjective", "tính từ", "a quality: đẹp, khó, green"),
    "ADP": Meaning("adposition", "giới từ", "relates a noun to the rest: của, ở, in"),
    "ADV": Meaning("adverb", "phó từ", "modifies a verb or adjective: đã, rất, often"),
    "AUX": Meaning("auxiliary", "trợ động từ", "helps another verb, or links: bị, là, will"),
    "CCONJ": Meaning("coordinating conjunction", "liên từ đẳng lập", "joins equals: và, or"),
    "DET": Meaning("determiner", "định từ", "says which or how many: các, những, the"),
    "INTJ": Meaning("interjection", "thán từ", "an exclamation or a call: ôi, ơi, wow"),
    "NOUN": Meaning("noun", "danh từ", "a person, thing or idea: sách, học_sinh, book"),
    "NUM": Meaning("numeral", "số từ", "a number: hai, 3,5%, seven"),
    "PART": Meaning("particle", "trợ từ", "adds stress, mood or grammar: ngay, nhé, not"),
    "PRON": Meaning("pronoun", "đại từ", "stands for a noun: tôi, này, she"),
    "PROPN": Meaning("proper noun", "danh từ riêng", "a name: Hà_Nội, London"),
    "PUNCT": Meaning("punctuation", "dấu câu", "a mark such as . , ? or a bracket"),
    "SCONJ": Meaning("subordinating conjunction", "liên từ phụ thuộc", "opens a clause: nếu, if"),
    "SYM": Meaning("symbol", "ký hiệu", "a sign read as a word: $, +, &"),
    "VERB": Meaning("verb", "động từ", "an action or a state: đọc, ngủ, read"),
    "X": Meaning("other", "từ loại khác", "fits no other tag: an idiom, a foreign word"),
}

TEXTBOOK = {
    "N": UNIVERSAL["NOUN"],
    "V": UNIVERSAL["VERB"],
    "A": UNIVERSAL["ADJ"],
    "P": UNIVERSAL["PRON"],
    "E": UNIVERSAL["ADP"]._replace(english="preposition"),
}

# In capitals: the treebank writes most of them in two letter cases, such as Nc and NC.
_VTB = {
    **UNIVERSAL,
    **TEXTBOOK,
    "C": Meaning("conjunction", "liên từ", "links clauses: thì, nhưng, mà"),
    "CC": UNIVERSAL["CCONJ"],
    "I": UNIVERSAL["INTJ"],
    "L": UNIVERSAL["DET"],
    "NB": Meaning("borrowed noun", "danh từ vay mượn", "a loan word: video, karaoke"),
    "NC": Meaning("classifier", "danh từ chỉ loại", "goes before a noun: chiếc, con"),
    "NNP": UNIVERSAL["PROPN"],
    "NNPY": Meaning("abbreviated name", "tên riêng viết tắt", "a name in initials: VN"),
    "NU": Meaning("unit", "danh từ đơn vị", "a measure or a currency: km, đồng"),
    "NUMX": Meaning("number with a sign", "số kèm ký hiệu", "a percentage: 95%"),
    "NY": Meaning("abbreviated noun", "danh từ viết tắt", "a noun in initials: TP, UBND"),
    "PRE": TEXTBOOK["E"],
    "PRO": UNIVERSAL["PRON"],
    "PRT": UNIVERSAL["PART"],
    "SC": UNIVERSAL["SCONJ"],
    "Z": Meaning("bound morpheme", "yếu tố cấu tạo từ", "builds words: phó, tái"),
}


def glossary(tags: Collection[str]) -> dict[str, Meaning]:
    """The meanings of a model's tags. Empty for another tag set, whose N or P may be anything."""
    for known in (UNIVERSAL, TEXTBOOK):
        if all(tag in known for tag in tags):
            return {tag: known[tag] for tag in tags}
    names = [tag for tag in tags if any(map(str.isalpha, tag))]
    if all(name.upper() in _VTB for name in names):
        return {tag: _VTB.get(tag.upper(), UNIVERSAL["PUNCT"]) for tag in tags}
    return {}
