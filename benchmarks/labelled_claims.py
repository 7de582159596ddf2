"""What the benchmarks of verdicts share: the labelled claims, their split, and cached models.

Each set is cut in two by article. One part is for fitting, and the other for testing.
"""

import csv
import hashlib
import json
import random
import sqlite3
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import arguments

import tdb
from tdb.checking import conversion, cross_encoders

RIGHT = {"true": "agrees", "false": "may disagree"}
# The sizes of the seeded samples of each set: for fitting, and for testing.
SAMPLES = {
    "fm2": (130, 150),
    "infotabs": (190, 210),
    "fever": (70, 216),
    "desk": (60, 108),
    "absent": (60, 100),
    "fm2-real": (20, 47),
    "confusable": (90, 40),
    "climate": (19, 30),
    "common": (45, 0),
    "fever-train": (25, 0),
}
PARTS = ("fit", "test")


class Labelled(NamedTuple):
    set: str
    claim: str
    label: str  # true, false, unsettled or absent
    article: str

    @property
    def corpus(self):
        return self.set if self.set in ("fm2", "infotabs") else "benchmark"

    @property
    def part(self):
        return PARTS[hashlib.md5(self.article.encode()).digest()[0] % 2]


def parser(description):
    parser = arguments(description)
    parser.add_argument("--db", help="a PostgreSQL URL; by default tdb's usual database")
    parser.add_argument("--judge", default=conversion.JUDGE, help="default: %(default)s")
    parser.add_argument("--sets", nargs="+", help="take only these sets")
    parser.add_argument("--most", type=int, help="take at most so many claims of each set")
    parser.add_argument("--cache", type=Path, help="a file in which to keep the models' outputs")
    parser.add_argument("--loaded", action="store_true", help="the corpora are loaded already")
    return parser


def sample(args, part):
    """A part's claims, by set."""
    sets = {}
    for claim in dict.fromkeys(_claims(args.data, part)):
        if claim.part == part and claim.set in (args.sets or [claim.set]):
            sets.setdefault(claim.set, []).append(claim)
    for claims in sets.values():
        random.Random(0).shuffle(claims)
    sizes = {name: both[PARTS.index(part)] for name, both in SAMPLES.items() if name in sets}
    return {name: sets[name][:size][: args.most] for name, size in sizes.items() if size}


def prepare(args):
    """Load the corpora, and open the cache."""
    dumps = {name: [args.data / f"checking/{name}/articles.xml.xz"] for name in ("fm2", "infotabs")}
    dumps["benchmark"] = sorted(args.data.glob("wikipedia/articles-*"))
    for corpus in () if args.loaded else dumps:
        tdb.load_wikipedia(dumps[corpus], corpus=corpus, db=args.db)
    if args.cache:
        _remember_outputs(args.cache)


def _claims(data, part):
    """`more/` is only for testing."""
    for name in ("fm2", "infotabs"):
        for row in _lines(data / f"checking/{name}/claims.jsonl"):
            yield Labelled(name, row["claim"], row["label"], row["article"])
    names = {"fever": "fever", "fm2": "fm2-real", "climate-fever": "climate"}
    for folder in ("fever", "more") if part == "test" else ("fever",):
        for row in _lines(data / folder / "verdicts.jsonl"):
            name = "absent" if row["label"] == "absent" else names[row["set"]]
            yield Labelled(name, row["claim"], row["label"], [*row["articles"], row["claim"]][0])
    for row in _written("desk_claims.tsv"):
        yield from (Labelled("desk", row[label], label, row["article"]) for label in RIGHT)
    if part == "fit":
        for row in _lines(data / "fever/claims.jsonl"):
            label = "true" if row["label"] == "SUPPORTS" else "false"
            title = row["evidence"][0][0][2].replace("_", " ")
            yield Labelled("fever-train", row["claim"], label, title)
    for row in _written("confusable_claims.tsv"):
        yield Labelled("confusable", row["claim"], row["label"], row["article"])
    for row in _written("common_claims.tsv"):
        yield Labelled("common", row["claim"], row["label"], row["claim"])


def _lines(path):
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def _written(name):
    """Claims that a model wrote and labelled for this benchmark."""
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _remember_outputs(path):
    kept = sqlite3.connect(path, timeout=60, isolation_level=None)
    kept.execute("PRAGMA synchronous = OFF")
    kept.execute("CREATE TABLE IF NOT EXISTS outputs (input TEXT PRIMARY KEY, logits BLOB)")

    class Remembering(cross_encoders.CrossEncoder):
        def __init__(self, folder, max_tokens):
            super().__init__(folder, max_tokens)
            self.name = folder.name

        def logits(self, first, second):
            key = json.dumps([self.name, first, second])
            for (known,) in kept.execute("SELECT logits FROM outputs WHERE input = ?", [key]):
                return np.frombuffer(known, np.float32)
            logits = super().logits(first, second)
            kept.execute("INSERT OR IGNORE INTO outputs VALUES (?, ?)", [key, logits.tobytes()])
            return logits

    cross_encoders.CrossEncoder = Remembering
