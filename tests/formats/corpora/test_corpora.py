import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_tui.formats.corpora.conllu import retag
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.detection import corpus_format
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.corpora.writing import format_sentence
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError


def line(number, form, upos="_", xpos="_", misc="_"):
    return f"{number}\t{form}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t{misc}\n"


TREEBANK = (
    "# newdoc\n\n# text = học sinh _\n"
    + line(1, "học sinh", "NOUN", "N")
    + line(2, "_", "SYM", "S")
    + "\n\n"
    + line("1-2", "don't")
    + line(1, "do", "AUX", "V")
    + line(2, "n't", "PART", "R")
    + line("2.1", "go", "VERB", "V")
    + line(3, "#", "SYM", "S", "SpaceAfter=No")
    + line(4, "1", "NUM", "M").rstrip()
)


def read(text, *options):
    return read_corpus(TextSource.of_text(text, "a.txt"), *options)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_ranges_and_empty_nodes_are_not_words(ending):
    corpus = read(TREEBANK.replace("\n", ending))
    assert corpus.sentences == [
        [("học sinh", "NOUN"), ("_", "SYM")],
        [("do", "AUX"), ("n't", "PART"), ("#", "SYM"), ("1", "NUM")],
    ]
    assert corpus.texts == ["học sinh _", "don't #1"]
    assert corpus.lines == [3, 8]
    assert read(TREEBANK, "xpos").sentences[0] == [("học sinh", "N"), ("_", "S")]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_retagging_changes_the_tag_column_and_nothing_else(ending):
    def untagged(text):
        for tag in ("NOUN", "SYM", "AUX", "PART", "NUM"):
            text = text.replace(f"\t{tag}\t", "\t_\t")
        return text

    tags = dict(pair for sentence in read(TREEBANK).sentences for pair in sentence)
    text = TREEBANK.replace("\n", ending)
    source = TextSource.of_text(untagged(text))
    pieces = retag(source, lambda batch: [[tags[word] for word in words] for words in batch])
    assert "".join(pieces) == text


def test_retagging_answers_before_the_file_ends():
    def endless():
        while True:
            yield (line(1, "ngủ") + "\n").encode() * 100

    pieces = retag(TextSource(endless(), "a pipe"), lambda batch: [["V"]] * len(batch), "xpos")
    assert next(pieces).startswith(line(1, "ngủ", xpos="V"))


def test_a_token_is_split_at_its_last_slash():
    corpus = read("# a note\n30/4/M //CH\xa0Hà_Nội/Np\u200b\n\n#/S ///\n")
    assert corpus.sentences == [
        [("30/4", "M"), ("/", "CH"), ("Hà_Nội", "Np")],
        [("#", "S"), ("/", "/")],
    ]
    assert (corpus.lines, corpus.texts) == ([2, 4], ["30/4 / Hà Nội", "# /"])


@pytest.mark.parametrize(
    "text",
    [
        'tôi\tP\nhọc\tV\n\n#\tS\n"\tS\n',
        'tôi P\nhọc   V\n \n\n# S\n" S',
        'Word\tTag\r\ntôi\tP\t\r\nhọc\tV\r\n\t\r\n# sent_id = 2\r\n#\tS\r\n""""\t"S"\r\n',
        '{"words": ["tôi", "học"], "tags": ["P", "V"], "confidence": [1, 1]}\n'
        '{"words": [], "tags": []}\n\n{"tags": ["S", "S"], "words": ["#", "\\""]}',
    ],
)
def test_two_columns_and_json_lines(text):
    assert read(text).sentences == [[("tôi", "P"), ("học", "V")], [("#", "S"), ('"', "S")]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tôi/P học/V\ntôi/P học bài/N\n", "a.txt, line 2: 'học' isn't a word with a tag"),
        ("tôi/P học/\n", "line 1: 'học/' isn't"),
        ("ngày/N 1/8/2014 mưa/V\n", "line 1: '1/8/2014' has no tag"),
        ("Tôi đọc sách.\n", "line 1: 'Tôi' isn't a word with a tag"),
        (line(1, "a", "X") + "2\tb\tX\n", "a.txt, line 2: a CoNLL-U line has 10 .* has 3"),
        ("1\tb\tX\n", "line 1: a CoNLL-U line has 10"),
        (line(1, "a", "X").replace("\t", " "), "line 1: a CoNLL-U line has 10 columns with tabs"),
        (line(1, "a", "X") * 2, "line 2: .* blank line between sentences"),
        (line(1, "a", "X") + line(3, "b", "X"), "line 2: the id is '3' where word 2"),
        (line(1, "a", "X") + line(2, "", "X"), "line 2: the word"),
        (line(1, "a", "_", "N"), "line 1: 'a' has no upos tag.* xpos"),
        ("a\tN\nb\tV\nc\nd\tN\n", "line 3: 'c' has no tag"),
        ("a\tN\tO\n", "line 1: .* has 3 columns"),
        ('{"words": ["a"], "tags": []}\n', "line 1: 1 word, but 0 tags"),
        ('{"words": ["a"]}\n', "line 1: .*`tags`"),
        ('{"words": ["a"], "tags": [" "]}\n', "line 1: a tag is empty"),
        ("", "a.txt has no sentences"),
        ("# text = a\n\n", "a.txt has no sentences"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


WORDS = st.sampled_from(
    ["tôi", "học_sinh", "_", "#", "/", "30/4", '"', '"a"', "1", "=1+1", "{", "[/]"]
)
TAGS = st.sampled_from(["N", "Np", "CH", ",", "PRP$", "-LRB-"])


@pytest.mark.parametrize("format", CorpusFormat)
@given(st.lists(st.lists(st.tuples(WORDS, TAGS), min_size=1, max_size=4), min_size=1, max_size=3))
def test_what_is_written_reads_back(format, sentences):
    text = "".join(format_sentence(*zip(*pairs, strict=True), format) for pairs in sentences)
    found = read(text).sentences
    assert [[(word.replace(" ", "_"), tag) for word, tag in pairs] for pairs in found] == sentences


def test_written_conllu_has_the_words_and_spacing_of_its_text():
    words, text = ["Học_sinh", "user_id", ",", "ngủ"], "Học sinh user_id,\nngủ"
    (sentence,) = conllu.parse(format_sentence(words, "NNCV", CorpusFormat.CONLLU, "xpos", text))
    assert sentence.metadata == {"text": "Học sinh user_id, ngủ"}
    assert [(token["form"], token["xpos"], token["misc"]) for token in sentence] == [
        ("Học sinh", "N", None),
        ("user_id", "N", {"SpaceAfter": "No"}),
        (",", "C", None),
        ("ngủ", "V", None),
    ]


def test_word_tag_joins_syllables_and_refuses_a_tag_that_would_not_read_back():
    assert format_sentence(["học sinh"], ["N"], CorpusFormat.SLASHED) == "học_sinh/N\n"
    with pytest.raises(InputError, match="'N/V' has a slash"):
        format_sentence(["học"], ["N/V"], CorpusFormat.SLASHED)


@pytest.mark.parametrize("name", ["vi-vtb/vi_vtb-ud-dev.conllu", "en-ewt/en_ewt-ud-dev.conllu"])
def test_real_treebanks_agree_with_the_conllu_package(data, name):
    text = (data / name).read_bytes().decode()
    expected = conllu.parse(text)
    corpus = read(text)
    assert corpus.texts == [sentence.metadata["text"] for sentence in expected]
    assert corpus.sentences == [
        [(token["form"], token["upos"]) for token in sentence if isinstance(token["id"], int)]
        for sentence in expected
    ]
    gold = iter(corpus.sentences)
    pieces = retag(
        TextSource.of_text(text), lambda batch: [[tag for _, tag in next(gold)] for _ in batch]
    )
    assert "".join(pieces) == text


def test_text_rebuilt_from_the_words_is_the_treebanks_own(data):
    text = (data / "en-ewt" / "en_ewt-ud-dev.conllu").read_text(encoding="utf-8")
    rebuilt = read(text.replace("# text =", "# gone =")).texts
    assert [raw.split() for raw in rebuilt] == [raw.split() for raw in read(text).texts]


def test_a_formula_in_two_columns_stays_text_and_reads_back():
    text = format_sentence(["=1+1", "-", "-5"], ["@X", "P", "M"], CorpusFormat.COLUMNS)
    assert text == "'=1+1\t'@X\n-\tP\n-5\tM\n\n"
    [sentence] = read_corpus(TextSource.of_text(text)).sentences
    assert sentence == [("=1+1", "@X"), ("-", "P"), ("-5", "M")]


@pytest.mark.parametrize(
    "text",
    [
        'word,tag\ntôi,P\n",",CH\nhọc sinh,N\n,\nhọc,N\n',
        "tôi,P\n,,CH\nhọc sinh,N\n\nhọc,N\n",
        'sep=;\r\n"tôi";"P"\r\n,;CH\r\nhọc sinh;N\r\n;\r\nhọc;N\r\n',
        "Tag\tWord\nP\ttôi\nCH\t,\nN\thọc sinh\n\nN\thọc\n",
        "My corpus;;\n;;\nTừ;Ghi chú;Từ loại\ntôi;;P\n,;a mark;CH\nhọc sinh;;N\n;;\nhọc;;N\n",
        'sentence_id,word,pos\n1,tôi,P\n1,",",CH\n1,học sinh,N\n2,học,N\n',
        'Sentence #,Word,POS\nS1,tôi,P\n,",",CH\n,học sinh,N\nS2,học,N\n',
    ],
)
def test_columns_as_a_spreadsheet_saves_them(text):
    assert read_corpus(TextSource.of_text(text)).sentences == [
        [("tôi", "P"), (",", "CH"), ("học sinh", "N")],
        [("học", "N")],
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("word,tag\na,N\n3,5,M\n", "line 3: '3,5,M' has 3 columns"),
        ("word;note;tag\na;new;\n", "line 2: 'a;new;' has no tag"),
        ("word,tag\n,N\n", "has no word"),
        ("word;note;tag\n;new;N\n", "has no word"),
    ],
)
def test_a_faulty_row_of_a_spreadsheet_is_named(text, fault):
    with pytest.raises(InputError, match=fault):
        read_corpus(TextSource.of_text(text))


@pytest.mark.parametrize("token", ["cơm/N.", "cơm/N,/,", "cơm/N?/CH"])
def test_punctuation_typed_against_a_tag_is_named(token):
    with pytest.raises(InputError, match=r"a.txt, line 2: .* has punctuation against its tag"):
        read(f"bài/N khó/A\năn/V {token}\n")


def test_tags_may_hold_punctuation():
    assert read("a/N his/N$ ./$. v.v./N\n").sentences == [
        [("a", "N"), ("his", "N$"), (".", "$."), ("v.v.", "N")]
    ]


def test_columns_that_lost_their_empty_rows_are_cut_at_their_stops():
    rows = "Tôi\tP\nđi\tV\n.\tCH\nAnh\tN\nvề\tV\n"
    corpus = read(f"word\ttag\n{rows}")
    assert ([*map(len, corpus.sentences)], corpus.lines) == ([3, 2], [2, 5])
    assert [*map(len, read(f"{rows}\n{rows}").sentences)] == [5, 5]


def test_a_column_of_hashtags_is_no_comment():
    assert read("#vui\tX\n#buồn\tX\n").sentences == [[("#vui", "X"), ("#buồn", "X")]]


@pytest.mark.parametrize(
    "text",
    [
        "subject\tstate\tcount\ns1\tWalk\t3\ns1\tRun\t4\n\ns2\tWalk\t2\ns2\tSit\t9\n",
        "slow\tWalk\t3\nfast\tRun\t4\nslow\tRun\t3\n\n" * 10,
    ],
)
def test_a_table_with_blank_lines_is_no_corpus_in_columns(text):
    assert corpus_format(text.splitlines(keepends=True), ".tsv") is None
