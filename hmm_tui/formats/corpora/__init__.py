"""Tagged corpora: CoNLL-U, word/TAG lines, a token on each line, and JSON Lines."""
