"""Damaged and odd documents give blocks of storable text or a clear error, and do so quickly.

`python tests/search/test_documents_fuzzed.py SECONDS` goes on with fresh seeds for that long.
"""

import io
import itertools
import random
import sys
import tempfile
import time
import zipfile
from functools import cache
from pathlib import Path

import docx
import pytest

from tdb import TdbError
from tdb.checking import facts
from tdb.finding import claims, drafts

PIECES = [
    *("Tom Hale", "He", "she", "It", " was born", " and moved", ", but", "; he died", "In 1950"),
    *(" to Leeds", ".", ". ", "?", "!", " ", "\t", "\n", "\n\n", "\r\n", "\r", "\x00", "\x85"),
    *("# ", "- ", "1. ", "> ", "```", "---\n", "a: b\n", "|", "**", "[^1]", "[", "](", ")", '"'),
    *("<p>", "</p>", "<li>", "<pre>", "<br>", "<table>", "<td>", "<sup>", "<a>", "<!--", "<!["),
    *("<script>", "<article>", "<html>", "<!doctype html>", "&#0;", "&#xD800;", "&amp", "<?"),
    *(
        "<meta charset=",
        "utf-16>",
        "By Ann Lee",
        "é",
        "東京。",
        "😀",
        "\u2028",
        "\\",
        "\ufeff",
        "“",
    ),
]
WORD_XML = ["<w:p>", "</w:p>", "<w:r><w:t>x</w:t></w:r>", "<w:tbl/>", "<w:br/>", "<w:drawing/>"]


@cache
def word_parts():
    document = docx.Document()
    document.add_heading("Tom Hale")
    document.add_paragraph("He was born in York.", "List Bullet")
    document.add_table(1, 1).cell(0, 0).text = "Hale won."
    document.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        names = [name for name in archive.namelist() if "styles" not in name]
        return {name: archive.read(name) for name in names}


def content(rng, suffix):
    if suffix != ".docx":
        pieces = rng.choices(PIECES, k=rng.randrange(60))
        pieces.insert(0, "".join(rng.choices(PIECES, k=2)) * rng.choice([0, 0, 0, 1, 3000]))
        return "".join(pieces).encode(rng.choice(["utf-8"] * 5 + ["utf-16", "cp1252"]), "replace")
    parts = dict(word_parts())
    name = rng.choice(["word/document.xml"] * 12 + list(parts))
    at = rng.choice([n for n, byte in enumerate(parts[name]) if byte == ord("<")] or [0])
    parts[name] = parts[name][:at] + rng.choice(WORD_XML).encode() + parts[name][at:]
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed.getvalue()[: rng.choice([None] * 9 + [2000])]


def check(seed, folder):
    rng = random.Random(seed)
    path = Path(folder, "draft").with_suffix(rng.choice([".md", ".txt", ".html", ".docx"]))
    path.write_bytes(content(rng, path.suffix))
    try:
        texts = claims.texts(None, path)
    except TdbError as error:
        assert path.name in str(error)
        return
    for text in texts:
        for sentence in drafts.sentences_of(text.blocks, "en"):
            assert text.blocks[sentence.block].text.startswith(sentence.text, sentence.start)
            assert b"\0" not in sentence.text.encode()
            if len(sentence.text) <= claims.MAX_CLAIM and drafts.states_something(
                sentence.text, "en"
            ):
                assert all(facts.split(sentence.text))


@pytest.mark.parametrize("seed", range(60))
def test_any_document_is_read_or_refused(seed, tmp_path):
    check(seed, tmp_path)


if __name__ == "__main__":
    deadline = time.monotonic() + float(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        for count, seed in enumerate(itertools.count(random.randrange(10**9))):
            if time.monotonic() > deadline:
                sys.exit(print(f"{count:,} documents"))
            started = time.process_time()
            try:
                check(seed, scratch)
                assert time.process_time() - started < 2, "it is slow"
            except Exception as error:
                print(f"seed {seed}: {error!r:.200}", flush=True)
