import pytest

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError


def letters(table):
    codes, symbols = table.columns[0].codes()
    return "".join(symbols[code] if code >= 0 else "_" for code in codes)


@pytest.mark.parametrize(
    "text",
    [
        ">one a phage\nACGT\nN-A\n>two\nGG\n",
        "\n;a comment\n> one\nacgt\n;another\n\nn.a\n\n>two\ngg",
        ">one\r\nACGTN-A \r\n>two\r\nG\r\nG\r\n",
        ">one\rACGTN-A\r>two\rGG\r",
        ">one\n  1 acgt n-a\n>two\n  1 gg\n",
        "```\n>one\nACGTN-A\n>two\nGG\n```\n",
    ],
)
@pytest.mark.parametrize("chunk", [1, 5, 1000])
def test_records_are_read_however_they_are_wrapped(text, chunk):
    chunks = [text[start : start + chunk].encode() for start in range(0, len(text), chunk)]
    table = read_series(TextSource(chunks, "a.fa"))
    assert letters(table) == "ACGTN_AGG"
    assert (table.offsets.tolist(), table.sequence_names) == ([0, 7, 9], ("one", "two"))


def test_each_letter_knows_its_line():
    table = read_series(TextSource.of_text(">a\nAC\n\n;c\nG\n>a\nMK*\n"))
    assert [table.origin.line_of(row) for row in range(len(table))] == [2, 2, 5, 7, 7, 7]
    assert table.offsets.tolist() == [0, 3, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nACGT\nAC>b\n", "line 3: '>' can't be in a FASTA sequence"),
        (">a\nACGT\nACé\n", "line 3: 'é' can't be"),
        (">a\n>b\nACGT\n", "line 1: the record 'a' has no sequence"),
        ("@read1\nACGT\n+\nIIII\n", "FASTQ"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_series(TextSource.of_text(text))


def test_the_lambda_genome(data):
    path = data / "classic" / "NC_001416.fa"
    table = read_series(TextSource.of_path(path))
    assert len(table) == 48_502
    assert letters(table) == "".join(path.read_text(encoding="utf-8").splitlines()[1:])
