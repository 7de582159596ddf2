"""Build the FEVER-FRS test set from FEVER's claims and pages, or load the published one."""

import json
from collections import defaultdict
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Jaro

from tdb import sql
from tdb.db import Connection, TdbError, connect, locks
from tdb.db.corpora import corpus_id
from tdb.loaders import fever
from tdb.loaders.fever import Claim, Line

MIN_JARO = 0.8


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
                claims = fever.read_claims(path)
                found = _match(conn, key, claims, Path(pages or fever.pages_beside(path)))
            else:
                found = _with_primary_identifiers(conn, key, fever.read_published(path))
            if not found:
                raise TdbError(f"{path} holds no claim that is supported or refuted.")
            for claim, sources in found.items():
                relevant[claim] |= sources
        _store(conn, key, relevant)
    labels = [claim.label for claim, sources in relevant.items() if sources]
    return LoadedFever(len(relevant), *map(labels.count, fever.LABELS))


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
    for line, text in fever.read_pages(pages, cited.keys()):
        sentences = cited[line.title]
        if line in wanted and (sentence := closest(text, sentences.keys())):
            matched[line] = {Relevant(id, line.title, sentence) for id in sentences[sentence]}
    return {claim: set().union(*(matched[line] for line in claims[claim])) for claim in claims}


def closest(evidence: str, sentences: Iterable[str]) -> str | None:
    """The sentence most like the evidence, if close enough. FEVER adds spaces, so none count."""
    best = process.extractOne(
        evidence,
        list(sentences),
        scorer=Jaro.similarity,
        processor=lambda text: "".join(text.split()),
        score_cutoff=MIN_JARO,
    )
    return best[0] if best else None


def _with_primary_identifiers(
    conn: Connection, corpus: int, claims: dict[Claim, set[str]]
) -> dict[Claim, set[Relevant]]:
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
