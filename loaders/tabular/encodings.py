"""Tell a text's encoding from its first bytes."""

import re
from itertools import filterfalse, islice

import chardet

from tdb.loaders.tabular.batches import UnreadableError

_WESTERN = "Windows-1252"
_USUAL = ["ascii", "utf-8", "utf-8-sig", "utf-16", _WESTERN]
_CODE_PAGES = [*(f"cp{n}" for n in range(1250, 1258)), "cp932", "cp949", "gb18030", "big5"]
_WORD = re.compile(rb"[@-\xff]{2,}")
_UTF8_ACCENT = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}")


def encoding_of(head: bytes) -> str:
    """UTF-8, unless the head shows another."""
    found = chardet.detect(head, max_bytes=len(head) + 1, include_encodings=_USUAL)["encoding"]
    if found != _WESTERN:
        return found if found and found != "ascii" else "utf-8"
    if (found := _code_page(head)) == _WESTERN and _UTF8_ACCENT.search(head):
        raise UnreadableError(
            "it is only partly in UTF-8. Save it as UTF-8, or name its encoding with --encoding"
        )
    return found


def _code_page(head: bytes) -> str:
    """The detector is made for prose, so it is shown only the words that tell code pages apart."""
    lines = islice(filterfalse(bytes.isascii, head.splitlines()), 10_000)
    words = b" ".join(word for word in _WORD.findall(b" ".join(lines)) if not word.isascii())
    if not words:
        return _WESTERN
    ranked = chardet.detect_all(words, ignore_threshold=True, include_encodings=_CODE_PAGES)
    best = ranked[0]["confidence"]
    western = next((it["confidence"] for it in ranked if it["encoding"] == _WESTERN), 0)
    # A few Western words often fit another code page a little better by chance.
    is_close = best < min(20 * western, 1.5 * western + 0.02)
    return _WESTERN if is_close else ranked[0]["encoding"] or _WESTERN
