"""This package's entry in the registry of kinds."""

import zlib

from hmm_tui.jobs.kinds import Kind

_HERE = "hmm_tui.bio.profiles"


def _is_hmmer_file(head: bytes) -> bool:
    """Pfam's are often gzipped, and an editor may have added a byte order mark."""
    if head.startswith(b"\x1f\x8b"):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head)
        except zlib.error:
            return False
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n").startswith(b"HMMER")


KINDS = [
    Kind(
        noun="a profile",
        plural="profiles of protein or DNA families",
        model=f"{_HERE}.model:Profile",
        record_key="family",
        is_foreign_file=_is_hmmer_file,
        parts={
            "read_foreign_file": f"{_HERE}.hmmer_file:read_hmmer_file",
            "encode_foreign_file": f"{_HERE}.hmmer_file:encode_hmmer_file",
            "suits": f"{_HERE}.frontend.suitability:judge_inputs",
            "train": f"{_HERE}.frontend.train_job:train",
            "search": f"{_HERE}.frontend.search_job:search",
            "align": f"{_HERE}.frontend.align_job:align",
            "decode": f"{_HERE}.frontend.align_job:decode",
            "explain": f"{_HERE}.frontend.explain_job:explain",
            "trellis": f"{_HERE}.frontend.explain_job:list_sequences",
            "show": f"{_HERE}.frontend.model_jobs:show",
            "sample": f"{_HERE}.frontend.model_jobs:sample",
            "pages": f"{_HERE}.frontend.pages.kind:ProfilePages",
        },
    )
]
