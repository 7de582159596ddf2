"""Build the FEVER-FRS test set from FEVER's claims and pages, or read the published one."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Jaro

from tdb import sql
from tdb.db import Connection, TdbError, connect, locks
from tdb.loaders import identifiers
from tdb.loaders.corpus.corpora import corpus_id
from tdb.loaders.tabular import read_lines

LABELS = ("SUPPORTS", "REFUTES")
MIN_JARO = 0.8

# FEVER's text is tokenised as in the Penn Treebank.
_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "-COLON-": ":", "``": '"', "''": '"',
}  # fmt: skip
_ESCAPE = re.compile("|".join(_ESCAPES))


class Claim(NamedTuple):
    """FEVER repeats some claims under several ids. They count once."""

    label: str
    text: str


class Line(NamedTuple):
    """A sentence of FEVER's copy of Wikipedia."""

    title: str
    number: int


class Relevant(NamedTuple):
    """A source for a claim, with the article and the sentence that cite it where known."""

    identifier: str
    title: str | None = None
    sentence: str | None = None


class LoadedFever(NamedTuple):
    """How many verifiable claims the files hold, and how many of each label have a source."""

    claims: int
    supports: int
    refutes: int


def load_fever(
    *files: str | PathLike[str],
    pages: str | PathLike[str] | None = None,
    corpus: str = "wikipedia",
    db: str | None = None,
) -> LoadedFever:
    """Add test claims to a corpus. A claim that it has already gets its sources anew.

    A file is FEVER's JSON Lines, or FEVER-FRS with SUPPORTS or REFUTES in its name. `pages` is
    FEVER's wiki-pages, a file or a folder, and by default lies beside the claims.
    """
    with connect(db) as conn, locks.exclusive(conn, "corpus", corpus):
        key = corpus_id(conn, corpus)
        relevant: dict[Claim, set[Relevant]] = defaultdict(set)
        for path in map(Path, files):
            if {".json", ".jsonl"} & set(path.suffixes):
                claims = _read_claims(path)
                found = _match(conn, key, claims, Path(pages) if pages else _pages_beside(path))
            else:
                found = _read_published(conn, key, path)
            if not found:
                raise TdbError(f"{path} holds no claim that is supported or refuted.")
            for claim, sources in found.items():
                relevant[claim] |= sources
        _store(conn, key, relevant)
    labels = [claim.label for claim, sources in relevant.items() if sources]
    return LoadedFever(len(relevant), *map(labels.count, LABELS))


def _match(
    conn: Connection, corpus: int, claims: dict[Claim, set[Line]], pages: Path
) -> dict[Claim, set[Relevant]]:
    """The paper's rule: evidence stands for the most similar cited sentence of its article."""
    wanted = set().union(*claims.values())
    params = {"corpus_id": corpus, "titles": list({line.title for line in wanted})}
    cited: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for title, sentence, sources in conn.execute(sql.queries("search/fever")["cited"], params):
        cited[title][sentence] = sources
    matched: dict[Line, set[Relevant]] = defaultdict(set)
    for line, text in _read_pages(pages, cited.keys()):
        sentences = cited[line.title]
        if line in wanted and (sentence := closest(text, sentences.keys())):
            matched[line] = {Relevant(id, line.title, sentence) for id in sentences[sentence]}
    return {claim: set().union(*(matched[line] for line in claims[claim])) for claim in claims}


def closest(evidence: str, sentences: Iterable[str]) -> str | None:
    """The sentence most like the evidence, if close enough. FEVER adds spaces, so none count."""
    best = process.extractOne(
        _unescape(evidence),
        list(sentences),
        scorer=Jaro.similarity,
        processor=lambda text: "".join(text.split()),
        score_cutoff=MIN_JARO,
    )
    return best[0] if best else None


def _read_claims(path: Path) -> dict[Claim, set[Line]]:
    claims: dict[Claim, set[Line]] = defaultdict(set)
    for where, text in _lines(path):
        try:
            record = json.loads(text)
            if (label := record["label"]) in LABELS:
                evidence = (line for group in record["evidence"] for line in group)
                claims[Claim(label, _clean(record["claim"]))].update(
                    Line(_title(page), int(number)) for _, _, page, number in evidence
                )
            elif label != "NOT ENOUGH INFO":
                raise TdbError(f"{where} has the label {label!r}, which is not one of FEVER's.")
        except (ValueError, KeyError, TypeError) as error:
            raise TdbError(
                f"{where} is not a FEVER claim with a label and evidence. "
                "Give FEVER's training or development set, one JSON object a line."
            ) from error
    return claims


def _pages_beside(claims: Path) -> Path:
    for name in ("wiki-pages", "wiki-pages.jsonl", "wiki-pages.jsonl.gz"):
        if (path := claims.with_name(name)).exists():
            return path
    raise TdbError(f"There is no wiki-pages beside {claims}. Unpack FEVER's, and give --pages.")


def _read_pages(path: Path, titles: Collection[str]) -> Iterator[tuple[Line, str]]:
    """The sentences of the pages with these titles."""
    files = sorted(path.rglob("[!.]*.jsonl*")) if path.is_dir() else [path]
    if not files:
        raise TdbError(f"{path} holds no .jsonl file. Give --pages FEVER's unpacked wiki-pages.")
    for where, text in (line for file in files for line in _lines(file)):
        try:
            page = json.loads(text)
            if (title := _title(page["id"])) in titles:
                # After a sentence come its links, and a few of those hold a line break.
                for number, sentence in re.findall(r"(?m)^(\d+)\t([^\t\n]+)", page["lines"]):
                    yield Line(title, int(number)), sentence
        except (ValueError, KeyError, TypeError) as error:
            raise TdbError(
                f"{where} is not a FEVER page with an id and lines. Give --pages its wiki-pages."
            ) from error


def _read_published(conn: Connection, corpus: int, path: Path) -> dict[Claim, set[Relevant]]:
    """Its identifiers are as Wikipedia's editors wrote them, and need not be the primary ones."""
    labels = [label for label in LABELS if label in path.name.upper()]
    if len(labels) != 1:
        raise TdbError(
            f"The name of {path} does not say what it holds. FEVER's claims end in .jsonl, "
            "and a FEVER-FRS file has SUPPORTS or REFUTES in its name."
        )
    claims: dict[Claim, set[str]] = defaultdict(set)
    for where, line in _lines(path):
        text, *written = line.split("\t")
        if not written:
            raise TdbError(f"{where} has no identifiers. They follow the claim, after tabs.")
        normalised = (identifiers.normalise(one) for one in written)
        claims[Claim(labels[0], _clean(text))].update(ids[0] for ids in normalised if ids)
    params = {"corpus_id": corpus, "identifiers": list(set().union(*claims.values()))}
    rows = conn.execute(sql.queries("search/fever")["primary"], params)
    primary: dict[str, str] = dict(rows.fetchall())
    return {claim: {Relevant(primary.get(id, id)) for id in ids} for claim, ids in claims.items()}


def _store(conn: Connection, corpus: int, relevant: dict[Claim, set[Relevant]]) -> None:
    queries = sql.queries("search/fever")
    claims = [
        {"label": label, "claim": text, "sources": [s._asdict() for s in sorted(sources, key=str)]}
        for (label, text), sources in relevant.items()
    ]
    params = {"corpus_id": corpus, "claims": json.dumps(claims)}
    with conn.transaction():
        conn.execute(queries["forget"], params)
        conn.execute(queries["store"], params)


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after a phrase that says where it is."""
    return ((f"Line {number:,} of {path}", line) for number, line in read_lines(path) if line)


def _clean(claim: str) -> str:
    return re.sub(r"[\s\0\ud800-\udfff]+", " ", claim).strip()


def _unescape(text: str) -> str:
    """Also composes accents, which FEVER keeps apart from their letters in some files."""
    return unicodedata.normalize("NFC", _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text))


def _title(page: str) -> str:
    return _clean(_unescape(page).replace("_", " "))
